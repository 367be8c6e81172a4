// ONNX ArgMax, ArgMin and TopK: where along `axis` the largest or smallest elements are.
//
// Ties go to the lower index, or with `select_last_index` to the higher. ONNX does not say where
// NaN ranks, so a line that holds one may give any of its indices.

#include <numeric>

#include "oracles/reference.hpp"
#include "support/base/ordinal.hpp"

namespace shapefuzz {
namespace {

// What all three do.
struct Selection {
  int axis;
  int64_t count;
  bool wants_largest;
  bool prefers_last = false;
  bool is_sorted = true;
  double flush_below = arithmetic.flush_below;

  // Where the answer for a line of x goes.
  Line answer_to(const Line& line) const {
    const int64_t outer = line.first / (line.stride * line.length);
    return {outer * count * line.stride + line.first % line.stride, line.stride, count};
  }
};

class Ranking {
 public:
  Ranking(const Tensor& x, const Selection& selection) : x_(x), selection_(selection) {}

  // Returns whether the line has only one answer.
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
    return value != 0 && std::fabs(value) < selection_.flush_below;
  }

  // The indices of the first `count` of the line that was read, best first.
  Buffer<int64_t> best(int64_t count) const {
    Buffer<int64_t> order(keys_.size());
    std::iota(order.begin(), order.end(), 0);
    std::partial_sort(order.begin(), order.begin() + count, order.end(), [&](int64_t a, int64_t b) {
      if (keys_[a] == keys_[b]) return selection_.prefers_last ? a > b : a < b;
      return (keys_[a] > keys_[b]) == selection_.wants_largest;
    });
    order.resize(count);
    return order;
  }

