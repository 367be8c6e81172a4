#include "cli/commands/fuzz.hpp"

#include <random>

#include <fmt/chrono.h>

#include "core/formats/findings_file.hpp"
#include "fuzzers/matching/identity.hpp"
#include "reports/terminal/progress_line.hpp"
#include "reports/terminal/run_summary.hpp"
#include "runs/inputs/case_files.hpp"
#include "runs/outputs/publish.hpp"
#include "support/base/random.hpp"
#include "support/os/in_parallel.hpp"
#include "support/os/interruption.hpp"
#include "support/os/repository.hpp"
#include "support/text/shell_text.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

constexpr double default_seconds = 30;

// Gives this run a random id, so that merging results never counts it twice.
RunRecord record_of(Shard shard) {
  std::random_device random;
  return {.id = fmt::format("{:08x}{:08x}", random(), random()),
          .shard = shard.index,
          .shards = shard.count,
          .started = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr))),
          .commit = current_commit()};
}

CampaignOptions options_from(const Arguments& arguments, const RunResults& state) {
  std::vector<RunResults> accepted;
  std::ranges::transform(arguments.known, std::back_inserter(accepted), read_findings_file);
  return {.seconds = arguments.time || arguments.cases ? arguments.time : default_seconds,
          .cases = arguments.cases,
          .jobs = arguments.jobs.value_or(usable_cores()),
          .corpus = arguments.corpus,
          .earlier = earlier_findings(accepted, state),
          .fails_fast = arguments.fails_fast,
          .tries_large = arguments.tries_large,
          .run = record_of(arguments.shard)};
}

std::string progress_text(const Progress& progress) {
  std::vector<std::string> running = progress.running;
  running.erase(std::unique(running.begin(), running.end()), running.end());
  return fmt::format("{:3.0f}%  {}, {}  {}", 100 * progress.fraction_done,
                     counted(progress.cases, "case"),
                     counted(static_cast<int64_t>(progress.findings), "finding"), join(running));
}

}  // namespace

FuzzRun::FuzzRun(const Arguments& arguments, const RunResults& state)
    : out(arguments.out),
      options(options_from(arguments, state)),
      catalog(arguments.timeout),
      targets(catalog.prepare(arguments.selection)),
      arguments_(arguments),
      seed_(arguments.seed.value_or(std::random_device()())) {
  if (targets.empty()) fail("there is no target to search");
  const auto shares_a_device = [](const Target& target) {
    return target.kind().traits().shares_a_device;
  };
  if (!arguments.jobs && std::ranges::any_of(targets, shares_a_device)) options.jobs = 1;
  options.run.seed = std::to_string(seed_);
  options.seed = combine(seed_, options.run.shard);
  if (options.corpus.empty()) return;
  std::filesystem::create_directories(options.corpus);
  for (SavedCase& saved : read_cases(options.corpus)) {
    if (cases_for_targets(saved, targets).empty()) continue;
    options.saved_cases.push_back(std::move(saved.c));
    options.required_cases.emplace_back();
  }
}

// Returns whether the name is a built-in operator or one of the user's own. The user's are known
// only through their kernels, so this also looks at the kernels that --only left out.
bool FuzzRun::is_operator(Name name) const {
  if (find_operator(name) != nullptr) return true;
  Selection all = arguments_.selection;
  return !std::exchange(all.only, {}).empty() &&
         std::ranges::any_of(catalog.prepare(all), [&](const Target& target) {
           return target.contract->op().name == name;
         });
}

