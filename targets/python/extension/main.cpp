// This program, shapefuzz-extension, builds native code for a Python worker, and prints the path of
// the library:
//
//   shapefuzz-extension TORCH_LIB_FOLDER             PyTorch's simulated device, and ASan's runtime
//   shapefuzz-extension TORCH_LIB_FOLDER BUILD       a PyTorch extension
//   shapefuzz-extension --assembly TEXT CONSTRAINTS  a Triton kernel's inline assembly
//
// BUILD is JSON: {"sources": {FILE: [FLAG...]...}, "flags": [FLAG...], "prefers_nvcc": BOOL}.

#include <nlohmann/json.hpp>

#include <regex>

#include "support/base/error.hpp"
#include "support/os/process.hpp"
#include "support/os/tool_main.hpp"
#include "targets/toolchain/assembly.hpp"
#include "targets/toolchain/locations.hpp"
#include "targets/toolchain/pytorch.hpp"

namespace shapefuzz {
namespace {

// The name has the architecture in it or not, by how LLVM was built.
std::string shared_asan_runtime() {
  const std::string link = run_command({llvm_program("clang++"), "-fsanitize=address",
                                        "-shared-libasan", "-###", "-x", "c++", "/dev/null"})
                               .output;
  std::smatch match;
  if (!std::regex_search(link, match, std::regex(R"re("([^"]*libclang_rt\.asan[^"/]*\.so)")re")))
    fail("clang has no shared runtime for ASan. {}", llvm_remedy());
  return match[1];
}

Path build_extension(const Installation& installation, const PyTorch& pytorch,
                     const nlohmann::json& build) {
  const auto own_flags = build.at("sources").get<std::map<std::string, Flags>>();
  std::vector<Path> files;
  for (const auto& [file, flags] : own_flags) files.emplace_back(file);
  BuildArguments arguments = sort_arguments(files, build.at("flags"));
  for (std::size_t index = 0; index < files.size(); ++index)
    arguments.own_flags[index] = own_flags.at(files[index]);
  return compile_with_pytorch(installation, pytorch, arguments,
                              {.prefers_nvcc = build.at("prefers_nvcc")})
      .library;
}

void build(const std::vector<std::string>& words) {
  const Installation installation = Installation::of_this_program();
  if (words.at(0) == "--assembly")
    return fmt::print("{}", compile_assembly(installation, words.at(1), words.at(2)).string());
  const PyTorch pytorch(words[0]);
  if (words.size() == 1) {
    fmt::print("{}\n{}", pytorch.simulated_device(installation).string(), shared_asan_runtime());
  } else {
    fmt::print("{}",
               build_extension(installation, pytorch, nlohmann::json::parse(words[1])).string());
  }
}

}  // namespace
}  // namespace shapefuzz

int main(int argc, char** argv) { return shapefuzz::tool_main(argc, argv, shapefuzz::build); }
