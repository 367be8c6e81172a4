// Every scenario in kernels/ is a test, by existing.

#include <gtest/gtest.h>

#include "tests/cudasim/harness.hpp"

namespace shapefuzz::scenarios {
namespace {

class Kernel : public testing::TestWithParam<std::size_t> {};

TEST_P(Kernel, EndsAsStated) {
  const Scenario& scenario = all_scenarios()[GetParam()];
  if (scenario.report != nullptr) {
    EXPECT_DEATH(run(scenario), scenario.report);
    return;
  }
  for (std::uint64_t schedule = 0; schedule < 8; ++schedule) {
    run(all_scenarios(schedule % 2 == 0 ? Copy::plain : Copy::traced)[GetParam()], schedule);
  }
}

INSTANTIATE_TEST_SUITE_P(, Kernel, testing::Range<std::size_t>(0, all_scenarios().size()),
                         [](const auto& test) { return all_scenarios()[test.param].name; });

}  // namespace
}  // namespace shapefuzz::scenarios
