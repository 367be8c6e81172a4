// This program, shapefuzz-launcher, stands in for the compiler and the linker of a CMake target
// that shapefuzz_add_fuzzer() has made. cmake/package/AddFuzzer.cmake explains the scheme.

#include "core/module/installation.hpp"
#include "support/base/error.hpp"
#include "support/os/tool_main.hpp"
#include "support/text/shell_text.hpp"
#include "targets/toolchain/launcher/commands.hpp"
#include "targets/toolchain/launcher/link_line.hpp"

namespace shapefuzz {
namespace {

namespace fs = std::filesystem;

constexpr const char* usage =
    "shapefuzz-launcher is for shapefuzz_add_fuzzer(), which runs it as:\n"
    "  shapefuzz-launcher compile COMMAND...\n"
    "  shapefuzz-launcher link COMPILE_COMMANDS_JSON COMMAND...";

Path output_of(const Command& command) {
  const std::string output = value_of("-o", command);
  if (output.empty()) throw Error(usage);
  return weakly_canonical(fs::absolute(output));
}

// Writes OUTPUT.fuzzer and, in place of an executable, a script that runs `shapefuzz fuzz` on it.
void link(const Path& compile_commands, const Command& given) {
  const Command command = with_flag_files_read(given, fs::current_path());
  const Path output = output_of(command);
  const Path fuzzer = output.string() + ".fuzzer";
  write_file(fuzzer, fuzzer_file_text(fuzzer_of(command, output, compile_commands)));

  // Listing the kernels compiles them. That fills the cache for the test, which runs in the same
  // folder, and makes a compile error fail the build and not the test.
  const Path program = Installation::of_this_program().program();
  current_path(output.parent_path());
  const CommandResult listing = run_command({program, "list", fuzzer});
  if (listing.exit_code != 0) throw Error(listing.output);

  write_file(output,
             fmt::format("#!/bin/sh\nexec {} \"$@\"\n", shell_text({program, "fuzz", fuzzer})));
  permissions(output, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
              fs::perm_options::add);
}

void launch(const Command& words) {
  if (words.size() > 2 && words[0] == "link")
    return link(words[1], {words.begin() + 2, words.end()});
  if (words.empty() || words[0] != "compile") throw Error(usage);
  // Write an empty object. The build system needs only its timestamp, since `link` compiles the
  // sources.
  write_file(output_of(words), "");
}

}  // namespace
}  // namespace shapefuzz

int main(int argc, char** argv) { return shapefuzz::tool_main(argc, argv, shapefuzz::launch); }
