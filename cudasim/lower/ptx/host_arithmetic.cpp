#include "cudasim/lower/ptx/host_arithmetic.hpp"

#include "cudasim/lower/ptx/parser.hpp"

namespace shapefuzz::cudasim {
namespace {

using llvm::CmpInst;
using llvm::Value;

CmpInst::Predicate float_predicate(std::uint8_t outcomes) {
  const auto if_has = [&](std::uint8_t one, int bit) { return (outcomes & one) != 0 ? bit : 0; };
  return static_cast<CmpInst::Predicate>(
      if_has(outcome::less, CmpInst::FCMP_OLT) | if_has(outcome::equal, CmpInst::FCMP_OEQ) |
      if_has(outcome::greater, CmpInst::FCMP_OGT) | if_has(outcome::unordered, CmpInst::FCMP_UNO));
}

CmpInst::Predicate integer_predicate(std::uint8_t outcomes, bool has_sign) {
  using namespace outcome;
  if (outcomes == equal) return CmpInst::ICMP_EQ;
  if (outcomes == (less | greater)) return CmpInst::ICMP_NE;
  const CmpInst::Predicate below = has_sign ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT;
  const CmpInst::Predicate strict =
      (outcomes & less) != 0 ? below : CmpInst::getSwappedPredicate(below);
  return (outcomes & equal) != 0 ? CmpInst::getNonStrictPredicate(strict) : strict;
}

Value* on_floats(Builder& ir, const Instruction& instruction, const std::vector<Value*>& inputs) {
  if (instruction.type < Scalar::f32 || instruction.source != instruction.type ||
      instruction.rounding != Rounding::nearest || instruction.modifiers != 0) {
    return nullptr;
  }
  llvm::Type* type = host_float_type(ir, instruction.type);
  const auto real = [&](int index) { return ir.from_bits(inputs.at(index), type); };
  switch (instruction.opcode) {
    case Opcode::add: return ir.CreateFAdd(real(0), real(1));
    case Opcode::subtract: return ir.CreateFSub(real(0), real(1));
    case Opcode::multiply: return ir.CreateFMul(real(0), real(1));
    case Opcode::divide: return ir.CreateFDiv(real(0), real(1));
    case Opcode::absolute: return ir.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, real(0));
    case Opcode::square_root: return ir.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, real(0));
    case Opcode::test:
      return ir.CreateFCmp(float_predicate(instruction.outcomes), real(0), real(1));
    case Opcode::multiply_add:
      return ir.CreateIntrinsic(type, llvm::Intrinsic::fma, {real(0), real(1), real(2)});
    default: return nullptr;
  }
}

// Operands are extended to 64 bits, and the caller narrows the result.
Value* on_integers(Builder& ir, const Instruction& instruction, const std::vector<Value*>& inputs) {
  const bool has_sign = is_signed(instruction.source);
  const auto extended = [&](int index, int width, bool by_sign) {
    return ir.CreateIntCast(ir.CreateTrunc(inputs.at(index), ir.getIntNTy(width)), ir.getInt64Ty(),
                            by_sign);
  };
  const auto x = [&](int index) { return extended(index, width_of(instruction.source), has_sign); };
  const auto extreme = [&](llvm::Intrinsic::ID if_signed, llvm::Intrinsic::ID otherwise) {
    return ir.CreateBinaryIntrinsic(has_sign ? if_signed : otherwise, x(0), x(1));
  };
  // PTX shifts every bit out if the amount is too large, and the host does not.
  const auto shifted = [&](llvm::Instruction::BinaryOps shift) {
    Value* amount = extended(1, 32, false);
    Value* most = ir.getInt64(63);
    Value* result =
        ir.CreateBinOp(shift, x(0), ir.CreateBinaryIntrinsic(llvm::Intrinsic::umin, amount, most));
    if (shift == llvm::Instruction::AShr) return result;
    return ir.CreateSelect(ir.CreateICmpULE(amount, most), result, ir.getInt64(0));
  };
  switch (instruction.opcode) {
    case Opcode::convert: return x(0);
    case Opcode::add: return ir.CreateAdd(inputs.at(0), inputs.at(1));
    case Opcode::subtract: return ir.CreateSub(inputs.at(0), inputs.at(1));
    case Opcode::negate: return ir.CreateNeg(inputs.at(0));
    case Opcode::multiply: return ir.CreateMul(x(0), x(1));
    case Opcode::multiply_add: return ir.CreateAdd(ir.CreateMul(x(0), x(1)), inputs.at(2));
    case Opcode::bit_and: return ir.CreateAnd(inputs.at(0), inputs.at(1));
    case Opcode::bit_or: return ir.CreateOr(inputs.at(0), inputs.at(1));
    case Opcode::bit_xor: return ir.CreateXor(inputs.at(0), inputs.at(1));
    case Opcode::bit_not: return ir.CreateNot(inputs.at(0));
    case Opcode::shift_left: return shifted(llvm::Instruction::Shl);
    case Opcode::shift_right:
      return shifted(has_sign ? llvm::Instruction::AShr : llvm::Instruction::LShr);
    case Opcode::minimum: return extreme(llvm::Intrinsic::smin, llvm::Intrinsic::umin);
    case Opcode::maximum: return extreme(llvm::Intrinsic::smax, llvm::Intrinsic::umax);
    case Opcode::test:
      return ir.to_bits(
          ir.CreateICmp(integer_predicate(instruction.outcomes, has_sign), x(0), x(1)));
    default: return nullptr;
  }
}

}  // namespace

Value* compute_on_host(Builder& ir, const Instruction& instruction,
                       const std::vector<Value*>& inputs) {
  if (instruction.lanes != 1) return nullptr;
  if (is_float(instruction.type) || is_float(instruction.source)) {
    Value* result = on_floats(ir, instruction, inputs);
    return result == nullptr ? nullptr : ir.to_bits(result);
  }
  const bool is_wide = instruction.has(Modifier::wide);
  if (std::popcount(instruction.modifiers) > (is_wide ? 1 : 0)) return nullptr;
  Value* result = on_integers(ir, instruction, inputs);
  if (result == nullptr) return nullptr;
  const int width = width_of(instruction.type) * (is_wide ? 2 : 1);
  return ir.CreateIntCast(ir.CreateTrunc(result, ir.getIntNTy(width)), ir.getInt64Ty(),
                          is_signed(instruction.type));
}

llvm::Type* host_float_type(Builder& ir, Scalar scalar) {
  if (scalar != Scalar::f32 && scalar != Scalar::f64) throw UnsupportedPtx();
  return scalar == Scalar::f32 ? ir.getFloatTy() : ir.getDoubleTy();
}

}  // namespace shapefuzz::cudasim
