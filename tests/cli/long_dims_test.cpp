// Faults that need several tiles, a long masked row, or data on which a wide bound is tight.

#include "tests/cli/program.hpp"

namespace shapefuzz {
namespace {

constexpr const char* kernels = "tests/cli/kernels/long_dims.cpp";

struct Sought {
  std::string kernel;
  int cases;
};

class LongDims : public Program, public testing::WithParamInterface<Sought> {};

TEST_P(LongDims, AFaultIsFound) {
  const Run run = search(source(kernels), GetParam().kernel, GetParam().cases);
  EXPECT_EQ(run.exit_code, 1) << run.output;
}

INSTANTIATE_TEST_SUITE_P(
    Kernels, LongDims,
    testing::Values(Sought{"sum_is_zero", 20}, Sought{"sum_loses_its_last_term", 40},
                    Sought{"sum_loses_a_term", 200}, Sought{"softmax_is_halved", 20},
                    Sought{"norm_is_halved", 40}, Sought{"product_loses_a_term", 100},
                    Sought{"stops_at_1024", 200}, Sought{"has_a_path_for_one_width", 1000},
                    Sought{"minimum_at_one_width", 1000}, Sought{"minimum_at_round_widths", 1000},
                    Sought{"softmax_in_tiles", 400}),
    [](const testing::TestParamInfo<Sought>& info) { return info.param.kernel; });

TEST_F(Program, RightKernelsWithNarrowAccumulatorsPass) {
  const Run run = search(source(kernels), "right_*", 300);
  EXPECT_EQ(run.exit_code, 0) << run.output;
  EXPECT_THAT(run.output, HasSubstr("of 4 targets"));
}

}  // namespace
}  // namespace shapefuzz
