#include "cli/case_files.hpp"

#include "core/case_file.hpp"

namespace shapefuzz {

std::vector<SavedCase> read_cases(const Path& path) {
  std::vector<SavedCase> cases;
  for (const Path& file : case_files_in(path)) cases.push_back({file, read_case_file(file)});
  return cases;
}

}  // namespace shapefuzz
