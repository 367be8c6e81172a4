#include "fuzzers/execution/stretched_outputs.hpp"

#include "oracles/framework/compare.hpp"

namespace shapefuzz {
namespace {

// Reads one output a period at a time. An element that is not to be judged reads as right.
class PeriodReader {
 public:
  PeriodReader(const PlacedTensor& placed, const ExpectedTensor& expected, Device* device)
      : placed_(placed),
        right_(expected.rounded()),
        written_(device == nullptr ? Written::all : device->written_part(placed.view().data)) {}

  // Returns the number of elements that are to be judged.
  int64_t read(int64_t period, Tensor& values) const {
    values = right_;
    int64_t judged = 0;
    const int64_t count = std::min(right_.size(), size() - period * right_.size());
    for (int64_t at = 0; at < count; ++at) {
      const int64_t position = period * right_.size() + at;
      const bool is_due =
          written_ == Written::all || (written_ == Written::some_and_end && position == size() - 1);
      if (!is_due && is_untouched(position)) continue;
      Tensor::copy_bytes(values.element(at), element(position), size_of(right_.dtype));
      ++judged;
    }
    return judged;
  }

  bool is_untouched(int64_t position) const {
    const std::byte* before = placed_.period().element(position % right_.size());
    return std::equal(before, before + size_of(right_.dtype), element(position));
  }

 private:
  int64_t size() const { return placed_.view().elements; }
  const std::byte* element(int64_t position) const {
    return &placed_.memory()[position * size_of(right_.dtype)];
  }

  const PlacedTensor& placed_;
  Tensor right_;
  Written written_;
};

Failure failure_in(const GuardedCall& call, const Expected& expected, int64_t period,
                   const Differences& differences, const Tensor& values,
                   const PeriodReader& reader) {
  const int64_t position = period * values.size() + differences.first_wrong;
  const Ints shape = call.placed_output(differences.output).view().shape;
  const std::string element =
      describe_element(call.contract().output_name(differences.output),
                       Shape::of({shape.data(), static_cast<std::size_t>(shape.size())}), position);
  Failure failure = {.kind = FailureKind::unwritten,
                     .message = element + " was never written",
                     .error = differences.error,
                     .wrong_elements = differences.wrong};
  if (reader.is_untouched(position)) return failure;
  failure.kind = FailureKind::wrong_value;
  failure.message =
      fmt::format("{} is {}, expected {}", element, values.element_text(differences.first_wrong),
                  expected_text(expected.outputs[differences.output], differences.first_wrong));
  return failure;
}

}  // namespace

Verdict judge_stretched_outputs(const GuardedCall& call, const Expected& expected,
                                std::size_t output_count) {
  std::vector<PeriodReader> readers;
  std::vector<Tensor> values(output_count);
  readers.reserve(output_count);
  for (std::size_t index = 0; index < output_count; ++index)
    readers.emplace_back(call.placed_output(index), expected.outputs[index], call.device());
  const Case& c = call.current_case();
  const int64_t period_size = *c.symbols.find(stretched_symbol(c));
  const int64_t periods = (c.variant(large_size_variant) + period_size - 1) / period_size;
  const int64_t far_end = periods - call.kept_periods();

  Verdict verdict;
  for (int64_t period = 0; period < periods; ++period) {
    if (period == call.kept_periods()) period = std::max(period, far_end);
    int64_t judged = 0;
    for (std::size_t index = 0; index < output_count; ++index)
      judged += readers[index].read(period, values[index]);
    if (judged == 0) continue;
    const Differences differences = compare(expected, values);
    if (differences.wrong > 0) {
      return {Outcome::failed, failure_in(call, expected, period, differences,
                                          values[differences.output], readers[differences.output])};
    }
    // The counts include the elements that were not judged, and may be all theirs.
    const int64_t unjudged = differences.decided + differences.undecided - judged;
    verdict.decided += std::max<int64_t>(differences.decided - unjudged, 0);
    if (period >= far_end)
      verdict.evidence += std::max<int64_t>(differences.evidence - unjudged, 0);
  }
  if (verdict.decided == 0) verdict.outcome = Outcome::undecided;
  return verdict;
}

}  // namespace shapefuzz
