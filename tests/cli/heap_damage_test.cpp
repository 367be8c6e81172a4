// Damage to the heap is a finding, wherever it comes to light, and the search goes on.

#include "tests/cli/program.hpp"

namespace shapefuzz {
namespace {

TEST_F(Program, ReportsADamagedHeapAndGoesOn) {
  for (const char* kernel : {"damages_blocks_in_use", "damages_a_freed_block"}) {
    const Run run = search(source("tests/cli/kernels/damages_the_heap.cpp"), kernel, 300);
    ASSERT_EQ(run.exit_code, 1) << run.output;
    EXPECT_EQ(run.targets.front().error, "");
    EXPECT_EQ(run.targets.front().tally.cases, 300);
    for (const Finding& finding : run.findings)
      EXPECT_EQ(finding.failure.kind, FailureKind::memory) << run.output;
    std::filesystem::remove_all("out");
  }
}

}  // namespace
}  // namespace shapefuzz
