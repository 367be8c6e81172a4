#include "fuzzers/execution/stretched_outputs.hpp"

#include <numeric>

#include "fuzzers/matching/matching.hpp"
#include "oracles/framework/compare.hpp"
#include "oracles/framework/difference_text.hpp"

namespace shapefuzz {
namespace {

// Whether the elements of `whole` from `first` up to `end` are those of `period` again and again.
bool repeats_in(const Tensor& period, const Tensor& whole, int64_t first, int64_t end) {
  for (int64_t start = first; start < end; start += period.size()) {
    const int64_t bytes = std::min(period.size(), end - start) * size_of(period.dtype);
    if (std::memcmp(period.element(0), whole.element(start), bytes) != 0) return false;
  }
  return true;
}

// Judges the outputs a period at a time. An element that is not to be judged reads as right.
class PeriodJudge {
 public:
  PeriodJudge(const GuardedCall& call, const Expected& expected,
              std::span<const RepeatingPart> parts)
      : call_(call), expected_(expected), parts_(parts), judged_(parts.size()) {
    for (std::size_t index = 0; index < parts.size(); ++index)
      right_.push_back(expected.outputs[index].rounded());
  }

  // The counts leave out the elements that were not judged, and are then lower bounds.
  Differences judge(int64_t period) {
    values_ = right_;
    for (std::size_t index = 0; index < parts_.size(); ++index)
      judged_[index] = read(index, period);
    const int64_t judged = std::reduce(judged_.begin(), judged_.end());
    if (judged == 0) return {};
    Differences differences = compare(expected_, values_);
    const int64_t unjudged = differences.decided + differences.undecided - judged;
    differences.decided = std::max<int64_t>(differences.decided - unjudged, 0);
    // Which elements give evidence is not known, so the judged ones are taken to have their share.
    differences.evidence = differences.evidence * judged / (judged + unjudged);
    return differences;
  }

  // These are about the period that was judged last.
  bool has_judged(std::size_t index) const { return judged_[index] > 0; }
  int64_t position_of(int64_t period, const Differences& differences) const {
    return start_of(differences.output, period) + differences.first_wrong;
  }
  Failure describe(int64_t period, const Differences& differences) const {
    const Tensor& values = values_[differences.output];
    const std::string element = describe_element(
        call_.contract().output_name(differences.output),
        call_.large()->outputs[differences.output].outline.shape, position_of(period, differences));
    const std::span bytes(values.element(differences.first_wrong), size_of(values.dtype));
    if (find_other_than(bytes, nan_poison) == nullptr)
      return {.kind = FailureKind::unwritten, .message = element + " was never written"};
    return {.kind = FailureKind::wrong_value,
            .message = fmt::format(
                "{} is {}, expected {}", element, values.element_text(differences.first_wrong),
                expected_text(expected_.outputs[differences.output], differences.first_wrong))};
  }

 private:
  int64_t start_of(std::size_t index, int64_t period) const {
    return parts_[index].first + period * right_[index].size();
  }

  int64_t read(std::size_t index, int64_t period) {
    const int64_t start = start_of(index, period);
    const int64_t count = std::min(right_[index].size(), parts_[index].end - start);
    if (count <= 0) return 0;
    const PlacedTensor& placed = call_.placed_output(index);
    const int size = size_of(right_[index].dtype);
    const SparseRun& run = *call_.sparse_run();
    if (!call_.large()->outputs[index].outline.is_dense() || is_packed(right_[index].dtype)) {
      // Such an output has the case's own shape.
      return run.is_known(placed.memory().data(), placed.memory().size())
                 ? (values_[index] = placed.read()).size()
                 : 0;
    }
    const std::byte* first = &placed.memory()[start * size];
    const bool is_all_known = run.is_known(first, count * size);
    int64_t judged = 0;
    for (int64_t at = 0; at < count; ++at) {
      if (!is_all_known && !run.is_known(first + at * size, size)) continue;
      Tensor::copy_bytes(values_[index].element(at), first + at * size, size);
      ++judged;
    }
    return judged;
  }

