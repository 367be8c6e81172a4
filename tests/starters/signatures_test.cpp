// The signatures that init writes, for today's operators and for one that is added.

#include <gmock/gmock.h>

#include "cli/starters/starter.hpp"
#include "cli/starters/starter_signature.hpp"
#include "tests/oracles/sampling.hpp"

namespace shapefuzz {
namespace {

int defined_of_a_hundred(const Contract& contract) {
  check_by_sampling(contract);
  int defined = 0;
  for_each_case(contract, 100, [&](const Case&, const OracleResult& answer) {
    defined += answer.validity().is_defined();
  });
  return defined;
}

TEST(StarterSignatures, HaveSymbolsAndMostlyDefinedCases) {
  for (const Operator* op : all_operators()) {
    const Contract contract(starter_signature(*op));
    SCOPED_TRACE(contract.signature().text);
    EXPECT_THAT(contract.signature().symbols, testing::Not(testing::IsEmpty()));
    EXPECT_GE(defined_of_a_hundred(contract), 70);
  }
}

// As if each were new.
TEST(StarterSignatures, CanBeDerivedForEveryOperator) {
  for (const Operator* op : all_operators()) {
    const std::string signature = derived_signature(*op);
    SCOPED_TRACE(signature);
    EXPECT_GT(defined_of_a_hundred(Contract(signature)), 0);
    EXPECT_THAT(starter_text(signature, false), testing::HasSubstr("call.out<"));
  }
  EXPECT_EQ(derived_signature(*find_operator("Add")),
            "Add(a: f32[rows, cols], b: f32[rows, cols]) -> y");
}

TEST(NewOperator, GetsAStarterByExisting) {
  EXPECT_EQ(starter_signature(*find_operator("Softsign")), "Softsign(x: f32[rows, cols]) -> y");
}

TEST(NewOperator, ComputesItsFunction) {
  Case c{.op = "Softsign"};
  c.set_input(0, Tensor::zeros(DType::f32, {2}));
  c.input(0).set_real(0, 1);
  c.input(0).set_real(1, -3);
  const Tensor y = right_outputs(run_oracle(*find_operator("Softsign"), c))[0];
  EXPECT_EQ(y.real(0), 0.5);
  EXPECT_EQ(y.real(1), -0.75);
}

}  // namespace
}  // namespace shapefuzz
