#include "fuzzers/worker/comparisons.hpp"

#include <atomic>
#include <bit>
#include <type_traits>

#include "support/base/random.hpp"

namespace shapefuzz {
namespace {

// A site that stays unequal after this many guesses is comparing something other than a dim.
constexpr int max_guesses = 6;
constexpr std::size_t max_constants = 256;
constexpr std::size_t max_proposals = 2000;
constexpr int64_t largest_proposed_volume = int64_t{1} << 19;
// One side of a comparison counts as a constant once the site's steadiness reaches the first of
// these. A run in which both sides change resets it to the second, so that it then takes longer.
constexpr int min_steadiness = 3;
constexpr int steadiness_after_change = -8;

// One comparison in the kernel's code, or one limit of one launch.
struct Site {
  std::uint64_t key = 0;
  std::uint64_t last_run = 0;
  int guesses = 0;
  // In a comparison of two variables, one may turn out never to change, and is then treated as a
  // constant. `steadiness` grows with each run in which exactly one side changed.
  int64_t last_left = 0;
  int64_t last_right = 0;
  int steadiness = 0;
  bool is_launch_limit = false;
};

struct Observation {
  Site* site;
  int64_t constant;
  int64_t variable;
};

// These are global because the compiler's hooks take no context argument. A kernel's threads may
// race on them, which at worst loses a hint.
std::array<Site, 8192> sites;
std::array<Observation, 512> observations;
std::atomic<std::size_t> observation_count = 0;
std::uint64_t current_run = 1;
bool is_recording = false;
bool has_met_a_hook = false;

// Returns the site at this address, or null if it has been seen already in this run, since a loop's
// later iterations add nothing.
Site* first_visit(const void* address, std::uint64_t detail = 0) {
  // Addresses are taken relative to the first one seen, so that hash collisions do not depend on
  // where the code was loaded.
  static const std::uintptr_t origin = reinterpret_cast<std::uintptr_t>(address) - 1;
  const std::uint64_t key = reinterpret_cast<std::uintptr_t>(address) - origin + (detail << 40);
  // This is Fibonacci hashing. The top 13 bits select one of the 8192 sites.
  Site& site = sites[key * 0x9e3779b97f4a7c15 >> 51];
  if (site.key != key) site = {.key = key};
  return std::exchange(site.last_run, current_run) == current_run ? nullptr : &site;
}

void observe(Site* site, int64_t constant, int64_t variable) {
  if (site == nullptr) return;
  const std::size_t index = observation_count.fetch_add(1, std::memory_order_relaxed);
  if (index < observations.size()) observations[index] = {site, constant, variable};
}

void observe_variables(Site* site, int64_t left, int64_t right) {
  if (site == nullptr) return;
  const bool left_stayed = std::exchange(site->last_left, left) == left;
  const bool right_stayed = std::exchange(site->last_right, right) == right;
  if (left_stayed && right_stayed) return;
  site->steadiness = left_stayed || right_stayed ? site->steadiness + 1 : steadiness_after_change;
  if (site->steadiness >= min_steadiness)
    observe(site, left_stayed ? left : right, left_stayed ? right : left);
}

template <class T>
int64_t widened(T value) {
  return static_cast<std::make_signed_t<T>>(value);  // NOLINT(bugprone-signed-char-misuse)
}

template <class T>
void add_once(std::vector<T>& list, const T& item) {
  if (list.size() < max_constants && std::ranges::find(list, item) == list.end())
    list.push_back(item);
}

// Returns the choices with one dim changed. Other dims become 1 if the case would be too large.
Buffer<int64_t> with_dim(const Recording& choices, std::size_t index, int64_t dim) {
  Buffer<int64_t> values = values_of(choices);
  values[index] = dim;
  int64_t volume = dim;
  for (std::size_t other = 0; other < choices.size(); ++other) {
    if (other == index || choices[other].kind != Request::Kind::dim) continue;
    if (volume * values[other] > largest_proposed_volume) values[other] = 1;
    volume *= std::max<int64_t>(values[other], 1);
  }
  return values;
}

}  // namespace

// Most of a launch's sizes never change, and guessing at those would run large cases for nothing.
// So a size is recorded only once it has been seen to change.
void observe_limit(const LaunchLimit& limit) {
  Site* site = is_recording ? first_visit(limit.kernel, limit.number + 1) : nullptr;
  if (site == nullptr) return;
  site->is_launch_limit = true;
  const int64_t last = std::exchange(site->last_left, limit.size);
  if (last != 0 && last != limit.size) observe(site, limit.max, limit.size);
}

bool wants_comparisons() {
  has_met_a_hook = true;
  return is_recording;
}

void observe_comparison(const guest::Comparison& comparison) {
  Site* site = first_visit(std::bit_cast<const void*>(comparison.site), comparison.label);
  (comparison.is_left_constant ? observe : observe_variables)(site, comparison.left,
                                                              comparison.right);
}

bool are_comparisons_reported() { return has_met_a_hook; }

void ComparisonLog::record() { is_recording = true; }

void ComparisonLog::collect(const Recording& choices) {
  is_recording = false;
  const std::size_t count = std::min(observation_count.exchange(0), observations.size());
  ++current_run;
  for (const auto& [site, constant, variable] : std::span(observations).first(count)) {
    const auto is_dim_sized = [](int64_t value) {
      return value >= -max_volume && value <= max_volume;
    };
    if (!is_dim_sized(constant) || !is_dim_sized(variable)) continue;
    if (constant > 4) add_once(constants_, constant);

    const bool may_guess = constant != variable && site->guesses < max_guesses;
    bool has_guessed = false;
    int dim_index = 0;
    for (std::size_t index = 0; index < choices.size(); ++index) {
      if (choices[index].kind != Request::Kind::dim) continue;
      const int64_t dim = choices[index].value;
      // Smaller dims equal loop counters and flags by chance.
      if (dim == variable && dim > 2 && constant > 2) add_once(matches_, {dim_index, constant});
      ++dim_index;
      if (site->is_launch_limit) aim_past_limit(choices, index, site->key, constant, variable);
      if (!may_guess || dim <= 1) continue;
      has_guessed = true;
      // The variable may be the dim plus something, the dim times something, or a count of tiles.
      for (const int64_t side : {0, 1, -1})
        propose(choices, index, dim + constant - variable + side, dim == variable);
      if (variable > dim && variable % dim == 0) {
        propose(choices, index, constant / (variable / dim), constant % (variable / dim) == 0);
        propose(choices, index, constant / (variable / dim) + 1, false);
      }
      if (variable > 0 && variable < dim && constant > 4) {
        for (const int64_t tile : {dim / variable, (dim + variable - 1) / variable})
          propose(choices, index, tile * (constant + 1), false);
      }
    }
    site->guesses += has_guessed ? 1 : 0;
  }
}

// Proposes a dim that should take a launch past its limit. A launch's size is usually a dim divided
// by a tile size, rounded up. Overshooting does no harm, so this assumes the largest tile that
// could have given the observed size.
void ComparisonLog::aim_past_limit(const Recording& choices, std::size_t index, std::uint64_t site,
                                   int64_t limit, int64_t size) {
  const int64_t dim = choices[index].value;
  if (dim <= 1 || size <= 1 || size > limit) return;
  const int64_t past = std::max(
      {(limit + 1) * (dim - 1) / (size - 1), (limit + 1) * dim / size + 1, dim + limit + 1 - size});
  if (past <= largest_proposed_volume && proposed_.insert(combine(site, index)).second)
    past_limits_.push_back(with_dim(choices, index, past));
}

void ComparisonLog::propose(const Recording& choices, std::size_t index, int64_t dim,
                            bool is_likely) {
  // The search draws small dims often enough without help.
  constexpr int64_t max_small_dim = 8;
  if (dim <= max_small_dim || dim > max_volume || proposals_.size() > max_proposals) return;
  Buffer<int64_t> values = with_dim(choices, index, dim);
  int64_t volume = dim;
  std::uint64_t hash = combine(index, dim);
  for (std::size_t other = 0; other < choices.size(); ++other) {
    if (other == index || choices[other].kind != Request::Kind::dim) continue;
    volume *= std::max<int64_t>(values[other], 1);
    if (is_likely) hash = combine(hash, values[other]);
  }
  if (!proposed_.insert(hash).second) return;
  // Proposals that are both likely and cheap are tried first.
  if (is_likely && volume < largest_proposed_volume / 8) {
    proposals_.push_front(std::move(values));
  } else {
    proposals_.push_back(std::move(values));
  }
}

}  // namespace shapefuzz

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses)
#define SHAPEFUZZ_COMPARISON_HOOKS(size, Unsigned)                                              \
  extern "C" void __wrap___sanitizer_cov_trace_const_cmp##size(Unsigned constant,               \
                                                               Unsigned value) {                \
    using namespace shapefuzz;                                                                  \
    if (!wants_comparisons()) return;                                                           \
    observe(first_visit(__builtin_return_address(0)), widened(constant), widened(value));       \
  }                                                                                             \
  extern "C" void __wrap___sanitizer_cov_trace_cmp##size(Unsigned left, Unsigned right) {       \
    using namespace shapefuzz;                                                                  \
    if (!wants_comparisons()) return;                                                           \
    observe_variables(first_visit(__builtin_return_address(0)), widened(left), widened(right)); \
  }

SHAPEFUZZ_COMPARISON_HOOKS(1, std::uint8_t)
SHAPEFUZZ_COMPARISON_HOOKS(2, std::uint16_t)
SHAPEFUZZ_COMPARISON_HOOKS(4, std::uint32_t)
SHAPEFUZZ_COMPARISON_HOOKS(8, std::uint64_t)

// `cases` holds the number of case labels, the width of the value in bits, and then the labels.
extern "C" void __wrap___sanitizer_cov_trace_switch(std::uint64_t value,
                                                    const std::uint64_t* cases) {
  using namespace shapefuzz;
  if (!wants_comparisons()) return;
  for (std::uint64_t index = 0; index < cases[0]; ++index) {
    Site* site = first_visit(__builtin_return_address(0), index + 1);
    if (site == nullptr) return;
    observe(site, widened(cases[2 + index]), widened(value));
  }
}
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)
