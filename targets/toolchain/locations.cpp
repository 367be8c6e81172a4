#include "targets/toolchain/locations.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "support/base/error.hpp"
#include "targets/toolchain/as_built.hpp"

namespace shapefuzz {
namespace {

constexpr int llvm_version = __clang_major__;

Path path_in_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr || *value == '\0' ? Path() : std::filesystem::absolute(value);
}

// A path that we lack permission to examine counts as absent.
bool is_there(const Path& path) {
  std::error_code ignored;
  return exists(path, ignored);
}

// Clang keeps its own headers in a folder that has its version for a name.
bool is_our_llvm(const Path& folder) {
  const std::string version = std::to_string(llvm_version);
  return is_there(folder / "clang++") && (is_there(folder / "../lib/clang" / version) ||
                                          is_there(folder / "../lib64/clang" / version));
}

bool is_our_toolkit(const Path& folder) {
  // Clang asks for the bin folder, though it runs nothing there.
  if (folder.empty() || !is_there(folder / "nvvm/libdevice/libdevice.10.bc") ||
      !is_there(folder / "bin"))
    return false;
  // Debian keeps its toolkit's headers with the system's.
  const Path name = "include/cuda_runtime_api.h";
  std::ifstream header(is_there(folder / name) ? folder / name : "/usr" / name);
  for (std::string line; std::getline(header, line);) {
    if (line.starts_with("#define CUDART_VERSION"))
      return std::stoi(line.substr(line.find_first_of("123456789"))) / 1000 ==
             as_built::cuda_version;
  }
  return false;
}

}  // namespace

std::vector<Path> programs_on_path(const std::string& name) {
  const char* search_path = std::getenv("PATH");
  std::istringstream folders(search_path == nullptr ? "" : search_path);
  std::vector<Path> programs;
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (const Path program = Path(folder) / name; is_there(program))
      programs.push_back(absolute(program));
  }
  return programs;
}

std::string with_folder_first(const char* variable, const Path& folder) {
  const char* inherited = std::getenv(variable);
  return folder.string() + (inherited == nullptr ? "" : std::string(":") + inherited);
}

std::optional<Path> find_llvm_folder() {
  if (const Path named = path_in_variable("SHAPEFUZZ_LLVM"); !named.empty())
    return is_our_llvm(named) ? std::optional(named) : std::nullopt;
  if (is_our_llvm(as_built::llvm_folder)) return as_built::llvm_folder;
  for (const std::string& name :
       {fmt::format("clang++-{}", llvm_version), std::string("clang++")}) {
    for (const Path& program : programs_on_path(name)) {
      if (Path folder = canonical(program).parent_path(); is_our_llvm(folder)) return folder;
    }
  }
  return std::nullopt;
}

std::string llvm_remedy() {
  return fmt::format(
      "Install clang {0} (apt-get install clang-{0} libclang-rt-{0}-dev llvm-{0} lld-{0}), and put "
      "it on PATH or set SHAPEFUZZ_LLVM to the folder that has its clang++.",
      llvm_version);
}

Path llvm_program(const char* name) {
  if (const std::optional<Path> folder = find_llvm_folder()) return *folder / name;
  const Path named = path_in_variable("SHAPEFUZZ_LLVM");
  fail("there is no clang {}{}. {}", llvm_version,
       named.empty() ? "" : " in SHAPEFUZZ_LLVM, " + named.string(), llvm_remedy());
}

Path find_cuda_toolkit(const Installation& installation) {
  if (as_built::cuda_version == 0) return {};
  std::vector<Path> folders = {path_in_variable("CUDAToolkit_ROOT"), path_in_variable("CUDA_PATH"),
                               path_in_variable("CUDA_HOME"),
                               installation.library_folder() / "cuda", as_built::cuda_folder};
  for (const Path& nvcc : programs_on_path("nvcc"))
    folders.push_back(canonical(nvcc).parent_path().parent_path());
  folders.insert(folders.end(), {"/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda",
                                 fmt::format("/usr/local/cuda-{}", as_built::cuda_version)});
  for (const Path& folder : folders) {
    if (is_our_toolkit(folder)) return folder;
  }
  return {};
}

std::string openmp_remedy() {
  return fmt::format("On Debian or Ubuntu, install libomp-{}-dev.", llvm_version);
}

std::string cuda_remedy() {
  if (as_built::cuda_version == 0)
    return fmt::format("shapefuzz was built without CUDA. {}", as_built::cuda_build_remedy);
  return fmt::format(
      "Install the CUDA toolkit, version {} (no GPU or driver is needed), and set CUDA_PATH if it "
      "is not in /usr/local/cuda. docs/installing.md shows how to fetch only the parts that are needed.",
      as_built::cuda_version);
}

}  // namespace shapefuzz
