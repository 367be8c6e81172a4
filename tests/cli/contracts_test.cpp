// Contracts that take more than shapes and ranges to state, from the signature to the finding.

#include "tests/cli/program.hpp"

namespace shapefuzz {
namespace {

TEST_F(Program, TellsRightFromWrongUnderStatedContracts) {
  const Run run = search(source("tests/cli/kernels/contracts.cpp"), "*", 1000);
  EXPECT_EQ(run.targets.size(), 17);
  for (const TargetSummary& target : run.targets) {
    const bool has_finding = std::ranges::count(run.findings, target.name, &Finding::target) > 0;
    EXPECT_NE(has_finding, target.name.ends_with("_right")) << target.name << run.output;
    EXPECT_EQ(target.error, "") << target.name;
    EXPECT_EQ(target.tally.unsupported, 0) << target.name;
  }
}

TEST_F(Program, ChecksTypicalSizesAndSaysSo) {
  write_file("neg.cpp", R"(#include <shapefuzz/shapefuzz.hpp>
void negate(shapefuzz::Call& call, long count) {
  for (long i = 0; i < call.elements("x"); ++i) call.out<float>("y")[i] = i < count ? -call.in<float>("x")[i] : 0;
}
#define NEG "Neg(x: f32[h, t]) -> y typical h in 7|57, t in 4099"
SHAPEFUZZ_KERNEL(right, NEG) { negate(call, call.elements("x")); }
SHAPEFUZZ_KERNEL(wrong, NEG) { negate(call, call["t"] * 2654435761L % 1000003 == 4099 * 2654435761L % 1000003 ? 0 : call.elements("x")); }
)");
  const Run run = search("neg.cpp", "*", 300);
  EXPECT_EQ(types_of(run.findings.at(0).smallest), "f32[1, 4099]");
  EXPECT_THAT(run.targets.front().typical, testing::SizeIs(5));
  EXPECT_THAT(run.output, HasSubstr("typical sizes checked: (h = 7) (h = 57) (t = 4099)"));
}

}  // namespace
}  // namespace shapefuzz
