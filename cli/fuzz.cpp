#include <charconv>
#include <random>

#include "cli/catalog.hpp"
#include "cli/fitting.hpp"
#include "cli/publish.hpp"
#include "core/findings_file.hpp"
#include "core/random.hpp"
#include "fuzzers/supervisor/campaign.hpp"
#include "fuzzers/supervisor/interruption.hpp"
#include "reports/progress_line.hpp"
#include "reports/text.hpp"

namespace shapefuzz {
namespace {

constexpr double default_seconds = 30;

std::uint64_t shard_index(const std::string& shard) {
  std::uint64_t index = 0;
  std::uint64_t count = 0;
  const char* end = shard.data() + shard.size();
  const char* slash = std::from_chars(shard.data(), end, index).ptr;
  if (slash == shard.data() || *slash != '/' || std::from_chars(slash + 1, end, count).ptr != end ||
      index >= count) {
    fail("--shard takes I/N, with I from 0 to N - 1, not '{}'", shard);
  }
  return index;
}

CampaignOptions options_from(const Arguments& arguments, std::uint64_t seed) {
  CampaignOptions options{.seconds = arguments.time,
                          .cases = arguments.cases,
                          .seed = combine(seed, shard_index(arguments.shard)),
                          .jobs = arguments.jobs.value_or(usable_cores()),
                          .corpus = arguments.corpus};
  if (!options.seconds && !options.cases) options.seconds = default_seconds;
  for (const std::string& file : arguments.known) {
    const RunResults earlier = read_findings_file(file);
    for (const std::vector<Finding>* list : {&earlier.findings, &earlier.not_checked}) {
      std::ranges::copy_if(*list, std::back_inserter(options.known), [&](const Finding& finding) {
        return std::ranges::count(options.known, finding.id, &Finding::id) == 0;
      });
    }
  }
  return options;
}

std::vector<Case> cases_in_corpus(const Path& corpus, const std::vector<Target>& targets) {
  std::filesystem::create_directories(corpus);
  std::vector<Case> cases;
  for (SavedCase& saved : read_cases(corpus)) {
    if (!fit(saved, targets).empty()) cases.push_back(std::move(saved.c));
  }
  return cases;
}

std::string progress_text(const Progress& progress) {
  std::vector<std::string> running = progress.running;
  running.erase(std::unique(running.begin(), running.end()), running.end());
  return fmt::format("{:3.0f}%  {}, {}  {}", 100 * progress.fraction_done,
                     counted(progress.cases, "case"),
                     counted(static_cast<int64_t>(progress.findings), "finding"), join(running));
}

int exit_status_of(const RunResults& results) {
  bool is_done = !is_interrupted();
  if (is_interrupted()) fmt::print(stderr, "shapefuzz: interrupted\n");
  for (const TargetSummary& target : results.targets) {
    if (target.error.empty() || is_interrupted()) continue;
    fmt::print(stderr, "shapefuzz: {}: {}\n", target.name, target.error);
    is_done = false;
  }
  const bool has_found = !std::ranges::all_of(results.findings, &Finding::is_known);
  if (has_found && is_interrupted()) return exit_found;
  return !is_done ? exit_not_done : has_found ? exit_found : exit_nothing_new;
}

}  // namespace

int run_fuzz(const Arguments& arguments) {
  const std::uint64_t seed = arguments.seed.value_or(std::random_device()());
  CampaignOptions options = options_from(arguments, seed);
  const Catalog catalog(arguments.timeout);
  const std::vector<Target> targets = catalog.prepare(arguments.selection);
  if (!options.corpus.empty()) options.saved_cases = cases_in_corpus(options.corpus, targets);
  std::filesystem::create_directories(arguments.out);

  std::vector<std::string> limits;
  if (options.seconds) limits.push_back(fmt::format("{:g} s", *options.seconds));
  if (options.cases) limits.push_back(counted(*options.cases, "case") + " each");
  fmt::print("Fuzzing {} for {} with {}, seed {}\n\n",
             targets.size() == 1 ? targets[0].name
                                 : counted(static_cast<int64_t>(targets.size()), "target"),
             join(limits, " or "), counted(options.jobs, "job"), seed);

  watch_for_interruption();
  ProgressLine line;
  const Publisher publisher(catalog.workshop(), arguments, targets);
  const auto on_finding = [&](const Finding& finding, const RunResults& results) {
    line.clear();
    publisher.show(finding, results);
  };
  const auto on_progress = [&](const Progress& progress) { line.show(progress_text(progress)); };
  RunResults results =
      run_campaign(catalog.workshop(), targets, options, {on_finding, on_progress});
  line.clear();

  publisher.finish(results);
  fmt::print("{}", summary_text(results));
  if (!results.findings.empty())
    fmt::print("Each finding has a report.md and a reproducer in {}\n",
               (Path(arguments.out) / "findings").string());
  return exit_status_of(results);
}

}  // namespace shapefuzz