std::string FuzzRun::add_regressions(const Path& file_or_folder) {
  std::vector<SavedCase> cases = read_cases(file_or_folder);
  if (cases.empty()) fail("{} holds no regression case", file_or_folder.string());
  int64_t added = 0;
  std::string skipped;
  for (SavedCase& saved : cases) {
    if (!saved.skip_reason.empty()) fail("{}: {}", saved.origin, saved.skip_reason);
    const std::vector<TargetCase> target_cases = cases_for_targets(saved, targets);
    if (target_cases.empty()) {
      if (!is_operator(saved.c.op)) fail("{}: {}", saved.origin, why_no_target(saved));
      skipped += fmt::format("SKIP {}: {}\n", printable(saved.origin), why_no_target(saved));
      continue;
    }
    if (std::ranges::all_of(target_cases,
                            [](const TargetCase& one) { return one.violation.has_value(); }))
      fail("{}: it is outside the signature of {}: {}", saved.origin, target_cases[0].target->name,
           *target_cases[0].violation);
    options.saved_cases.push_back(std::move(saved.c));
    options.required_cases.push_back(saved.origin);
    ++added;
  }
  return fmt::format("{}Replaying {} from {}\n", skipped, counted(added, "regression case"),
                     file_or_folder.string());
}

RunResults FuzzRun::search() {
  std::vector<std::string> limits;
  if (options.seconds) limits.push_back(fmt::format("{:g} s", *options.seconds));
  if (options.cases) limits.push_back(counted(*options.cases, "case") + " each");
  fmt::print("Fuzzing {} for {} with {}, seed {}\n",
             targets.size() == 1 ? targets[0].name : counted(std::ssize(targets), "target"),
             join(limits, " or "), counted(options.jobs, "job"), seed_);
  const auto is_large = [](const Target& target) { return target.contract->declared().large; };
  if (!options.tries_large && !std::ranges::all_of(targets, is_large))
    fmt::print("Offsets past 2^31 are not tried{}\n",
               std::ranges::any_of(targets, is_large)
                   ? " without --large, unless a signature says `with large`"
               : std::ranges::any_of(targets, &Target::takes_large_cases) ? " without --large"
                                                                          : "");
  fmt::print("\n");

  watch_for_interruption();
  ProgressLine line;
  Publisher publisher(catalog.config(), arguments_.output_options(), targets, out);
  const auto calling = [&](auto show) {
    return [&, show](const Finding& finding, const RunResults& results) {
      line.clear();
      (publisher.*show)(finding, results);
    };
  };
  const auto on_progress = [&](const Progress& progress) { line.show(progress_text(progress)); };
  RunResults results = run_campaign(catalog.config(), targets, options,
                                    {calling(&Publisher::show), calling(&Publisher::show_unshrunk),
                                     calling(&Publisher::withdraw), on_progress});
  line.clear();
  publisher.finish(results);
  if (!results.runs[0].is_finished) return results;
  in_parallel(targets.size(), options.jobs, [&](std::size_t index) {
    if (is_interrupted()) return;
    const std::string warning =
        targets[index].kind().warning_about(catalog.config(), targets[index]);
    if (!warning.empty()) fmt::print(stderr, "shapefuzz: warning: {}\n", warning);
  });
  return results;
}

int finish_run(const RunResults& results, const Path& out) {
  fmt::print("{}", summary_text(results));
  if (!results.findings.empty())
    fmt::print("Each finding has a report.md and a reproducer in {}\n",
               (out / "findings").string());
  if (const auto first = std::ranges::find(results.findings, false, &Finding::is_known);
      first != results.findings.end() && !first->scopes.empty())
    fmt::print("To accept a finding: {}\n",
               shell_text({"shapefuzz", "accept", first->id, "--from", out, "--to", "known"}));
  if (is_interrupted()) {
    fmt::print(stderr, "shapefuzz: interrupted\n");
    return results.has_something_new() ? exit_found : exit_not_done;
  }
  bool is_done = true;
  for (const TargetSummary& target : results.targets) {
    if (target.error.empty()) continue;
    fmt::print(stderr, "shapefuzz: {}: {}\n", target.name, target.error);
    is_done = false;
  }
  return !is_done ? exit_not_done : results.has_something_new() ? exit_found : exit_nothing_new;
}

int run_fuzz(const Arguments& arguments) {
  return finish_run(FuzzRun(arguments).search(), arguments.out);
}

}  // namespace shapefuzz
