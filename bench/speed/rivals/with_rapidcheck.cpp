// A RapidCheck property, in which every element is generated so that it could be shrunk.

#include <rapidcheck.h>

#include <cmath>

#include "bench/speed/rivals/problem.hpp"

namespace {

// Both ends are included, and the range does not wait for RapidCheck's size to grow.
rc::Gen<int64_t> between(int64_t least, int64_t most) {
  return rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

void fill(std::vector<float>& values) {
  const float scale = *rc::gen::element(1.0F, 0.01F, 10.0F, 100.0F);
  const float mean = *rc::gen::element(0.0F, 0.0F, 1.0F, -200.0F);
  values = *rc::gen::container<std::vector<float>>(
      values.size(), rc::gen::map(between(-(1 << 23), 1 << 23), [=](int64_t whole) {
        return mean + scale * 0x1p-23F * static_cast<float>(whole);
      }));
  if (values.empty() || chosen_problem().is_finite || *between(0, 7) != 7) return;
  values[*between(0, std::ssize(values) - 1)] = *rc::gen::element(0.0F, NAN, INFINITY, -INFINITY);
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape)
int main() {
  const Problem& problem = chosen_problem();
  rc::check([&] {
    Inputs inputs;
    for (std::size_t axis = 0; axis < problem.dims.size(); ++axis)
      inputs.dims[axis] = *between(problem.dims[axis].least, problem.dims[axis].most);
    problem.resize(inputs);
    fill(inputs.a);
    fill(inputs.b);
    for (int64_t& id : inputs.ids) id = *between(-inputs.dims[0], inputs.dims[0] - 1);
    check(inputs);
  });
  // `check` ends the program when its time is up, so RapidCheck has given up early.
  return 2;
}
