#include "fuzzers/drivers/libfuzzer/assertion.hpp"

#include "core/formats/case_file.hpp"
#include "fuzzers/execution/in_process.hpp"
#include "fuzzers/matching/matching.hpp"
#include "fuzzers/shrink/shrinker.hpp"
#include "support/base/random.hpp"
#include "support/os/clocks.hpp"

namespace shapefuzz {
namespace {

// OSS-Fuzz allows 25 seconds for each input.
constexpr double max_seconds_to_shrink = 10;

// Spells a hash in letters, because ClusterFuzz strips digits as addresses and line numbers.
std::string in_letters(std::uint64_t hash) {
  std::string letters;
  for (; letters.size() < 10; hash /= 26) letters += static_cast<char>('a' + hash % 26);
  return letters;
}

}  // namespace

void abort_with(const std::string& kernel, const Case& c, const Recording& choices,
                Failure failure) {
  const Stopwatch stopwatch;
  const auto still_fails = [&](const Case& candidate) {
    return update_if_same_failure(failure, run_case_here(kernel, candidate, Checks::all));
  };
  const Case smallest =
      shrink(contract_of(kernel), c, choices,
             {still_fails, [&] { return stopwatch.seconds() > max_seconds_to_shrink; }});

  // All of these failures have the same stack, so ClusterFuzz would group them as one. It does
  // separate assertions with different hashes. The hash is of the smallest case's shapes, since one
  // fault usually shrinks to the same shapes.
  std::string cause = kernel + name_of(failure.kind);
  for (const std::optional<Tensor>& input : smallest.inputs) cause += input ? to_text(*input) : "-";
  fmt::print(
      stderr,
      "ASSERT FAILED: FuzzerHash={} {} in {}\n{}\nThe smallest case, for 'shapefuzz replay':\n{}",
      in_letters(stable_hash(cause)), name_of(failure.kind), kernel, failure.message,
      case_text(smallest));
  std::abort();
}

}  // namespace shapefuzz
