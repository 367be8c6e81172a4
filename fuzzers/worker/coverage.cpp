#include "fuzzers/worker/coverage.hpp"

#include "support/base/random.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" void __sanitizer_cov_8bit_counters_init(std::uint8_t* first, std::uint8_t* last);
extern "C" void __sanitizer_cov_pcs_init(const std::uintptr_t* first, const std::uintptr_t* last);
// NOLINTEND(bugprone-reserved-identifier)

namespace shapefuzz {
namespace {

// These are for code that has no counters of its own.
[[gnu::section("__libfuzzer_extra_counters"), gnu::aligned(64),
  gnu::used]] std::array<std::uint8_t, 1024> spare_counters;

// A module has one range of counters, and one more for each kernel that is compiled later.
std::vector<std::span<std::uint8_t>> module_counters;

// Returns the bit for a hit count. The ranges are libFuzzer's: 1, 2, 3, 4 to 7, 8 to 15, 16 to 31,
// 32 to 127, and more.
std::uint8_t range_of_count(std::uint8_t count) {
  const int width = std::bit_width(count);
  return 1 << (count <= 3 ? count - 1 : count < 64 ? width : width - 1);
}

void count_kind_of(const Case& c, const Verdict& verdict) {
  std::uint64_t kind =
      combine(combine(static_cast<int>(verdict.outcome), static_cast<int>(verdict.case_class)),
              static_cast<int>(c.input(0).dtype));
  spare_counters[kind % spare_counters.size()] = 1;
  for (const std::optional<Tensor>& input : c.inputs) {
    kind = combine(kind,
                   input ? int64_t{4} * input->rank() + std::min<int64_t>(input->size(), 2) : -1);
  }
  spare_counters[kind % spare_counters.size()] = 1;
}

template <class Visit>
void for_each_range(const Visit& visit) {
  if (module_counters.empty()) return visit(spare_counters);
  std::ranges::for_each(module_counters, visit);
}

// `base` is the number of the first edge.
void note_range(std::span<const std::uint8_t> all, std::size_t base, Coverage& coverage) {
  for (std::size_t first = 0; first < all.size(); first += 32) {
    // In a module with many kernels most counters are 0, so they are skipped 32 at a time.
    std::array<std::uint64_t, 4> words = {1};
    if (first + sizeof words <= all.size())
      __builtin_memcpy_inline(words.data(), &all[first], sizeof words);
    if ((words[0] | words[1] | words[2] | words[3]) == 0) continue;
    for (std::size_t edge = first; edge < std::min(first + sizeof words, all.size()); ++edge) {
      if (all[edge] == 0) continue;
      const std::uint8_t range = range_of_count(all[edge]);
      if ((coverage.counts[(base + edge) % coverage.counts.size()] & range) == 0)
        coverage.add(base + edge, range);
    }
  }
}

}  // namespace

void note_coverage(const Case& c, const Verdict& verdict, Coverage& coverage) {
  if (module_counters.empty()) count_kind_of(c, verdict);
  std::size_t base = 0;
  for_each_range([&](std::span<std::uint8_t> range) {
    note_range(range, base, coverage);
    base += range.size();
  });
}

void add_counters(std::span<std::uint8_t> counters) {
  module_counters.push_back(counters);
  __sanitizer_cov_8bit_counters_init(counters.data(), counters.data() + counters.size());
  // libFuzzer insists on a table of addresses that is as long, with two words for each counter.
  [[clang::no_destroy]] static const std::vector<std::uintptr_t> addresses(2 * counters.size());
  __sanitizer_cov_pcs_init(addresses.data(), addresses.data() + addresses.size());
}

void clear_counters() {
  for_each_range([](std::span<std::uint8_t> range) { std::ranges::fill(range, 0); });
}

Buffer<std::uint8_t> saved_counters() {
  Buffer<std::uint8_t> saved;
  for_each_range([&](std::span<std::uint8_t> range) {
    saved.insert(saved.end(), range.begin(), range.end());
  });
  return saved;
}

void restore_counters(std::span<const std::uint8_t> saved) {
  for_each_range([&](std::span<std::uint8_t> range) {
    std::ranges::copy(saved.first(range.size()), range.begin());
    saved = saved.subspan(range.size());
  });
}

}  // namespace shapefuzz

// A module's traced copy is not linked to call this.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" void __wrap___sanitizer_cov_8bit_counters_init(std::uint8_t* first, std::uint8_t* last) {
  shapefuzz::module_counters.emplace_back(first, last);
  __sanitizer_cov_8bit_counters_init(first, last);
}

// GCC has no counters, and calls this on each edge. Only an address's place in its page is the same
// in every run.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" void __wrap___sanitizer_cov_trace_pc() {
  constexpr std::uintptr_t page_bytes = 4096;
  const auto address = reinterpret_cast<std::uintptr_t>(__builtin_return_address(0));
  ++shapefuzz::spare_counters[address % page_bytes * shapefuzz::spare_counters.size() / page_bytes];
}

// It also traces the comparisons of floats, which say nothing of dims.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" void __sanitizer_cov_trace_cmpf(float /*a*/, float /*b*/) {}
extern "C" void __sanitizer_cov_trace_cmpd(double /*a*/, double /*b*/) {}
// NOLINTEND(bugprone-reserved-identifier)
