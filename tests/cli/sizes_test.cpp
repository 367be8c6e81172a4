// `shapefuzz minimize`, given only the sizes from a bug report.

#include "tests/cli/program.hpp"

namespace shapefuzz {
namespace {

class BareSizes : public Program {
 protected:
  static CommandResult minimize(Command sizes) {
    write_file("k.cpp", R"cpp(#include <shapefuzz/shapefuzz.hpp>
                              SHAPEFUZZ_KERNEL(k,
                                               "Neg(x: f32[rows, cols]) -> y where rows < 1000") {
                                const float* x = call.in<float>("x");
                                float* y = call.out<float>("y");
                                const long cols = call["cols"], count = call["rows"] * (cols > 1000 ? 1000 : cols);
                                for (long i = 0; i < count; ++i) y[i] = -x[i];
                              })cpp");
    sizes.insert(sizes.begin(), "minimize");
    sizes.insert(sizes.end(), {"--on", "k.cpp", "--no-standalone"});
    return shapefuzz(sizes);
  }
};

TEST_F(BareSizes, AreShrunkIfTheyFail) {
  for (const Command& sizes : {Command{"rows=197", "cols=1015"}, Command{"cols=1015"}})
    EXPECT_EQ(types_of(with_results(minimize(sizes)).only_finding().smallest), "f32[1, 1001]");
  EXPECT_EQ(minimize({"rows=197", "cols=1000"}).exit_code, 0);
}

TEST_F(BareSizes, MustFitTheSignature) {
  for (const auto& [sizes, message] :
       std::map<Command, std::string>{{{"row=3"}, "has no symbol 'row'"},
                                      {{"rows=1000"}, "rows=1000: k "},
                                      {{"rows=3", "rows=4"}, "rows=3 rows=4: k "},
                                      {{"rows=900", "cols=99999999"}, "cols=99999999: k "},
                                      {{"rows=99999999999999999999"}, "takes no such sizes"},
                                      {{"rows=3", "cols=-1"}, "sizes such as rows=197"}}) {
    const CommandResult result = minimize(sizes);
    EXPECT_EQ(result.exit_code, 2) << result.output;
    EXPECT_THAT(result.output, HasSubstr(message));
  }
}

}  // namespace
}  // namespace shapefuzz
