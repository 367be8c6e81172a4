#include "fuzzers/campaign/large_search.hpp"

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

// Whether the case's right outputs repeat when its inputs do, as they must for it to be stretched.
// That holds along a batch of rows, and not along a sum or a position.
bool has_repeating_outputs(RemoteRunner& runner, const Case& c) {
  constexpr int64_t max_times = 150;
  constexpr int64_t usual_work = 2'000'000;
  const Contract& contract = *runner.target().contract;
  const int64_t times = std::clamp<int64_t>(usual_work / work_of(contract, c), 2, max_times);
  Case longer = repeated(contract, c, times);
  if (longer.input_elements() == c.input_elements() || find_violation(contract, longer))
    return false;
  const std::optional<ExpectedBehavior> once = runner.expect(without_enlargement(c));
  const std::optional<ExpectedBehavior> often = runner.expect(longer);
  const auto repeats = [](const Tensor& period, const Tensor& whole) {
    return repeated(period, whole.shape) == whole;
  };
  return once && often && !once->values.empty() &&
         std::ranges::equal(once->values, often->values, repeats) &&
         std::ranges::equal(once->tolerances, often->tolerances, repeats);
}

std::vector<Case> cases_to_stretch(RemoteRunner& runner, Random& random) {
  const Contract& contract = *runner.target().contract;
  const bool has_device = contract.capabilities().has_device;
  std::vector<Case> cases;
  for (Case& c : stretched_cases(contract, random)) {
    if (cases.size() == (has_device ? stretched_cases_on_a_device : stretched_cases_on_the_host))
      break;
    const int64_t elements = elements_per_unit(contract, c) * *c.symbols.find(stretched_symbol(c));
    if ((has_device || work_of(contract, c) <= max_work_per_element * elements) &&
        has_repeating_outputs(runner, c))
      cases.push_back(std::move(c));
  }
  return cases;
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
      bool has_failed = false;
      for (Case& c : std::exchange(cases, {})) {
        std::optional<Case> large = at_size(c, int64_t{1} << bits);
        if (!large || find_violation(*runner_.target().contract, *large)) continue;
        const Verdict verdict = runner_.run_case(*large, {.skips_forked_run = true});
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

}  // namespace shapefuzz