 private:
  const Tensor& x_;
  const Selection& selection_;
  Buffer<int64_t> keys_;
  bool has_nan_ = false;
};

bool is_an_answer(Buffer<int64_t> picked, const Line& line, const Selection& selection,
                  Ranking& ranking) {
  if (!selection.is_sorted) std::ranges::sort(picked);
  for (const bool flushes : {false, true}) {
    ranking.read(line, flushes);
    Buffer<int64_t> best = ranking.best(selection.count);
    if (!selection.is_sorted) std::ranges::sort(best);
    if (picked == best) return true;
  }
  return ranking.has_nan() && std::ranges::all_of(picked, [&](int64_t index) {
           return index >= 0 && index < line.length;
         });
}

// The last of the outputs holds the indices. For TopK the first must hold what they point to.
ElementFlags judge(const Tensor& x, const Selection& selection, std::span<const Tensor> actual) {
  Ranking ranking(x, selection);
  ElementFlags flags(actual[0].size(), 0);
  for_each_line(x.shape, selection.axis, [&](const Line& line) {
    const Line answer = selection.answer_to(line);
    Buffer<int64_t> picked(answer.length);
    for (int64_t i = 0; i < answer.length; ++i) picked[i] = actual.back().integer(answer[i]);
    bool is_right = is_an_answer(picked, line, selection, ranking);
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

Expected select(const Tensor& x, const Selection& selection, OutputTypes out) {
  Tensor values = Tensor::unset(x.dtype, out[0].shape);
  Tensor indices = Tensor::unset(DType::i64, out[0].shape);
  Ranking ranking(x, selection);
  bool has_one_answer = selection.is_sorted;
  for_each_line(x.shape, selection.axis, [&](const Line& line) {
    has_one_answer &= ranking.read(line);
    const Line answer = selection.answer_to(line);
    const Buffer<int64_t> best = ranking.best(selection.count);
    for (int64_t i = 0; i < answer.length; ++i) {
      values.copy_element(answer[i], x, line[best[i]]);
      indices.set_integer(answer[i], best[i]);
    }
  });
  Expected expected = out.size() == 1 ? Expected(std::move(indices))
                                      : Expected(std::move(values)) + std::move(indices);
  if (has_one_answer) return expected;
  expected.also_allowed = [x, selection, count = out.size()](std::span<const Tensor> actual, int) {
    // Values that come without their indices are not judged.
    return actual.size() < count ? ElementFlags(actual[0].size(), 1) : judge(x, selection, actual);
  };
  return expected;
}

// Returns the length of the axis, which is seldom 0.
int64_t draw_lines(Choices& choose, Draft& draft) {
  Shape shape = choose.shape({.min_rank = 1});
  const int64_t axis = choose.chance(60) ? choose.axis(shape.rank()) : -1;
  int64_t& length = shape[wrap(axis, shape.rank())];
  if (length == 0 && !choose.chance(25)) length = 1;
  draft.attr("axis", axis);
  draft.input(shape);
  return length;
}

void draw_arg(Choices& choose, Draft& draft) {
  draw_lines(choose, draft);
  draft.attr("keepdims", choose.integer(0, 1));
  draft.attr("select_last_index", choose.integer(0, 1));
}

Inferred infer_arg(const Case& c) {
  const Shape& shape = c.input(0).shape;
  const std::optional<int> axis = normalize_axis(c.attr("axis"), shape.rank());
  if (!axis) return invalid("the axis is out of range");
  return {
      TensorType{DType::i64, c.attr("keepdims") != 0 ? shape.with(*axis, 1) : shape.without(*axis)},
      shape[*axis] == 0 ? out_of_contract("an empty axis has no index")
                        : check_flags(c, {"keepdims", "select_last_index"})};
}

bool define_arg(Name name, bool wants_largest) {
  return register_operator({
      .name = name,
      .inputs = {{"data", number_types}},
      .attributes = {axis_attribute("axis", 0), integer_attribute("keepdims", 1),
                     integer_attribute("select_last_index", 0)},
      .draw = draw_arg,
      .infer = infer_arg,
      .reference =
          [wants_largest](const Case& c, OutputTypes out) {
            return select(c.input(0),
                          {axis_of(c), 1, wants_largest, c.attr("select_last_index") != 0}, out);
          },
      .rounds = false,
  });
}

void draw_top(Choices& choose, Draft& draft) {
  const int64_t length = draw_lines(choose, draft);
  const int64_t most = choose.chance(50) ? length : std::min<int64_t>(length, 8);
  const int64_t k = choose.chance(15)                 ? length
                    : choose.chance(2) || length == 0 ? 0
                                                      : choose.integer(1, most);
  draft.parameter(Tensor::list(Shape{k}));
  draft.attr("largest", int64_t{!choose.chance(40)});
  draft.attr("sorted", int64_t{!choose.chance(25)});
}

Inferred infer_top(const Case& c) {
  const Tensor& x = c.input(0);
  const std::optional<int> axis = normalize_axis(c.attr("axis"), x.rank());
  if (!axis) return invalid("the axis is out of range");
  if (c.input(1).shape != Shape{1}) return invalid("k is not a list of one");
  const int64_t k = c.input(1).integer(0);
  if (k < 0 || k > x.dim(*axis)) return invalid("k is out of range");
  const Shape shape = x.shape.with(*axis, k);
  return {{{x.dtype, shape}, {DType::i64, shape}},
          check_flags(c, {"largest", "sorted"}) &
              (k == 0 ? unspecified("k is not positive") : Validity())};
}

const bool registered =
    define_arg("ArgMax", true) && define_arg("ArgMin", false) &&
    register_operator({
        .name = "TopK",
        // bf16 is from opset 24.
        .inputs = {{"x", number_types}, integer_list("k")},
        .attributes = {axis_attribute("axis", -1), integer_attribute("largest", 1),
                       integer_attribute("sorted", 1)},
        .outputs = {"values", "indices"},
        .required_outputs = 2,
        .draw = draw_top,
        .infer = infer_top,
        .reference =
            [](const Case& c, OutputTypes out) {
              return select(c.input(0),
                            {axis_of(c), c.input(1).integer(0), c.attr("largest") != 0, false,
                             c.attr("sorted") != 0},
                            out);
            },
        .rounds = false,
    });

}  // namespace
}  // namespace shapefuzz
