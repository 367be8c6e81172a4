// This program, shapefuzz-compile, builds a module of kernels during a CMake build. It compiles as
// `shapefuzz fuzz FILE` does, but without -march=native, so that the module runs on any CPU.

#include <nlohmann/json.hpp>

#include "support/base/error.hpp"
#include "support/os/tool_main.hpp"
#include "targets/toolchain/build.hpp"
#include "targets/toolchain/depfile.hpp"
#include "targets/toolchain/steps.hpp"

namespace shapefuzz {
namespace {

constexpr const char* usage =
    "usage: shapefuzz-compile NAME WORK_NAME CACHE_FOLDER [--compiler=nvcc] (FILE | COMPILER_FLAG)...\n"
    "Writes the module to NAME.so and NAME.traced.so, the files read to WORK_NAME.d,\n"
    "and the commands that clang-tidy needs to WORK_NAME.json.";

std::string compile_commands(const Toolchain& toolchain, const BuildArguments& arguments) {
  nlohmann::json commands = nlohmann::json::array();
  for (std::size_t index = 0; index < arguments.sources.size(); ++index) {
    const Path& source = arguments.sources[index];
    commands.push_back(
        {{"directory", std::filesystem::current_path()},
         {"file", source},
         {"arguments",
          compile_recipe(toolchain, arguments.for_source(index), source).stages("")[0][0]}});
  }
  return commands.dump();
}

void compile(const std::vector<std::string>& words) {
  if (words.size() < 4) throw Error(usage);
  const std::string& name = words[0];
  const std::string& work_name = words[1];
  const Path cache_folder = words[2];
  Flags rest(words.begin() + 3, words.end());
  const bool prefers_nvcc = std::erase(rest, "--compiler=nvcc") != 0;
  const BuildArguments arguments = sort_arguments({}, rest);
  const Installation installation = Installation::of_this_program();
  const Toolchain toolchain = {
      .installation = installation,
      .prefers_nvcc = prefers_nvcc,
      .is_bundled = weakly_canonical(Path(name)).parent_path() == installation.backend_folder()};

  const Build build = build_module(toolchain, cache_folder, arguments);
  write_file(work_name + ".d", depfile_text(name + ".so", build.inputs));
  write_file(work_name + ".json", prefers_nvcc ? "[]" : compile_commands(toolchain, arguments));
  write_file(name + ".so", read_file(build.module.library));
  write_file(name + ".traced.so", read_file(build.module.traced_library));
}

}  // namespace
}  // namespace shapefuzz

int main(int argc, char** argv) { return shapefuzz::tool_main(argc, argv, shapefuzz::compile); }
