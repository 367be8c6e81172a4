// Implements `shapefuzz replay`, which runs saved cases on targets or checks their stated outputs
// against the oracle, and prints a verdict for each.

#include <map>

#include "cli/commands/commands.hpp"
#include "fuzzers/supervisor/remote_runner.hpp"
#include "oracles/framework/difference_text.hpp"
#include "oracles/framework/oracle.hpp"
#include "oracles/framework/stated_outputs.hpp"
#include "reports/terminal/finding_text.hpp"
#include "reports/terminal/side_by_side.hpp"
#include "runs/inputs/case_files.hpp"
#include "support/text/colour.hpp"
#include "support/text/words.hpp"
#include "targets/catalog/catalog.hpp"
#include "targets/gpu/compute_sanitizer.hpp"
#include "targets/python/python_kind.hpp"
#include "targets/toolchain/compile.hpp"

namespace shapefuzz {
namespace {

std::string word_for(const Verdict& verdict) {
  switch (verdict.outcome) {
    case Outcome::failed: return name_of(verdict.failure.kind);
    case Outcome::passed: return verdict.case_class == CaseClass::invalid ? "refused" : "pass";
    case Outcome::undecided: return "undecided";
    case Outcome::unsupported:
    case Outcome::discarded: return "unsupported";
  }
}

// Collects the oracle's answer to one case and then each target's, to print as a table.
class SideBySideTable {
 public:
  void add(RemoteRunner& runner, const Case& c, const Verdict& verdict) {
    if (rows_.empty()) ask_oracle(runner, c);
    // Targets of a user's own operator may differ in their outputs' types. Only the leading outputs
    // whose types match the oracle's are shown.
    std::vector<Tensor> outputs = verdict.was_fatal ? std::vector<Tensor>() : runner.outputs(c);
    const std::vector<Tensor>& right = rows_.front().outputs;
    const auto [first_mismatch, _] =
        std::ranges::mismatch(outputs, right, std::equal_to<TensorType>());
    outputs.erase(first_mismatch, outputs.end());
    rows_.push_back({runner.target().name, word_for(verdict), std::move(outputs)});
  }

  std::string text() const { return rows_.empty() ? "" : side_by_side(rows_, output_names_); }

 private:
  void ask_oracle(RemoteRunner& runner, const Case& c) {
    ExpectedBehavior expected = runner.expect(c).value_or(ExpectedBehavior{.may_refuse = true});
    for (std::size_t index = 0; index < expected.values.size(); ++index)
      output_names_.push_back(runner.target().contract->output_name(index).str());
    rows_.push_back({"oracle",
                     expected.must_refuse  ? "invalid"
                     : expected.may_refuse ? "unspecified"
                                           : "defined",
                     std::move(expected.values)});
  }

  std::vector<ComparisonRow> rows_;
  std::vector<std::string> output_names_;
};

// Runs cases, prints a line for each result, and counts the results. With `compares` it also prints
// the targets' outputs side by side.
class Replay {
 public:
  Replay(std::optional<ComputeSanitizer> checker, bool compares)
      : checker_(std::move(checker)), compares_(compares) {}

  void on_oracle(const SavedCase& saved) {
    const Operator* op = find_operator(saved.c.op);
    if (op == nullptr) return skip("oracle", saved, unknown_operator(saved.c.op));
    Case c = saved.c;
    OutputCheck check;
    with_origin(saved, [&] {
      op->check_form(c);
      check_cost(*op, c);
      check = check_stated_outputs(*op, c,
                                   saved.is_from_onnx ? Digits::maybe_four_decimals : Digits::all);
    });
    if (check.failure) return report_failure("oracle", saved, *check.failure);
    if (!check.is_judged) return skip("oracle", saved, check.note);
    pass("oracle", saved, check.note);
  }

  void on_targets(const WorkerConfig& config, const SavedCase& saved,
                  const std::vector<Target>& targets) {
    const std::vector<TargetCase> target_cases = cases_for_targets(saved, targets);
    if (target_cases.empty()) skip("-", saved, why_no_target(saved));
    SideBySideTable table;
    for (const auto& [target, c, violation] : target_cases) {
      if (violation) {
        skip(target->name, saved, "outside its signature: " + *violation);
        continue;
      }
      RemoteRunner runner(config, *target);
      Verdict verdict;
      with_origin(saved, [&] { verdict = runner.run_case(c, {}); });
      if (!verdict.was_fatal) fmt::print(stderr, "{}", runner.output());
      if (compares_) table.add(runner, c, verdict);
      runner.stop();
      if (checker_) verdict = checker_->check(*target, c, std::move(verdict));
      report(target->name, saved, verdict);
    }
    fmt::print("{}", table.text());
  }

  void skip(std::string_view name, const SavedCase& saved, const std::string& why) {
    ++skipped_;
    ++skipped_by_reason_[why];
    fmt::print("{} {}  {}: {}\n", coloured("SKIP", Colour::yellow), name, printable(saved.origin),
               printable(why));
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
    fmt::print("{} {}  {}: {}\n", coloured("PASS", Colour::green), name, printable(saved.origin),
               printable(note));
  }

  void report_failure(std::string_view name, const SavedCase& saved, const Failure& failure) {
    ++failed_;
    fmt::print("{} {}  {}  {}\n{}", coloured("FAIL", Colour::red), name, name_of(failure.kind),
               printable(saved.origin), failure_text(failure));
  }

  std::optional<ComputeSanitizer> checker_;
  bool compares_;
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
  std::optional<ComputeSanitizer> checker;
  if (!arguments.checkers.empty()) {
    checker.emplace(catalog.config().installation, arguments.checkers, arguments.timeout);
    selection.device = "gpu";
  }
  const std::vector<Target> targets =
      selection.words.empty() ? std::vector<Target>() : catalog.prepare(selection);

  // Outputs are compared if --on names more than one thing. All the source files count as one,
  // since they are linked together.
  const auto files = std::ranges::count_if(selection.words, [](const std::string& word) {
    return is_source_file(word) || is_python_file(word);
  });
  Replay replay(std::move(checker),
                std::ssize(arguments.selection.words) - files + (files > 0 ? 1 : 0) > 1);
  for (const SavedCase& saved : cases) {
    if (!saved.skip_reason.empty()) {
      replay.skip("-", saved, saved.skip_reason);
      continue;
    }
    if (is_on_oracle) replay.on_oracle(saved);
    if (!targets.empty()) replay.on_targets(catalog.config(), saved, targets);
  }
  return replay.finish();
}

}  // namespace shapefuzz