  const GuardedCall& call_;
  const Expected& expected_;
  std::span<const RepeatingPart> parts_;
  std::vector<Tensor> right_;
  std::vector<Tensor> values_;
  std::vector<int64_t> judged_;
};

// Returns the first wrong period, on the guess that all after it are wrong too.
int64_t first_wrong_between(PeriodJudge& judge, int64_t right, int64_t wrong) {
  while (right + 1 < wrong) {
    const int64_t middle = std::midpoint(right, wrong);
    (judge.judge(middle).wrong > 0 ? wrong : right) = middle;
  }
  return wrong;
}

}  // namespace

std::vector<RepeatingPart> find_repeating_parts(const LargeCall& call, const ExpectedBehavior& own,
                                                const ExpectedBehavior& longer) {
  std::vector<RepeatingPart> parts(call.outputs.size());
  for (std::size_t index = 0; index < std::min(parts.size(), longer.values.size()); ++index) {
    const int64_t period = own.values[index].size();
    if (period == 0) continue;
    const auto repeats = [&](int64_t first, int64_t end) {
      return repeats_in(own.values[index], longer.values[index], first, end) &&
             repeats_in(own.tolerances[index], longer.tolerances[index], first, end);
    };
    const auto last_repeat_of = [&](int64_t size) {
      return RepeatingPart{size / period * period - period, size / period * period};
    };
    const int64_t size = call.outputs[index].outline.size();
    if (repeats(0, longer.values[index].size())) {
      parts[index] = {0, size};
    } else if (const auto [first, end] = last_repeat_of(longer.values[index].size());
               call.has_moved_indices && repeats(first, end)) {
      parts[index] = last_repeat_of(size);
    }
  }
  return parts;
}

Verdict judge_stretched_outputs(const GuardedCall& call, const Expected& expected,
                                std::span<const RepeatingPart> parts) {
  const Case& c = call.current_case();
  const int64_t size = c.variant(large_size_variant), period_size = stretched_period(c);
  const int64_t periods = (size + period_size - 1) / period_size;
  const int64_t far_end = periods - call.kept_periods();
  PeriodJudge judge(call, expected, parts);

  Verdict verdict;
  std::optional<int64_t> first_wrong;
  Failure totals;
  std::vector<bool> lacks_evidence(parts.size());
  for (std::size_t index = 0; index < parts.size(); ++index)
    lacks_evidence[index] = parts[index].end > 0;
  for (int64_t period = 0; period < periods; ++period) {
    if (period == call.kept_periods()) period = std::max(period, far_end);
    const Differences differences = judge.judge(period);
    if (differences.wrong > 0 && !first_wrong) first_wrong = period;
    totals.error = std::max(totals.error, differences.error);
    totals.wrong_elements += differences.wrong;
    verdict.decided += differences.decided;
    for (std::size_t index = 0; index < parts.size(); ++index) {
      // Only the last repeats lie past the overflow.
      const int64_t own_size = expected.outputs[index].exact.size();
      if (!judge.has_judged(index) ||
          parts[index].first + (period + 2) * own_size <= parts[index].end)
        continue;
      lacks_evidence[index] = false;
      verdict.evidence += differences.evidence;
    }
  }
  if (first_wrong) {
    // A host kernel's rows share their memory between the two ends.
    if (*first_wrong >= far_end && call.device() != nullptr)
      first_wrong = first_wrong_between(judge, call.kept_periods() - 1, *first_wrong);
    const Differences differences = judge.judge(*first_wrong);
    Verdict failed{Outcome::failed, judge.describe(*first_wrong, differences)};
    // However near the values that it meets, a wrong offset is no rounding error.
    failed.failure.error = std::max(totals.error, min_severe_error);
    failed.failure.wrong_elements = totals.wrong_elements;
    const int64_t row =
        std::max<int64_t>(call.large()->outputs[differences.output].outline.size() / size, 1);
    failed.first_failing_size = judge.position_of(*first_wrong, differences) / row + 1;
    return failed;
  }
  if (std::ranges::count(lacks_evidence, true) > 0) {
    verdict.evidence = 0;
    verdict.note = "the blocks that were run left the end of an output unknown";
  }
  if (std::ranges::none_of(parts, &RepeatingPart::end))
    verdict.note = "no output repeats as it grows, so only its safety was checked";
  if (verdict.decided == 0) verdict.outcome = Outcome::undecided;
  return verdict;
}

}  // namespace shapefuzz
