#include <map>

#include "cli/catalog.hpp"
#include "cli/checker.hpp"
#include "cli/fitting.hpp"
#include "fuzzers/supervisor/prober.hpp"
#include "oracles/compare.hpp"
#include "oracles/stated_outputs.hpp"
#include "reports/text.hpp"

namespace shapefuzz {
namespace {

class Replay {
 public:
  explicit Replay(std::optional<Checker> checker) : checker_(std::move(checker)) {}

  void on_oracle(const SavedCase& saved) {
    const Operator* op = find_operator(saved.c.op);
    if (op == nullptr) return skip("oracle", saved, unknown_operator(saved.c.op));
    Case c = saved.c;
    OutputCheck check;
    with_origin(saved, [&] {
      op->check_form(c);
      check = check_stated_outputs(*op, c,
                                   saved.is_from_onnx ? Digits::maybe_four_decimals : Digits::all);
    });
    if (check.failure) return report_failure("oracle", saved, *check.failure);
    if (!check.is_judged) return skip("oracle", saved, check.note);
    pass("oracle", saved, check.note);
  }

  void on_targets(const Workshop& workshop, const SavedCase& saved,
                  const std::vector<Target>& targets) {
    const std::vector<Fitting> fittings = fit(saved, targets);
    if (fittings.empty()) skip("-", saved, why_no_target(saved));
    for (const auto& [target, c, objection] : fittings) {
      if (objection) {
        skip(target->name, saved, "outside its signature: " + *objection);
        continue;
      }
      Prober prober(workshop, *target);
      Verdict verdict;
      with_origin(saved, [&] { verdict = prober.examine(c, {}); });
      if (!verdict.was_fatal) fmt::print(stderr, "{}", prober.output());
      prober.stop();
      // Its report has the source line, which the GPU's own error lacks.
      if (checker_ && verdict.outcome != Outcome::discarded) {
        if (auto failure = checker_->check(*target, c))
          verdict = {Outcome::failed, std::move(*failure)};
      }
      report(target->name, saved, verdict);
    }
  }

  void skip(std::string_view name, const SavedCase& saved, const std::string& why) {
    ++skipped_;
    ++skipped_by_reason_[why];
    fmt::print("SKIP {}  {}: {}\n", name, printable(saved.origin), printable(why));
  }

  int finish() const {
    for (const auto& [why, count] : skipped_by_reason_) {
      if (skipped_ > 1) fmt::print("{:>5} skipped: {}\n", count, printable(why));
    }
    fmt::print("{} passed, {} failed, {} skipped\n", passed_, failed_, skipped_);
    if (passed_ + failed_ == 0) fail("no case was checked");
    return failed_ > 0 ? exit_found : exit_nothing_new;
  }

 private:
  void report(const std::string& name, const SavedCase& saved, const Verdict& verdict) {
    switch (verdict.outcome) {
      case Outcome::failed: return report_failure(name, saved, verdict.failure);
      case Outcome::unsupported: return skip(name, saved, "unsupported: " + verdict.note);
      case Outcome::undecided: return skip(name, saved, "undecided: no element has a bound");
      case Outcome::discarded:
        return skip(name, saved, "it does not validate its input, and " + verdict.note);
      case Outcome::passed:
        if (verdict.case_class == CaseClass::invalid)
          return pass(name, saved, "invalid, and refused");
        if (verdict.case_class == CaseClass::unspecified)
          return pass(name, saved, "unspecified, and safe");
        return pass(name, saved, describe_right(verdict.decided, verdict.undecided));
    }
  }

  void pass(std::string_view name, const SavedCase& saved, const std::string& note) {
    ++passed_;
    fmt::print("PASS {}  {}: {}\n", name, printable(saved.origin), printable(note));
  }

  void report_failure(std::string_view name, const SavedCase& saved, const Failure& failure) {
    ++failed_;
    fmt::print("FAIL {}  {}  {}\n{}", name, name_of(failure.kind), printable(saved.origin),
               failure_text(failure));
  }

  std::optional<Checker> checker_;
  int passed_ = 0;
  int failed_ = 0;
  int skipped_ = 0;
  std::map<std::string, int> skipped_by_reason_;
};

}  // namespace

int run_replay(const Arguments& arguments) {
  std::vector<SavedCase> cases;
  for (const std::string& path : arguments.case_files)
    std::ranges::move(read_cases(path), std::back_inserter(cases));
  Selection selection = arguments.selection;
  const bool is_on_oracle = std::erase(selection.words, "oracle") > 0;
  const Catalog catalog(arguments.timeout);
  std::optional<Checker> checker;
  if (!arguments.checkers.empty()) {
    checker.emplace(catalog.workshop().installation, arguments.checkers);
    selection.device = "gpu";
  }
  const std::vector<Target> targets =
      selection.words.empty() ? std::vector<Target>() : catalog.prepare(selection);

  Replay replay(std::move(checker));
  for (const SavedCase& saved : cases) {
    if (!saved.obstacle.empty()) {
      replay.skip("-", saved, saved.obstacle);
      continue;
    }
    if (is_on_oracle) replay.on_oracle(saved);
    if (!targets.empty()) replay.on_targets(catalog.workshop(), saved, targets);
  }
  return replay.finish();
}

}  // namespace shapefuzz
