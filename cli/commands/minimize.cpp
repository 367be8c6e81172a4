// Implements `shapefuzz minimize`, which shrinks a failing case that the user supplies, and reports
// it as a finding.

#include "cli/commands/commands.hpp"
#include "fuzzers/triage/finding_set.hpp"
#include "runs/inputs/case_files.hpp"
#include "runs/inputs/foreign_cases.hpp"
#include "runs/outputs/publish.hpp"
#include "support/text/colour.hpp"
#include "support/text/words.hpp"
#include "targets/catalog/catalog.hpp"

namespace shapefuzz {
namespace {

class Minimizer {
 public:
  Minimizer(const WorkerConfig& config, Publisher& publisher)
      : config_(config), publisher_(publisher) {}

  // Runs the cases on one target, and shrinks and reports the first that fails.
  void try_on(const Target& target, const std::vector<SavedCase>& cases) {
    RemoteRunner runner(config_, target);
    TargetSummary summary{.name = target.name, .op = target.contract->op().name.str()};
    std::optional<Finding> finding;
    for (auto saved = cases.begin(); saved != cases.end() && !finding; ++saved)
      finding = try_case(runner, *saved, summary.tally);
    if (summary.tally.cases == 0) return;
    summary.cpu_seconds = runner.stop();
    results_.targets.push_back(std::move(summary));
    if (!finding)
      return fmt::print("{} {}  {}: there is nothing to minimize\n",
                        coloured("PASS", Colour::green), target.name, cases.front().origin);
    results_.findings.push_back(*finding);
    publisher_.show(*finding, results_);
  }

  int finish() {
    if (results_.targets.empty()) fail("{}", why_unchecked_);
    if (results_.findings.empty()) return exit_nothing_new;
    publisher_.finish(results_);
    return exit_found;
  }

 private:
  std::optional<Finding> try_case(RemoteRunner& runner, const SavedCase& saved, Tally& tally) {
    if (why_unchecked_.empty())
      why_unchecked_ = saved.origin + ": " +
                       (saved.skip_reason.empty() ? why_no_target(saved) : saved.skip_reason);
    if (!saved.skip_reason.empty()) return std::nullopt;
    for (const auto& [target, c, violation] : cases_for_targets(saved, {&runner.target(), 1})) {
      Verdict verdict{.outcome = Outcome::discarded,
                      .note = "it is outside the signature: " + violation.value_or("")};
      if (!violation) with_origin(saved, [&] { verdict = runner.run_case(c, {}); });
      count(verdict, tally);
      why_unchecked_ =
          fmt::format("{}: {} did not check it: {}", saved.origin, target->name, verdict.note);
      if (!verdict.has_failed()) continue;
      FindingSet findings(runner.target(), {}, {.stops_at_first = true});
      findings.triage(runner, {c, verdict}, 0);
      findings.finish(runner);
      return findings.findings().front();
    }
    return std::nullopt;
  }

  const WorkerConfig& config_;
  Publisher& publisher_;
  RunResults results_;
  // This is the error to report if no target checks any case.
  std::string why_unchecked_;
};

// Keeps only the targets of the operator that --op names. Throws Error if the input does not say
// which operator or target it is for, and the options do not either.
void keep_operator(std::vector<Target>& targets, const Arguments& arguments, InputForm form) {
  if (form != InputForm::npy && (!arguments.op.empty() || !arguments.attributes.empty()))
    fail("--op and --attr go with .npy files");
  std::vector<std::string> operators;
  for (const Target& target : targets) {
    if (std::ranges::count(operators, target.contract->op().name.str()) == 0)
      operators.push_back(target.contract->op().name.str());
  }
  if (form == InputForm::npy && arguments.op.empty() && operators.size() > 1)
    fail("say with --op which operator the .npy files are the inputs of");
  if (form == InputForm::artifact && targets.size() > 1)
    fail("an artifact means something only to the target that made it; choose that with --only");
  if (arguments.op.empty()) return;
  std::erase_if(targets, [&](const Target& target) {
    return target.contract->op().name.view() != arguments.op;
  });
  if (targets.empty())
    fail("no selected target is a {}; {}", arguments.op, suggest(arguments.op, operators));
}

}  // namespace

int run_minimize(const Arguments& arguments) {
  const std::string& file = arguments.case_files.front();
  const InputForm form = form_of(arguments.case_files);
  std::vector<SavedCase> cases;
  if (form == InputForm::cases) {
    cases = read_cases(file);
    if (cases.empty()) fail("{} holds no case", file);
  }
  const Catalog catalog(arguments.timeout);
  std::vector<Target> targets = catalog.prepare(arguments.selection);
  keep_operator(targets, arguments, form);

  const SharedFolder out(arguments.out);
  Publisher publisher(catalog.config(), arguments.output_options(), targets, out);
  Minimizer minimizer(catalog.config(), publisher);
  for (const Target& target : targets) {
    switch (form) {
      case InputForm::cases: break;
      case InputForm::sizes: cases = cases_of_sizes(arguments.case_files, target); break;
      case InputForm::artifact: cases = {case_from_artifact(file, target)}; break;
      case InputForm::npy:
        cases = {case_from_npy(arguments.case_files, arguments.attributes, target)};
    }
    minimizer.try_on(target, cases);
  }
  return minimizer.finish();
}

}  // namespace shapefuzz
