#include "targets/toolchain/line_coverage.hpp"

#include <sstream>

#include "support/base/error.hpp"
#include "support/os/process.hpp"
#include "support/os/repository.hpp"
#include "targets/toolchain/locations.hpp"

namespace shapefuzz {
namespace {

std::string output_of(const Command& command) {
  CommandResult result = run_command(command);
  if (result.exit_code != 0) fail("{} failed:\n{}", command[0], result.output);
  return std::move(result.output);
}

std::vector<std::string> lines_of(const std::string& text) {
  std::istringstream stream(text);
  std::vector<std::string> lines;
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

}  // namespace

// %c updates the file continuously, so a crash loses nothing. %m merges all processes into one
// file.
std::string profile_setting(const Path& profile_folder) {
  return fmt::format("LLVM_PROFILE_FILE={}/%c%m.profraw", profile_folder.string());
}

std::vector<FileCoverage> read_line_coverage(const Path& library, const Path& profile_folder) {
  Command merging = {llvm_program("llvm-profdata"), "merge"};
  const std::size_t first_input = merging.size();
  for (const Path& file : std::filesystem::directory_iterator(profile_folder))
    merging.push_back(file);
  // A module of CUDA files alone has no counters.
  if (merging.size() == first_input) return {};
  const Path merged = profile_folder / "merged.profdata";
  merging.insert(merging.end(), {"-o", merged});
  output_of(merging);

  // In lcov's format, "SF:PATH" starts a file, and each "DA:LINE,COUNT" after it is one of its
  // lines.
  std::vector<FileCoverage> files;
  std::vector<std::string> source;
  for (const std::string& record : lines_of(output_of(
           {llvm_program("llvm-cov"), "export", "-format=lcov", "-skip-functions",
            "-ignore-filename-regex=^/usr/(local/)?include/|/include/(shapefuzz|c\\+\\+)/",
            "-instr-profile=" + merged.string(), library}))) {
    if (record.starts_with("SF:")) {
      files.push_back({path_in_repository(record.substr(3))});
      source = lines_of(read_file(record.substr(3)));
    } else if (record.starts_with("DA:")) {
      SHAPEFUZZ_ASSERT(!files.empty());
      const int number = std::stoi(record.substr(3));
      ++files.back().lines;
      if (record.ends_with(",0"))
        files.back().missed.push_back({number, number <= source.size() ? source[number - 1] : ""});
    }
  }
  std::erase_if(files, [](const FileCoverage& file) { return file.lines == 0; });
  return files;
}

}  // namespace shapefuzz
