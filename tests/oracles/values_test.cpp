// Values that no smooth distribution would draw.

#include <gtest/gtest.h>

#include <set>

#include "tests/oracles/sampling.hpp"

namespace shapefuzz {
namespace {

TEST(Values, ReachTheNeighboursOfLandmarks) {
  std::set<float> unseen = {std::nextafter(0.5F, 0.0F), std::nextafter(1.0F, 2.0F), 0x1p23F + 1,
                            0x1p31F};
  for_each_draw(20'000, [&](Choices& choose) {
    Tensor tensor = Tensor::declared(DType::f32, {2});
    draw_values(choose, tensor, Regime::small_integers, {}, {});
    for (const float value : tensor.as<float>()) {
      if (!std::isnan(value)) unseen.erase(value);
    }
  });
  EXPECT_TRUE(unseen.empty());
}

}  // namespace
}  // namespace shapefuzz
