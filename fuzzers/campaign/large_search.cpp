#include "fuzzers/campaign/large_search.hpp"

#include <set>

#include "fuzzers/generate/generate.hpp"
#include "fuzzers/generate/large_cases.hpp"
#include "oracles/contract/admission.hpp"

namespace shapefuzz {
namespace {

// A simulator runs only some blocks of a stretched case, but a host kernel takes seconds over one.
constexpr std::size_t stretched_cases_on_a_device = 4;
constexpr std::size_t stretched_cases_on_the_host = 2;
// On the host, a case may take this much work for each element of its largest tensor.
constexpr int64_t max_work_per_element = 8;
// On a device, the oracle is what limits a case. This much work takes it up to a second.
constexpr int64_t max_work_of_a_period = 8'000'000;
// A host kernel takes a few seconds over this much work.
constexpr double max_typical_work_on_the_host = 1e9;
// A typical size with less work than this is left to the search, which checks every element.
constexpr double min_typical_work = 1e7;
constexpr int max_typical_cases = 4;

// Returns the largest tensor's place among the inputs and then the outputs.
std::size_t largest_tensor_of(const Contract& contract, const Case& c) {
  LargeCall call = *large_call_of(contract, c);
  call.inputs.insert(call.inputs.end(), call.outputs.begin(), call.outputs.end());
  return std::ranges::max_element(call.inputs, {}, &LargeTensor::extent) - call.inputs.begin();
}

// Moves the first case of each stretched symbol to the front, since each has offsets of its own.
std::vector<Case> each_symbol_first(std::vector<Case> cases) {
  std::set<std::string> seen;
  std::vector<Case> first, others;
  for (Case& c : cases)
    (seen.insert(stretched_symbol(c).str()).second ? first : others).push_back(std::move(c));
  std::ranges::move(others, std::back_inserter(first));
  return first;
}

// Takes a few cases whose outputs can all be judged. Each tensor that none of those makes the
// largest then gets a case of its own, even if that can show only a crash. On a device, so does
// each symbol for which some outputs can be judged, as a backward pass has when it sums over a
// batch.
std::vector<Case> cases_to_stretch(RemoteRunner& runner, Random& random) {
  const Contract& contract = *runner.target().contract;
  const bool has_device = contract.capabilities().has_device;
  const std::size_t wanted = has_device ? stretched_cases_on_a_device : stretched_cases_on_the_host;
  std::vector<Case> cases, partly_judged, unjudged;
  for (Case& c : each_symbol_first(stretched_cases(contract, random))) {
    const int64_t elements = elements_per_unit(contract, c) * stretched_period(c);
    if (work_of(contract, c) >
        (has_device ? max_work_of_a_period : max_work_per_element * elements))
      continue;
    const std::vector<RepeatingPart> parts =
        runner.expect(c).value_or(ExpectedBehavior()).repeating;
    if (parts.empty()) continue;
    (std::ranges::all_of(parts, &RepeatingPart::end) && cases.size() < wanted ? cases
     : std::ranges::any_of(parts, &RepeatingPart::end)                        ? partly_judged
                                                                              : unjudged)
        .push_back(std::move(c));
  }
  std::set<std::size_t> largest;
  std::set<std::string> symbols;
  const auto adds_something = [&](const Case& c, bool counts_symbol) {
    const bool is_new_symbol = symbols.insert(stretched_symbol(c).str()).second;
    return largest.insert(largest_tensor_of(contract, c)).second ||
           (is_new_symbol && counts_symbol);
  };
  for (const Case& c : cases) adds_something(c, true);
  for (std::vector<Case>* others : {&partly_judged, &unjudged}) {
    for (Case& c : *others) {
      if (cases.size() < 2 * wanted && adds_something(c, has_device && others == &partly_judged))
        cases.push_back(std::move(c));
    }
  }
  return cases;
}

// Runs a large case. If it fails, it is made as small as its first wrong element allows, which
// saves the shrinker many slow attempts.
Verdict run_and_shorten(RemoteRunner& runner, Case& c) {
  Verdict verdict = runner.run_case(c, {.skips_forked_run = true});
  if (verdict.first_failing_size == 0) return verdict;
  const Contract& contract = *runner.target().contract;
  Case shorter = with_variant(c, large_size_variant,
                              stretched_size_from(contract, c, verdict.first_failing_size));
  if (shorter.variant(large_size_variant) >= c.variant(large_size_variant) ||
      find_violation(contract, shorter))
    return verdict;
  Verdict of_shorter = runner.run_case(shorter, {.skips_forked_run = true});
  if (!of_shorter.has_failed() || of_shorter.failure.kind != verdict.failure.kind) return verdict;
  c = std::move(shorter);
  return of_shorter;
}

class LargeSearch {
 public:
  LargeSearch(RemoteRunner& runner, const OnLargeCase& on_case)
      : runner_(runner), on_case_(on_case) {}

