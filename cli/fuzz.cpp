#include "cli/fuzz.hpp"

#include <random>
#include <set>

#include "cli/coverage_warning.hpp"
#include "cli/fitting.hpp"
#include "cli/publish.hpp"
#include "core/findings_file.hpp"
#include "core/in_parallel.hpp"
#include "core/random.hpp"
#include "core/words.hpp"
#include "fuzzers/supervisor/interruption.hpp"
#include "reports/progress_line.hpp"
#include "reports/run_summary.hpp"
#include "reports/wording.hpp"

namespace shapefuzz {
namespace {

constexpr double default_seconds = 30;

RunRecord record_of(Shard shard) {
  std::random_device random;
  return {fmt::format("{:08x}{:08x}", random(), random()), shard.index, shard.count};
}

// The first file to name an id decides whether it is known or fixed.
std::vector<Finding> findings_in(const std::vector<std::string>& files) {
  std::vector<Finding> known;
  std::vector<Finding> fixed;
  std::set<std::string> ids;
  for (const std::string& file : files) {
    const RunResults earlier = read_findings_file(file);
    for (const auto& [name, list] : finding_lists) {
      for (const Finding& finding : earlier.*list) {
        if (ids.insert(finding.id).second) (finding.is_fixed ? fixed : known).push_back(finding);
      }
    }
  }
  std::ranges::move(fixed, std::back_inserter(known));
  return known;
}

CampaignOptions options_from(const Arguments& arguments) {
  return {.seconds = arguments.time || arguments.cases ? arguments.time : default_seconds,
          .cases = arguments.cases,
          .jobs = arguments.jobs.value_or(usable_cores()),
          .corpus = arguments.corpus,
          .known = findings_in(arguments.known),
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

FuzzRun::FuzzRun(const Arguments& arguments)
    : options(options_from(arguments)),
      catalog(arguments.timeout),
      targets(catalog.prepare(arguments.selection)),
      arguments_(arguments),
      seed_(arguments.seed.value_or(std::random_device()())) {
  if (targets.empty()) fail("there is no target to search");
  options.seed = combine(seed_, options.run.shard);
  std::filesystem::create_directories(arguments.out);
  if (options.corpus.empty()) return;
  std::filesystem::create_directories(options.corpus);
  add_cases(options.corpus);
}

std::size_t FuzzRun::add_cases(const Path& file_or_folder) {
  const std::size_t before = options.saved_cases.size();
  for (SavedCase& saved : read_cases(file_or_folder)) {
    if (!fit(saved, targets).empty()) options.saved_cases.push_back(std::move(saved.c));
  }
  return options.saved_cases.size() - before;
}

RunResults FuzzRun::search() {
  std::vector<std::string> limits;
  if (options.seconds) limits.push_back(fmt::format("{:g} s", *options.seconds));
  if (options.cases) limits.push_back(counted(*options.cases, "case") + " each");
  fmt::print("Fuzzing {} for {} with {}, seed {}\n\n",
             targets.size() == 1 ? targets[0].name : counted(std::ssize(targets), "target"),
             join(limits, " or "), counted(options.jobs, "job"), seed_);

  watch_for_interruption();
  ProgressLine line;
  const Publisher publisher(catalog.workshop(), arguments_, targets);
  const auto on_finding = [&](const Finding& finding, const RunResults& results) {
    line.clear();
    publisher.show(finding, results);
  };
  const auto on_progress = [&](const Progress& progress) { line.show(progress_text(progress)); };
  RunResults results =
      run_campaign(catalog.workshop(), targets, options, {on_finding, on_progress});
  line.clear();
  publisher.finish(results);
  warn_of_missing_coverage(catalog.workshop(), targets, options.jobs);
  return results;
}

int conclude(const RunResults& results, const Path& out) {
  fmt::print("{}", summary_text(results));
  if (!results.findings.empty())
    fmt::print("Each finding has a report.md and a reproducer in {}\n",
               (out / "findings").string());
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
  return conclude(FuzzRun(arguments).search(), arguments.out);
}

}  // namespace shapefuzz
