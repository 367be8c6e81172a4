// `shapefuzz doctor`, on this machine and on damaged copies of its parts.

#include "support/base/error.hpp"
#include "support/text/json.hpp"
#include "tests/cli/program.hpp"

namespace shapefuzz {
namespace {

namespace fs = std::filesystem;
using testing::ContainsRegex;

class Doctor : public Program {
 protected:
  static CommandResult doctor(std::vector<std::string> environment,
                              const Path& root = SHAPEFUZZ_BINARY_DIR) {
    if (environment.empty()) environment = {"XDG_CACHE_HOME=" + fs::absolute("cache").string()};
    return run_command({root / "bin/shapefuzz", "doctor"}, environment);
  }

  // A folder of links to the entries of another.
  static void mirror(const Path& from, const Path& to, const std::vector<std::string>& left_out) {
    create_directories(to);
    for (const Path& entry : fs::directory_iterator(from)) {
      if (std::ranges::count(left_out, entry.filename().string()) == 0)
        create_symlink(entry, to / entry.filename());
    }
  }

  // Returns the setting that selects it.
  static std::string llvm_without(const std::string& program) {
    const std::string clang =
        run_command({fmt::format("clang++-{}", __clang_major__), "-print-prog-name=clang++"})
            .output;
    const Path bin = fs::canonical(clang.substr(0, clang.find('\n'))).parent_path();
    mirror(bin.parent_path(), "llvm", {"bin"});
    mirror(bin, "llvm/bin", {program});
    return "SHAPEFUZZ_LLVM=" + fs::absolute("llvm/bin").string();
  }

  static void expect(const CommandResult& result, int status,
                     const std::vector<std::string>& rows) {
    EXPECT_EQ(result.exit_code, status) << result.output;
    for (const std::string& row : rows) EXPECT_THAT(result.output, ContainsRegex(row));
  }
};

TEST_F(Doctor, FindsNothingBrokenHere) {
  expect(doctor({}), 0,
         {"ok +compiler +.*clang version", "ok +symbolizer", "ok +ASan", "ok +UBSan",
          "ok +ThreadSanitizer", "ok +MemorySanitizer", "ok +GCC", "ok +aarch64", "ok +riscv64",
          "(ok|absent) +OpenMP", "(ok|absent) +GPU",
          has_backend("cuda") ? "ok +CUDA simulator" : "absent +CUDA simulator",
          has_backend("torch") ? "ok +torch" : "absent +torch +Run ./dev build torch"});
}

TEST_F(Doctor, SaysHowToGetACompiler) {
  expect(doctor({"SHAPEFUZZ_LLVM=nowhere"}), 1,
         {"BROKEN +compiler +there is no clang.*apt-get install clang-", "untried +ASan",
          "1 part to fix"});
}

TEST_F(Doctor, NoticesAMissingLinker) {
  expect(doctor({llvm_without("ld.lld")}), 1,
         {"BROKEN +compiler.*ld.lld.*To fix it: .*lld-", "1 part to fix"});
}

TEST_F(Doctor, NoticesAMissingSymbolizerAndAnUnwritableCache) {
  expect(doctor({llvm_without("llvm-symbolizer"), "XDG_CACHE_HOME=/dev/null/cache"}), 1,
         {"ok +compiler", "BROKEN +symbolizer.*To fix it: .*llvm-",
          "BROKEN +kernels.*set XDG_CACHE_HOME", "2 parts to fix"});
}

TEST_F(Doctor, NoticesADamagedInstallation) {
  const Path built = SHAPEFUZZ_BINARY_DIR;
  mirror(built / "include", "copy/include", {});
  mirror(built / "lib/shapefuzz", "copy/lib/shapefuzz",
         {"backends", "shapefuzz-worker-thread", "libshapefuzz_cudasim.so"});
  fs::create_directory("copy/bin");
  copy_file(built / "bin/shapefuzz", "copy/bin/shapefuzz");
  Json manifest = read_json_file(built / "lib/shapefuzz/backends/torch.json");
  manifest.update({{"library", "torch.so"}, {"python", "python3"}});
  write_file("copy/lib/shapefuzz/backends/torch.json", manifest.dump());
  write_file("copy/lib/shapefuzz/backends/torch.so", "cut short");

  expect(doctor({}, "copy"), 1,
         {"ok +ASan", "BROKEN +ThreadSanitizer", "ok +MemorySanitizer",
          has_backend("cuda") ? "BROKEN +CUDA simulator" : "absent +CUDA simulator",
          "BROKEN +torch.*To fix it: .*./dev build torch"});
}

}  // namespace
}  // namespace shapefuzz
