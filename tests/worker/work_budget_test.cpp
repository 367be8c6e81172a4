// Which costly cases a search gives up.

#include "fuzzers/worker/work_budget.hpp"

#include <gtest/gtest.h>

namespace shapefuzz {
namespace {

constexpr std::int64_t costly = 10'000'000;

void run_small_cases(WorkBudget& budget, int count) {
  for (; count > 0; --count) {
    budget.begin_case();
    budget.charge_interpreter(10'000);
  }
  budget.begin_case();
}

TEST(WorkBudget, ACostlyReferenceWaitsUntilEnoughWorkHasBeenDone) {
  WorkBudget budget;
  run_small_cases(budget, 10);
  EXPECT_THROW(budget.charge_interpreter(costly), TooCostly);
  run_small_cases(budget, 2000);
  EXPECT_NO_THROW(budget.charge_interpreter(costly));
  EXPECT_EQ(budget.need(), costly);
}

TEST(WorkBudget, AReferenceIsNotRefusedOnceTheKernelHasRun) {
  WorkBudget budget;
  run_small_cases(budget, 10);
  budget.begin_call();
  EXPECT_NO_THROW(budget.charge_interpreter(costly));
}

TEST(WorkBudget, APickedCaseGetsItsReferenceAndItsCompilations) {
  WorkBudget budget;
  run_small_cases(budget, 10);
  budget.charge_compilation(100);
  budget.begin_case();
  EXPECT_THROW(budget.charge_compilation(1), TooCostly);
  budget.allow(allowance_of_a_picked_case);
  budget.begin_case();
  EXPECT_NO_THROW(budget.charge_compilation(1));
  EXPECT_NO_THROW(budget.charge_interpreter(costly));
}

}  // namespace
}  // namespace shapefuzz
