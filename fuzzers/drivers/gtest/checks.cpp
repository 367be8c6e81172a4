// Implements the checks behind the macros of include/shapefuzz/gtest.hpp.

#include <sstream>

#include "core/formats/case_file.hpp"
#include "fuzzers/drivers/gtest/cases.hpp"
#include "fuzzers/execution/in_process.hpp"
#include "fuzzers/matching/matching.hpp"
#include "fuzzers/regions/input_classes.hpp"
#include "fuzzers/shrink/shrinker.hpp"
#include "oracles/contract/admission.hpp"

namespace shapefuzz {
namespace {

std::string text_of(const Failure& failure) {
  return fmt::format("{}: {}\n", name_of(failure.kind), failure.message);
}

}  // namespace

std::string check_property(const std::string& kernel) {
  const Contract& contract = contract_of(kernel);
  std::optional<Case> failing;
  Failure failure;
  const InputClasses input_classes(contract);
  bool is_checked = false;
  const rc::detail::TestResult result = rc::detail::checkTestable(
      [&] {
        const Case c = *cases_of(contract);
        const Verdict verdict = run_case_here(kernel, c);
        if (verdict.has_failed()) {
          failing = c;
          failure = verdict.failure;
          RC_FAIL(failure.message);
        }
        is_checked |= input_classes.is_checked_by(verdict);
        RC_PRE(verdict.outcome == Outcome::passed);
      },
      rc::detail::TestMetadata{kernel, kernel});
  if (result.is<rc::detail::SuccessResult>())
    return is_checked ? "" : "no case gave evidence that the kernel is right";
  if (!failing) {
    std::ostringstream message;
    rc::detail::printResultMessage(result, message);
    return message.str();
  }

  // RapidCheck shrinks only the choices, which leaves the tensors' values as they were drawn. Our
  // own shrinker simplifies those too.
  const auto still_fails = [&](const Case& candidate) {
    return update_if_same_failure(failure, run_case_here(kernel, candidate));
  };
  const Case smallest = shrink(contract, *failing, {}, {still_fails});
  return text_of(failure) + case_text(smallest);
}

std::string check_saved_cases(const std::string& kernel, const std::string& path) {
  const Contract& contract = contract_of(kernel);
  std::string wrong;
  int checked = 0;
  for (const Path& file : case_files_in(path)) {
    Case c = read_case_file(file);
    if (c.op != contract.op().name) continue;
    const std::optional<std::string> violation = find_violation_in_saved(contract, c);
    const Verdict verdict = violation ? Verdict{.outcome = Outcome::discarded, .note = *violation}
                                      : run_case_here(kernel, c);
    if (verdict.has_failed()) {
      wrong += fmt::format("{}: {}", file.string(), text_of(verdict.failure));
    } else if (verdict.outcome == Outcome::passed) {
      ++checked;
    } else {
      fmt::print("SKIP {}: {}\n", file.string(),
                 verdict.note.empty() ? "no element has a bound" : verdict.note);
    }
  }
  return checked == 0 && wrong.empty()
             ? fmt::format("{} has no case that {} could be checked on", path, kernel)
             : wrong;
}

}  // namespace shapefuzz
