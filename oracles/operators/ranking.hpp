// Finds the largest or smallest elements of each line, for ArgMax, ArgMin and TopK. A line is the
// elements along the axis, at one index of the other axes. ONNX does not say where NaN ranks, so a
// line that holds a NaN may give any of its indices.
#pragma once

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

// Draws `axis` and x. Returns the length of the axis, which is seldom 0.
int64_t draw_lines(Choices& choose, Draft& draft);

}  // namespace shapefuzz
