#include "tests/cli/program.hpp"

#include "core/formats/findings_file.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {

Program::Program() {
  const Path folder = scratch_.path() / "it's é, #1 $x";
  create_directories(folder);
  current_path(folder);
}

Program::~Program() { current_path(first_folder_); }

std::string Program::source(const std::string& path) { return Path(SHAPEFUZZ_SOURCE_DIR) / path; }

bool Program::has_backend(const std::string& name) {
  return read_file(SHAPEFUZZ_BINARY_DIR "/lib/shapefuzz/backends/" + name + ".json")
             .find(R"("unavailable": [])") != std::string::npos;
}

CommandResult Program::shapefuzz(Command arguments) {
  arguments.insert(arguments.begin(), SHAPEFUZZ_BINARY_DIR "/bin/shapefuzz");
  return run_command(arguments, {"XDG_CACHE_HOME=" SHAPEFUZZ_BINARY_DIR "/tests/cli/cache"});
}

const Finding& Program::Run::only_finding() const {
  if (findings.size() != 1) throw std::runtime_error("expected one finding:\n" + output);
  return findings.front();
}

Program::Run Program::with_results(const CommandResult& result, const Path& out) {
  return {result, exists(out / "findings.json") ? read_findings_file(out) : RunResults()};
}

Program::Run Program::fuzz(const Command& arguments, int seed) {
  Command command = {"fuzz", "--jobs", "1", "--seed", std::to_string(seed)};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return with_results(shapefuzz(command));
}

Program::Run Program::search(const std::string& what, const std::string& only, int cases,
                             int seed) {
  return fuzz({what, "--only", only, "--cases", std::to_string(cases), "--no-standalone"}, seed);
}

std::string types_of(const Case& c) {
  std::vector<std::string> types;
  for (const std::optional<Tensor>& input : c.inputs)
    types.push_back(input ? to_text(*input) : "-");
  return join(types, " ");
}

std::string rule_of(const Finding& finding) { return finding.rule ? finding.rule->text() : ""; }

}  // namespace shapefuzz
