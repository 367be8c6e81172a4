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
        "right_sums checked up to rows = 10485", "right_product checked up to m = [0-9]{7}",
        "right_launches checked up to n = 42949673", "right_store checked up to n = [0-9]{7}"})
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
  expect(fuzz_only("flat_unsigned"), 1, R"(y\[4294967296\] was never written)");
  expect(fuzz_only("in_place_unsigned"), 1, R"(wrong-value.*fails when  n > 2\^32)");
}

TEST_F(LargeLaunches, AGridThatIsCappedWithNoLoopIsRunWhole) {
  expect(fuzz_only("capped"), 1,
         R"(repeat along n.*y\[131072\] was never written.*fails when  n > 131072)");
}

TEST_F(LargeLaunches, RowsAreShortIfOnlyShortOnesRepeat) {
  expect(fuzz_only("rows_on_y"), 1, R"(launch.*cols = 1.*the limit on y is 65535)");
}

TEST_F(LargeLaunches, AKernelThatWritesNothingPastTheOverflowIsFound) {
  expect(fuzz_only("stops_at_the_overflow"), 1, R"(y\[2147483648\] was never written)");
}

TEST_F(LargeLaunches, ALaunchIsJudgedWhereItsInputsAreKnown) {
  expect(fuzz_only("launches_unsigned"), 1, R"(wrong-value.*fails when  n > 2\^32)");
}

TEST_F(LargeLaunches, IndicesPointToTheEndOfATable) {
  expect(fuzz_only("store_unsigned"), 1,
         R"(slot points into the last repeat.*fails when  n \* cols > 2\^32)");
}

TEST_F(LargeLaunches, ADimThatIsSummedOverIsCheckedOnlyForSafety) {
  expect(fuzz_only("columns_signed"), 1, R"(undefined.*fails when  rows \* cols > 2\^31)");
  expect(fuzz_only("columns_right"), 2, "no new findings.*declared `large`.*only its safety");
}

TEST_F(LargeLaunches, BlocksThatMayDependOnEachOtherAreNeitherAccusedNorPassed) {
  expect(fuzz_only("with_atomics"), 2, "no new findings.*declared `large`.*has atomics or flags");
  expect(fuzz_only("with_far_dependences"), 2, "no new findings.*declared `large`.*unknown");
}

TEST_F(LargeLaunches, ATypicalProductIsCheckedOnChosenTiles) {
  expect(fuzz_only("typical_right"), 0,
         R"(typical sizes checked: .*\(m = 4096, k = 4096, n = 4096\))");
  expect(fuzz({in_tests("kernels/large.cu"), "--only", "typical_faulty", "--no-standalone"}, "25"),
         1, "wrong-value.*m = 4096, k = 4096, n = 4096");
}

TEST_F(LargeLaunches, ASecondFaultInAnAcceptedRegionIsNew) {
  const std::string known = scratch_.path() / "known";
  expect(fuzz_only("worsening"), 1, "wrong-value");
  const std::string id = std::filesystem::directory_iterator(out() / "findings")->path().filename();
  expect(run({"accept", id, "--from", out(), "--to", known}), 0, "");
  const Command again = {in_tests("kernels/large.cu"), "--only", "worsening", "--known", known};
  expect(fuzz(again, "25"), 0, "no new findings");
  environment_ = {"IS_WORSE=1"};
  expect(fuzz(again, "25"), 1, "was accepted, 1 was wrong");
}

}  // namespace
}  // namespace shapefuzz
