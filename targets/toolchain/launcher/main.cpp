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
    "  shapefuzz-launcher link COMPILE_COMMANDS_JSON [--OPTION]... COMMAND...";

Path output_of(const Command& command) {
  const std::string output = value_of("-o", command);
  if (output.empty()) throw Error(usage);
  return weakly_canonical(fs::absolute(output));
}

// Writes OUTPUT.fuzzer and, in place of an executable, a script that runs `shapefuzz fuzz` on it.
void write_fuzzer(const Path& output, const FuzzerFile& contents, const Flags& options) {
  const Path fuzzer = output.string() + ".fuzzer";
  write_file(fuzzer, fuzzer_file_text(contents));

  // Listing the kernels compiles them. That fills the cache for the test, which runs in the same
  // folder, and makes a compile error fail the build and not the test.
  const Path program = Installation::of_this_program().program();
  const auto command_for = [&](const char* name) {
    Command command = {program, name, fuzzer};
    append(command, options);
    return command;
  };
  const CommandResult listing = run_command(command_for("list"));
  if (listing.exit_code != 0) throw Error(listing.output);

  write_file(output, fmt::format("#!/bin/sh\nexec {} \"$@\"\n", shell_text(command_for("fuzz"))));
  permissions(output, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
              fs::perm_options::add);
}

void link(const Path& compile_commands, const Command& given) {
  const auto start =
      std::ranges::find_if(given, [](const std::string& word) { return !word.starts_with("--"); });
  Flags options(given.begin(), start);
  const bool is_also_as_built = std::erase(options, "--as-built") > 0;
  const Command command = with_flag_files_read({start, given.end()}, fs::current_path());
  const Path output = output_of(command);

  LinkPlan plan = {.output = output, .compile_commands = compile_commands};
  for (const std::string& option : options) {
    if (option.starts_with("--target=")) plan.target_flags = {option + "-linux-gnu"};
  }
  const FuzzerFile instrumented = fuzzer_of(command, plan);
  plan.links_libraries_as_built = true;
  const FuzzerFile as_built = is_also_as_built ? fuzzer_of(command, plan) : FuzzerFile();
  current_path(output.parent_path());
  if (is_also_as_built) write_fuzzer(output.string() + ".as_built", as_built, options);
  write_fuzzer(output, instrumented, options);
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
