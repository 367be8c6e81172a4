// What a hand-written test needs besides its source of cases: the shapes to try, a reference in
// double, tolerances, and a count of what was checked.
//
// The environment's SUBJECT names the kernel. After CPU_SECONDS the program prints its cases and
// elements, and exits with 0. It aborts at a wrong value.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

struct Inputs {
  std::array<int64_t, 3> dims{};
  std::vector<float> a;
  std::vector<float> b;
  std::vector<int64_t> ids;
};

struct Problem {
  struct Range {
    int64_t least;
    int64_t most;
  };

  std::vector<Range> dims;
  // Sizes the tensors, once the dims are set. Ids run from -dims[0] to dims[0] - 1.
  void (*resize)(Inputs& inputs);
  // Runs the kernel, and returns the number of elements that it checked.
  int64_t (*check)(const Inputs& inputs);
  bool is_finite = false;
};

const Problem& chosen_problem();
void check(const Inputs& inputs);
