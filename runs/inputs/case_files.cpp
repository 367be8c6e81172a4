#include "runs/inputs/case_files.hpp"

#include <set>

#include "core/formats/case_file.hpp"
#include "core/formats/element_count.hpp"
#include "oracles/onnx/test_folder.hpp"

namespace shapefuzz {

std::vector<SavedCase> read_cases(const Path& path) {
  if (path.filename() == "model.onnx")
    return read_onnx_folder(path.has_parent_path() ? path.parent_path() : ".");
  std::vector<SavedCase> cases;
  ElementCount count(path);
  for (const Path& file : case_files_in(path))
    count.add(cases.emplace_back(SavedCase{file, read_case_file(file)}).c);
  if (!std::filesystem::is_directory(path)) return cases;
  for (const Path& file : std::set<Path>(std::filesystem::recursive_directory_iterator(path), {})) {
    // A finding's folder may hold its case in both forms.
    const Path folder = file.parent_path();
    if (file.filename() != "model.onnx" || std::filesystem::exists(folder / "case.json")) continue;
    for (SavedCase& saved : read_onnx_folder(folder))
      count.add(cases.emplace_back(std::move(saved)).c);
  }
  return cases;
}

}  // namespace shapefuzz
