// Makes the arithmetic that the source writes with operators follow nvcc's flags. Clang marks just
// those operations as `contract`, so what PTX or libdevice spells out is left as it is.

#include "cudasim/lower/builder.hpp"
#include "cudasim/lower/steps.hpp"

namespace shapefuzz::cudasim {
namespace {

bool is_from_an_operator(const llvm::Value* value) {
  const auto* operation = llvm::dyn_cast<llvm::FPMathOperator>(value);
  return operation != nullptr && operation->hasAllowContract();
}

// Fuses a sum or a difference with the first of its operands that is a product with no other use.
void contract(llvm::Instruction& sum) {
  const bool subtracts = sum.getOpcode() == llvm::Instruction::FSub;
  if (!subtracts && sum.getOpcode() != llvm::Instruction::FAdd) return;
  if (!sum.getType()->isFloatTy() && !sum.getType()->isDoubleTy()) return;
  for (const unsigned side : {0, 1}) {
    auto* product = llvm::dyn_cast<llvm::Instruction>(sum.getOperand(side));
    if (product == nullptr || product->getOpcode() != llvm::Instruction::FMul ||
        !is_from_an_operator(product) || !product->hasOneUse()) {
      continue;
    }
    Builder ir(&sum);
    llvm::Value* factor = product->getOperand(0);
    llvm::Value* addend = sum.getOperand(1 - side);
    if (subtracts && side == 0) addend = ir.CreateFNeg(addend);
    if (subtracts && side == 1) factor = ir.CreateFNeg(factor);
    replace(sum, ir.CreateIntrinsic(sum.getType(), llvm::Intrinsic::fma,
                                    {factor, product->getOperand(1), addend}, &sum));
    product->eraseFromParent();
    return;
  }
}

std::optional<Opcode> opcode_of(const llvm::Instruction& operation) {
  switch (operation.getOpcode()) {
    case llvm::Instruction::FAdd: return Opcode::add;
    case llvm::Instruction::FSub: return Opcode::subtract;
    case llvm::Instruction::FMul: return Opcode::multiply;
    case llvm::Instruction::FDiv: return Opcode::divide;
    case llvm::Instruction::FNeg: return Opcode::negate;
    case llvm::Instruction::FCmp: return Opcode::test;
    default:
      return callee_name(&operation) == "llvm.fma.f32" ? std::optional(Opcode::multiply_add)
                                                       : std::nullopt;
  }
}

std::uint8_t outcomes_of(const llvm::FCmpInst& comparison) {
  const auto if_holds = [&](llvm::CmpInst::Predicate bit, std::uint8_t outcome) {
    return (comparison.getPredicate() & bit) != 0 ? outcome : 0;
  };
  return if_holds(llvm::CmpInst::FCMP_OLT, outcome::less) |
         if_holds(llvm::CmpInst::FCMP_OEQ, outcome::equal) |
         if_holds(llvm::CmpInst::FCMP_OGT, outcome::greater) |
         if_holds(llvm::CmpInst::FCMP_UNO, outcome::unordered);
}

// Replaces an f32 operation with the PTX instruction that nvcc chooses, if the host lacks that.
void use_ptx_instruction(llvm::Instruction& operation, const BuildOptions& options) {
  const std::optional<Opcode> opcode = opcode_of(operation);
  if (!opcode || !operation.getOperand(0)->getType()->isFloatTy()) return;
  Instruction instruction = {.opcode = *opcode, .type = Scalar::f32, .source = Scalar::f32};
  if (options.flushes_subnormals) instruction.add(Modifier::flush_subnormals);
  if (options.divides_approximately && opcode == Opcode::divide)
    instruction.add(Modifier::approximate);
  if (instruction.modifiers == 0) return;
  if (const auto* comparison = llvm::dyn_cast<llvm::FCmpInst>(&operation))
    instruction.outcomes = outcomes_of(*comparison);

  Builder ir(&operation);
  std::vector<llvm::Value*> operands;
  for (llvm::Value* operand : operation.operands()) {
    if (operand->getType()->isFloatTy()) operands.push_back(ir.to_bits(operand));
  }
  replace(operation,
          ir.from_bits(ir.compute_float(ir.encoded(instruction), operands), operation.getType()));
}

}  // namespace

void follow_arithmetic_flags(llvm::Function& function, const BuildOptions& options) {
  const auto operations = [&] {
    std::vector<llvm::Instruction*> all = instructions_of(function);
    std::erase_if(all, [](const llvm::Instruction* one) { return !is_from_an_operator(one); });
    return all;
  };
  if (options.contracts) {
    // Products are left out of the list, since contracting erases some.
    std::vector<llvm::Instruction*> sums = operations();
    std::erase_if(sums, [](auto* one) { return one->getOpcode() == llvm::Instruction::FMul; });
    for (llvm::Instruction* sum : sums) contract(*sum);
  }
  for (llvm::Instruction* operation : operations()) use_ptx_instruction(*operation, options);
  // The host's compiler must not fuse any others.
  for (llvm::Instruction* operation : operations()) operation->setHasAllowContract(false);
}

}  // namespace shapefuzz::cudasim
