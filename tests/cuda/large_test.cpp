// Launches with billions of elements, of which the simulator runs chosen blocks.

#include "tests/cuda/program.hpp"

namespace shapefuzz {
namespace {

class LargeLaunches : public CudaProgram {
 protected:
  CommandResult fuzz_only(const char* kernels) const {
    return fuzz({in_tests("kernels/large.cu"), "--only", kernels}, "25");
  }
};

TEST_F(LargeLaunches, RightKernelsAreCheckedPastBothOverflows) {
  const CommandResult result = fuzz_only("right_*");
  for (const char* reach :
       {"right_flat checked up to n = 42949673", "right_loop checked up to n = 42949673",
        "right_backward checked up to n = 42949673", "right_in_place checked up to n = 42949673",
        "right_sums checked up to rows = 10485", "right_product checked up to m = [0-9]{7}"})
    expect(result, 0, reach);
}

TEST_F(LargeLaunches, ASignedOverflowShrinksToItsThreshold) {
  expect(fuzz_only("flat_signed"), 1, R"(undefined.*n = 2147483649;.*fails when  n > 2\^31)");
  expect(fuzz_only("product_signed"), 1, R"(undefined.*fails when  m \* n > 2\^31)");
  expect(fuzz_only("loop_with_an_int_count"), 1, R"(unwritten.*fails when  n >= 2\^31)");
}

TEST_F(LargeLaunches, AnOffsetThatWrapsMeetsOtherValues) {
  expect(fuzz_only("flat_reads_unsigned"), 1, R"(wrong-value.*y\[4294967296\] is)");
  expect(fuzz_only("flat_writes_unsigned"), 1, R"(wrong-value.*y\[0\] is.*fails when  n > 2\^32)");
  expect(fuzz_only("sums_unsigned"), 1, R"(wrong-value.*fails when  rows \* cols > 2\^32)");
}

TEST_F(LargeLaunches, ReadsAndWritesThatWrapTogetherLeaveTheEndUnwritten) {
  for (const char* kernel : {"flat_unsigned", "in_place_unsigned"})
    expect(fuzz_only(kernel), 1, R"(y\[4294967296\] was never written)");
}

TEST_F(LargeLaunches, AGridThatIsCappedWithNoLoopIsRunWhole) {
  expect(fuzz_only("capped"), 1,
         R"(repeat along n.*y\[131072\] was never written.*fails when  n > 131072)");
}

TEST_F(LargeLaunches, AKernelThatWritesNothingPastTheOverflowDoesNotPass) {
  expect(fuzz_only("stops_at_the_overflow"), 2, "declared `large`.*last block.*wrote nothing");
}

TEST_F(LargeLaunches, BlocksThatMayDependOnEachOtherAreNeitherAccusedNorPassed) {
  expect(fuzz_only("with_atomics"), 2, "no new findings.*declared `large`.*has atomics or flags");
  expect(fuzz_only("with_three_launches"), 2,
         "no new findings.*declared `large`.*not its only task");
}

}  // namespace
}  // namespace shapefuzz