  // Runs the cases at each size in turn. One that fails, or checks nothing, is not tried at the
  // next size. The others still are, since the failure may be an accepted one. `what` describes a
  // size, given its bits.
  void run(std::vector<Case> cases, const char* what, const char* why_no_case,
           const std::function<std::optional<Case>(const Case&, int64_t)>& at_size) {
    for (const int bits : overflow_bits) {
      std::string why = why_no_case;
      bool has_failed = false, is_first = true;
      for (Case& c : std::exchange(cases, {})) {
        std::optional<Case> large = at_size(c, int64_t{1} << bits);
        if (!large || find_violation(*runner_.target().contract, *large)) continue;
        const Verdict verdict = run_and_shorten(runner_, *large);
        // The first case is the one that could have shown most.
        if (std::exchange(is_first, false))
          why = verdict.note.empty() ? "no element gave evidence" : verdict.note;
        const bool has_checked = on_case_(std::move(*large), verdict);
        results_.has_checked_any |= has_checked;
        has_failed |= verdict.has_failed();
        if (has_checked && !verdict.has_failed()) cases.push_back(std::move(c));
      }
      if (!cases.empty()) continue;
      if (has_failed) return;
      results_.unreached.push_back(
          fmt::format("{} ({})", fmt::format(fmt::runtime(what), bits), why));
      return;
    }
  }

  const LargeResults& results() const { return results_; }

 private:
  RemoteRunner& runner_;
  const OnLargeCase& on_case_;
  LargeResults results_;
};

}  // namespace

LargeResults search_large_cases(RemoteRunner& runner, std::uint64_t seed,
                                const OnLargeCase& on_case) {
  const Contract& contract = *runner.target().contract;
  Random random(seed);
  LargeSearch search(runner, on_case);
  if (const std::vector<Case> strided = cases_to_spread(contract, random); !strided.empty()) {
    search.run(strided, "strides reach 2^{}", "its rows are too few or too wide",
               [](const Case& c, int64_t offset) {
                 return with_variant(c, largest_offset_variant, offset);
               });
  }
  search.run(cases_to_stretch(runner, random), "a tensor has 2^{} elements",
             "no dim can grow that far by repeating", [&](const Case& c, int64_t elements) {
               return stretched_past(contract, c, elements);
             });
  return search.results();
}

void search_typical_sizes(RemoteRunner& runner, std::uint64_t seed,
                          const std::function<bool(std::size_t)>& is_checked,
                          const OnLargeCase& on_case) {
  const Contract& contract = *runner.target().contract;
  const std::vector<TypicalSize> sizes = typical_sizes_of(contract.signature(), contract.symbols());
  Random random(seed);
  // The last sizes are combinations of the most, and so check the single values too.
  int cases_left = max_typical_cases;
  for (std::size_t index = sizes.size(); index-- > 0 && cases_left > 0;) {
    if (is_checked(index)) continue;
    for (Case& c : cases_stretched_to(contract, sizes[index], random)) {
      const double work = static_cast<double>(work_of(contract, c)) *
                          static_cast<double>(c.variant(large_size_variant)) /
                          static_cast<double>(stretched_period(c));
      if (work < min_typical_work ||
          (!contract.capabilities().has_device && work > max_typical_work_on_the_host) ||
          cases_left-- <= 0)
        continue;
      Verdict verdict = run_and_shorten(runner, c);
      if (verdict.has_failed()) cases_left = 0;
      if (on_case(std::move(c), std::move(verdict))) break;
    }
  }
}

}  // namespace shapefuzz
