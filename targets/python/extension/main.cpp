// This program, shapefuzz-extension, builds a PyTorch extension for a Python worker, and prints the
// path of the library:
//
//   shapefuzz-extension TORCH_LIB_FOLDER        the simulated device, and on a second line ASan's
//   runtime shapefuzz-extension TORCH_LIB_FOLDER BUILD  an extension
//
// BUILD is JSON: {"sources": [[FILE, [FLAG...]]...], "flags": [FLAG...], "prefers_nvcc": BOOL}.

#include <nlohmann/json.hpp>

#include <regex>

#include "support/base/error.hpp"
#include "support/os/process.hpp"
#include "support/os/tool_main.hpp"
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
  BuildArguments arguments;
  for (const auto& [file, flags] :
       build.at("sources").get<std::vector<std::pair<std::string, Flags>>>()) {
    arguments.own_flags[arguments.sources.size()] = flags;
    arguments.add({file});
  }
  arguments.add(build.at("flags"));
  return compile_with_pytorch(installation, pytorch, arguments,
                              {.prefers_nvcc = build.at("prefers_nvcc")})
      .library;
}

void build(const std::vector<std::string>& words) {
  const Installation installation = Installation::of_this_program();
  const PyTorch pytorch(words.at(0));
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
