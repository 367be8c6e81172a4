// What holds across calls: schedules, memory use, and the rest of the Device interface.

#include <gtest/gtest.h>
#include <sanitizer/allocator_interface.h>
#include <sanitizer/lsan_interface.h>
#include <sys/resource.h>

#include <array>
#include <cstdlib>
#include <set>
#include <string>

#include <shapefuzz/device.hpp>

#include "tests/cudasim/harness.hpp"

namespace shapefuzz::scenarios {
namespace {

std::string printed_by(const char* name, std::uint64_t schedule = 0) {
  testing::internal::CaptureStdout();
  run(scenario_named(name), schedule);
  return testing::internal::GetCapturedStdout();
}

std::int64_t peak_kibibytes() {
  rusage usage = {};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

TEST(Schedule, ZeroIsAscending) {
  EXPECT_EQ(printed_by("prints_its_order"), "0.0 0.1 0.32 1.0 1.1 1.32 2.0 2.1 2.32 ");
}

TEST(Schedule, VariesAndReplays) {
  std::set<std::string> orders;
  for (std::uint64_t schedule = 1; schedule <= 30; ++schedule) {
    const std::string order = printed_by("prints_its_order", schedule);
    EXPECT_EQ(order, printed_by("prints_its_order", schedule));
    orders.insert(order);
  }
  EXPECT_GE(orders.size(), 20);
}

TEST(Schedule, DoesNotHideARace) {
  for (std::uint64_t schedule = 1; schedule <= 3; ++schedule) {
    EXPECT_DEATH(run(scenario_named("missing_barrier"), schedule), "race: ");
  }
}

TEST(Schedule, MostlyLetsAWaitingBlockSeeEachValue) {
  for (std::uint64_t schedule = 1; schedule < 8; ++schedule) {
    const auto run_and_exit = [&] {
      run(scenario_named("counter_reset_early"), schedule);
      std::_Exit(0);
    };
    EXPECT_EXIT(run_and_exit(), testing::ExitedWithCode(0), "") << schedule;
  }
}

TEST(Schedule, ChoosesWhatUnsetFloatsHold) {
  std::string seen;
  for (int schedule = 0; schedule < 3; ++schedule) {
    seen += printed_by("unset_floats_vary_with_the_schedule", schedule);
  }
  EXPECT_EQ(seen, "n+-");
}

TEST(DevicePrintf, FormatsAsTheHostDoes) {
  EXPECT_EQ(printed_by("prints_every_type"), "-3 x 5000000000 2.50 [  text] ff 100%\n");
}

TEST(Memory, TheSimulatorKeepsNothingOnTheHeap) {
  const Scenario& scenario = scenario_named("reduces_with_barriers");
  const std::size_t before = __sanitizer_get_current_allocated_bytes();
  run(scenario);
  run(scenario_named("copies_and_fills"));
  EXPECT_EQ(__sanitizer_get_current_allocated_bytes(), before);
}

// As in the engine, which looks for leaks only when every repeat of a call keeps more memory.
TEST(Memory, OnlyTheLastCallsAllocationsCanBeLeaks) {
  const auto check_for_leaks = [] {
    run(scenario_named("keeps_an_allocation_between_calls"));
    run(scenario_named("allocates_and_never_frees"));
    std::_Exit(__lsan_do_recoverable_leak_check());
  };
  EXPECT_DEATH(check_for_leaks(), "12345 byte\\(s\\) leaked in 1 allocation");
}

TEST(Memory, AMillionThreadsNeedLittleIfTheyTouchLittle) {
  const Scenario& scenario = scenario_named("a_million_threads");
  const std::int64_t before = peak_kibibytes();
  run(scenario);
  EXPECT_LT(peak_kibibytes() - before, 16 * 1024);
}

TEST(Device, NamesTheOwnerOfItsAddresses) {
  alignas(256) static std::array<float, 4> values;
  Device& device = cuda_device();
  device.begin_call({});
  const void* x = device.upload({.host = values.data(), .bytes = sizeof(values), .name = "x"});
  EXPECT_STREQ(device.owner_of(x), "x");
  EXPECT_EQ(device.owner_of(values.data()), nullptr);
  device.end_call();
}

}  // namespace
}  // namespace shapefuzz::scenarios
