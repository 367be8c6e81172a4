// Finds the largest or smallest elements of each line, for operators such as ArgMax and TopK. A
// line is the elements along the axis, at one index of the other axes. ONNX does not say where NaN
// ranks, so a line that holds a NaN may give any of its indices.
#pragma once

#include <numeric>

#include "oracles/reference.hpp"

namespace shapefuzz {

// Which elements of each line are wanted, and in which order.
struct RankingRule {
  int axis;
  int64_t count;
  bool wants_largest;
  // Whether ties go to the higher index.
  bool prefers_last = false;
  bool is_sorted = true;
  // This is kept because answers are judged after the arithmetic has gone out of scope.
  double flush_below = arithmetic().flush_below;

  // Returns the positions in the output of the `count` results for a line of x.
  Line answer_to(const Line& line) const {
    const int64_t outer = line.first / (line.stride * line.length);
    return {outer * count * line.stride + line.first % line.stride, line.stride, count};
  }
};

// Selects from each line of x by `rule`. It gives the indices if there is one output, and the
// values and indices if there are two.
Expected select_by_rank(const Tensor& x, const RankingRule& rule, OutputTypes out);

// One place in the order of numbers that have bounds.
template <class T>
struct Ranked {
  // The number in this place, and its index in the line. The index is undecided if rounding may
  // put another number here.
  T value;
  T index;
};

// Whether a kernel may find these two numbers equal, or in either order.
template <class T>
bool may_tie(const T& a, const T& b) {
  return !(std::fabs(a.value() - b.value()) > a.bound() + b.bound());
}

// Returns the first `count` places of a line. Exact ties go to the lower index. A line that holds a
// NaN is undecided.
template <class T>
Buffer<Ranked<T>> first_places(const Buffer<T>& line, int64_t count, bool wants_largest = true) {
  Buffer<Ranked<T>> places(count, {T::undecided(), T::undecided()});
  const auto is_open = [](const T& x) { return std::isnan(x.value()) || x.is_undecided(); };
  if (std::ranges::any_of(line, is_open)) return places;
  Buffer<int64_t> order(line.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::partial_sort(order, order.begin() + count, {}, [&](int64_t index) {
    return std::pair(wants_largest ? -line[index].value() : line[index].value(), index);
  });
  for (int64_t place = 0; place < count; ++place) {
    const T& x = line[order[place]];
    places[place] = {x, T::input(static_cast<double>(order[place]))};
    for (const T& other : line) {
      const bool is_settled = x.bound() + other.bound() == 0 && !x.is_traced();
      if (&other == &x || is_settled || !may_tie(x, other)) continue;
      const double bound = std::max(places[place].value.bound(), other.bound());
      // It is not known which number a gradient would go to.
      places[place] = {undecided_if(x.is_traced(), x.with_bound(bound)), T::undecided()};
    }
  }
  return places;
}

// Draws `axis` and x. Returns the length of the axis, which is seldom 0.
int64_t draw_lines(Choices& choose, Draft& draft);

}  // namespace shapefuzz
