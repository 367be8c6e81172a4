#include "runs/inputs/case_files.hpp"

#include <set>

#include "core/formats/case_file.hpp"
#include "core/formats/element_count.hpp"
#include "oracles/contract/admission.hpp"
#include "oracles/framework/oracle.hpp"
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

std::vector<TargetCase> cases_for_targets(const SavedCase& saved, std::span<const Target> targets) {
  std::vector<TargetCase> target_cases;
  for (const Target& target : targets) {
    if (target.contract->op().name != saved.c.op) continue;
    TargetCase target_case{&target, saved.c};
    with_origin(saved, [&] {
      target_case.violation = find_violation_in_saved(*target.contract, target_case.c);
      if (target_case.violation) return;
      check_cost(target.contract->op(), target_case.c);
      for (const Case& call : target_case.c.earlier) check_cost(target.contract->op(), call);
    });
    target_cases.push_back(std::move(target_case));
  }
  return target_cases;
}

std::string why_no_target(const SavedCase& saved) {
  if (find_operator(saved.c.op) == nullptr) return unknown_operator(saved.c.op);
  return fmt::format("no selected target is a {}", saved.c.op.view());
}

}  // namespace shapefuzz
