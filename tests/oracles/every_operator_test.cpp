// What must hold of every operator in the registry, so that a new one is tested by existing.

#include <gtest/gtest.h>

#include "oracles/contract/admission.hpp"
#include "oracles/framework/compare.hpp"
#include "tests/oracles/sampling.hpp"

namespace shapefuzz {
namespace {

constexpr int sample_size = 1500;

class Share {
 public:
  void count(int64_t part, int64_t whole = 1) {
    part_ += part;
    whole_ += whole;
  }
  double value() const {
    return whole_ == 0 ? 0 : static_cast<double>(part_) / static_cast<double>(whole_);
  }

 private:
  int64_t part_ = 0;
  int64_t whole_ = 0;
};

bool has_finite_inputs(const Case& c) {
  return std::ranges::all_of(c.inputs,
                             [](const auto& input) { return !input || input->is_finite(); });
}

// A change that knows nothing of the bound: by a quarter, and by at least a quarter.
void change(Tensor& tensor, int64_t position) {
  if (!is_float(tensor.dtype))
    return tensor.set_integer(position,
                              tensor.integer(position) ^ (tensor.dtype == DType::boolean ? 1 : 2));
  const double value = tensor.real(position);
  tensor.set_real(position, std::isfinite(value)
                                ? value - std::copysign(std::max(std::fabs(value), 1.0) / 4, value)
                                : 0);
}

// Far enough from zero that no underflow explains a zero.
bool is_plainly_not_zero(const Tensor& tensor) {
  for (int64_t position = 0; position < tensor.size(); ++position) {
    if (std::fabs(tensor.real(position)) > 1e-3) return true;
  }
  return false;
}

// Before the engine's retries, which would hide a generator that seldom succeeds.
double share_of_valid_outlines(const Operator& op) {
  Share valid;
  for_each_draw(sample_size, [&](Choices& choose) {
    Case c{.op = op.name};
    const DTypeSet dtypes = op.inputs[0].dtypes;
    Draft draft(c, dtypes[choose.integer(0, dtypes.size() - 1)], false);
    op.draw(choose, draft);
    // The engine would choose these types.
    for (std::size_t position = 0; position < c.inputs.size(); ++position) {
      const DTypeSet allowed = op.input_at(position, c.inputs.size()).dtypes;
      if (draft.is_untyped(position) && !allowed.contains(draft.dtype))
        c.input(position).dtype = allowed[0];
    }
    op.fill_defaults(c);
    valid.count(op.infer(c).validity.is_defined());
  });
  return valid.value();
}

class EveryOperator : public testing::TestWithParam<const Operator*> {};

TEST_P(EveryOperator, DrawsValidCasesAndTellsRightFromWrong) {
  const Contract contract(GetParam()->name.str() + "(*)");
  Share valid, undecided, changes_caught, zeros_caught;
  Random random(2);
  for_each_case(contract, sample_size, [&](const Case& c, const OracleResult& answer) {
    valid.count(answer.validity().is_defined());
    if (!answer.validity().is_defined()) return;
    Buffer<Tensor> outputs = right_outputs(answer);
    ASSERT_TRUE(std::ranges::equal(outputs, answer.types, std::equal_to<TensorType>()));
    const Differences differences = compare(answer.expected, outputs);
    ASSERT_EQ(differences.wrong, 0);
    if (!has_finite_inputs(c)) return;
    if (is_float(outputs[0].dtype))
      undecided.count(differences.undecided, differences.undecided + differences.decided);

    Tensor& victim = outputs[random.below(outputs.size())];
    if (victim.size() == 0 || differences.undecided > 0) return;
    const bool can_zero = is_plainly_not_zero(victim);
    change(victim, random.between(0, victim.size() - 1));
    changes_caught.count(compare(answer.expected, outputs).wrong > 0);
    victim = Tensor::zeros(victim.dtype, victim.shape);
    if (can_zero) zeros_caught.count(compare(answer.expected, outputs).wrong > 0);
  });

  const double valid_share = valid.value() * share_of_valid_outlines(*GetParam());
  fmt::print("{:<20} valid {:.3f}  undecided {:.3f}  changes caught {:.3f}  zeros caught {:.3f}\n",
             GetParam()->name.view(), valid_share, undecided.value(), changes_caught.value(),
             zeros_caught.value());
  EXPECT_GE(valid_share, 0.9);
  EXPECT_LT(undecided.value(), 0.1);
  // The rest are cases such as a sum that cancels in bf16, where a right kernel can be as far off.
  EXPECT_GE(changes_caught.value(), 0.95);
  EXPECT_GE(zeros_caught.value(), 0.95);
}

TEST_P(EveryOperator, RulesOnDamagedCasesAndAdmitsItsOwn) {
  const Contract contract(GetParam()->name.str() + "(*) with validates");
  int not_defined = 0;
  for_each_case(contract, sample_size, [&](const Case& drawn, const OracleResult& answer) {
    Case c = drawn;
    ASSERT_NO_THROW(contract.op().check_form(c));
    ASSERT_EQ(find_violation(contract, c), std::nullopt);
    if (answer.validity().is_defined()) return;
    ++not_defined;
    ASSERT_STRNE(answer.validity().why, "");
  });
  // A function of one tensor takes any shape.
  const bool can_be_misused = contract.op().inputs.size() > 1 || contract.op().is_variadic();
  EXPECT_TRUE(not_defined > 0 || !can_be_misused);
}

INSTANTIATE_TEST_SUITE_P(Registry, EveryOperator, testing::ValuesIn(all_operators()),
                         [](const auto& entry) { return entry.param->name.str(); });

}  // namespace
}  // namespace shapefuzz
