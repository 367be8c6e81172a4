// Sorts each line to find its largest or smallest elements. Where NaN, subnormals or `sorted=0`
// allow several answers, it also judges the answer that a kernel gave.

#include "oracles/operators/ranking.hpp"

#include <numeric>

#include "support/base/ordinal.hpp"

namespace shapefuzz {
namespace {

// Sorts one line of x at a time.
class RankedLine {
 public:
  RankedLine(const Tensor& x, const RankingRule& rule) : x_(x), rule_(rule) {}

  // Reads a line, with subnormals as zero if `flushes`. Returns whether it has only one answer.
  bool read(const Line& line, bool flushes = false) {
    keys_.resize(line.length);
    has_nan_ = false;
    bool has_subnormal = false;
    for (int64_t i = 0; i < line.length; ++i) {
      if (!is_float(x_.dtype)) {
        keys_[i] = x_.integer(line[i]);
        continue;
      }
      const double value = x_.real(line[i]);
      has_nan_ |= std::isnan(value);
      has_subnormal |= is_flushable(value);
      keys_[i] = flushes && is_flushable(value) ? 0 : ordinal_of(value);
    }
    return !has_nan_ && !has_subnormal;
  }

  bool has_nan() const { return has_nan_; }
  bool is_flushable(double value) const {
    return value != 0 && std::fabs(value) < rule_.flush_below;
  }

  // Returns the indices of the first `count` of the line that was read, best first.
  Buffer<int64_t> best(int64_t count) const {
    Buffer<int64_t> order(keys_.size());
    std::iota(order.begin(), order.end(), 0);
    std::partial_sort(order.begin(), order.begin() + count, order.end(), [&](int64_t a, int64_t b) {
      if (keys_[a] == keys_[b]) return rule_.prefers_last ? a > b : a < b;
      return (keys_[a] > keys_[b]) == rule_.wants_largest;
    });
    order.resize(count);
    return order;
  }

 private:
  const Tensor& x_;
  const RankingRule& rule_;
  Buffer<int64_t> keys_;
  bool has_nan_ = false;
};

// Whether these indices are right, for a kernel that flushes subnormals or one that does not.
bool is_an_answer(Buffer<int64_t> picked, const Line& line, const RankingRule& rule,
                  RankedLine& ranking) {
  if (!rule.is_sorted) std::ranges::sort(picked);
  for (const bool flushes : {false, true}) {
    ranking.read(line, flushes);
    Buffer<int64_t> best = ranking.best(rule.count);
    if (!rule.is_sorted) std::ranges::sort(best);
    if (picked == best) return true;
  }
  return ranking.has_nan() && std::ranges::all_of(picked, [&](int64_t index) {
           return index >= 0 && index < line.length;
         });
}

// Judges a kernel's answer a line at a time. The last of the outputs holds the indices. For TopK
// the first must hold what they point to.
ElementFlags judge(const Tensor& x, const RankingRule& rule, std::span<const Tensor> actual) {
  RankedLine ranking(x, rule);
  ElementFlags flags(actual[0].size(), 0);
  for_each_line(x.shape, rule.axis, [&](const Line& line) {
    const Line answer = rule.answer_to(line);
    Buffer<int64_t> picked(answer.length);
    for (int64_t i = 0; i < answer.length; ++i) picked[i] = actual.back().integer(answer[i]);
    bool is_right = is_an_answer(picked, line, rule, ranking);
    for (int64_t i = 0; is_right && i < answer.length && actual.size() == 2 && !ranking.has_nan();
         ++i) {
      const double wanted = x.real(line[picked[i]]);
      const double given = actual[0].real(answer[i]);
      is_right = is_float(x.dtype) ? given == wanted || (given == 0 && ranking.is_flushable(wanted))
                                   : actual[0].integer(answer[i]) == x.integer(line[picked[i]]);
    }
    for (int64_t i = 0; i < answer.length; ++i) flags[answer[i]] = is_right;
  });
  return flags;
}

}  // namespace

Expected select_by_rank(const Tensor& x, const RankingRule& rule, OutputTypes out) {
  Tensor values = Tensor::unset(x.dtype, out[0].shape);
  Tensor indices = Tensor::unset(DType::i64, out[0].shape);
  RankedLine ranking(x, rule);
  bool has_one_answer = rule.is_sorted;
  for_each_line(x.shape, rule.axis, [&](const Line& line) {
    has_one_answer &= ranking.read(line);
    const Line answer = rule.answer_to(line);
    const Buffer<int64_t> best = ranking.best(rule.count);
    for (int64_t i = 0; i < answer.length; ++i) {
      values.copy_element(answer[i], x, line[best[i]]);
      indices.set_integer(answer[i], best[i]);
    }
  });
  Expected expected = out.size() == 1 ? Expected(std::move(indices))
                                      : Expected(std::move(values)) + std::move(indices);
  if (has_one_answer) return expected;
  expected.also_allowed = [x, rule, count = out.size()](std::span<const Tensor> actual, int) {
    // Values that come without their indices are not judged.
    return actual.size() < count ? ElementFlags(actual[0].size(), 1) : judge(x, rule, actual);
  };
  return expected;
}

int64_t draw_lines(Choices& choose, Draft& draft) {
  Shape shape = choose.shape({.min_rank = 1});
  const int64_t axis = choose.chance(60) ? choose.axis(shape.rank()) : -1;
  int64_t& length = shape[wrap(axis, shape.rank())];
  if (length == 0 && !choose.chance(25)) length = 1;
  draft.attr("axis", axis);
  draft.input(shape);
  return length;
}

}  // namespace shapefuzz
