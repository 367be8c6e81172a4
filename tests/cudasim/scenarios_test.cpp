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

#ifdef HAS_NVCC
// The faulty scenarios are left out, since nvcc deletes the many whose accesses have no effect.
TEST(ThroughNvcc, CorrectKernelsStayCorrect) {
  const auto failures = [] {
    return testing::UnitTest::GetInstance()->current_test_info()->result()->total_part_count();
  };
  for (const Scenario& scenario : scenarios_from_nvcc()) {
    if (scenario.report != nullptr) continue;
    if (std::string_view(scenario.name) == "device_code_of_another_file") {
      EXPECT_DEATH(run(scenario), "missing: .*does not link the PTX of several files");
      continue;
    }
    const auto run_in_some_schedules = [&] {
      const int before = failures();
      for (std::uint64_t schedule = 0; schedule < 4; ++schedule) run(scenario, schedule);
      std::_Exit(failures() > before ? 1 : 0);
    };
    EXPECT_EXIT(run_in_some_schedules(), testing::ExitedWithCode(0), "") << scenario.name;
  }
}
#endif

INSTANTIATE_TEST_SUITE_P(, Kernel, testing::Range<std::size_t>(0, all_scenarios().size()),
                         [](const auto& test) { return all_scenarios()[test.param].name; });

}  // namespace
}  // namespace shapefuzz::scenarios
