#include "cli/case_files.hpp"

#include <set>

#include "core/case_file.hpp"
#include "core/error.hpp"
#include "oracles/operator.hpp"

namespace shapefuzz {
namespace {

void check_form(Case& c) {
  if (const Operator* op = find_operator(c.op)) op->check_form(c);
  for (Case& earlier : c.earlier) check_form(earlier);
}

SavedCase read_one(const Path& file) {
  SavedCase saved{file, read_case_file(file)};
  try {
    check_form(saved.c);
  } catch (const Error& error) {
    fail("{}: {}", saved.origin, error.what());
  }
  return saved;
}

}  // namespace

std::vector<SavedCase> read_cases(const Path& path) {
  if (!std::filesystem::is_directory(path)) return {read_one(path)};
  std::vector<SavedCase> cases;
  for (const Path& file : std::set<Path>(std::filesystem::recursive_directory_iterator(path), {})) {
    if (file.extension() == ".json" && file.filename() != "findings.json")
      cases.push_back(read_one(file));
  }
  return cases;
}

}  // namespace shapefuzz
