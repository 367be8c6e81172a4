// Emits the PTX instructions that only compute. Those that the host lacks become a call of
// runtime/math.

#include <array>

#include "cudasim/lower/ptx/emitter.hpp"
#include "cudasim/lower/ptx/host_arithmetic.hpp"

namespace shapefuzz::cudasim {
namespace {

const std::string carry_register = "#carry";

}  // namespace

// Emits mov, which can also pack or unpack a register, as in `mov.b32 {low, high}, pair`.
void PtxEmitter::move(PtxOpcode& opcode) {
  if (opcode.take("pred")) return output(input_predicate(1));
  const Scalar type = opcode.require_type().scalar;
  const auto& sources = operand(1).terms;
  const auto& targets = operand(0).terms;
  if (sources.empty() || targets.empty()) throw UnsupportedPtx();
  const auto part = [&](Value* bits, std::size_t parts) {
    return ir_.CreateAnd(bits, llvm::maskTrailingOnes<std::uint64_t>(width_of(type) / parts));
  };
  Value* whole = part(read(sources[0], type), sources.size());
  for (std::size_t index = 1; index < sources.size(); ++index) {
    whole = ir_.CreateOr(whole, ir_.CreateShl(part(read(sources[index]), sources.size()),
                                              index * width_of(type) / sources.size()));
  }
  for (std::size_t index = 0; index < targets.size(); ++index) {
    write(targets[index],
          part(ir_.CreateLShr(whole, index * width_of(type) / targets.size()), targets.size()));
  }
}

void PtxEmitter::arithmetic(PtxOpcode& opcode) {
  const std::string& name = opcode.name();
  const bool sets_carry = opcode.take("cc");
  if (sets_carry || name == "addc" || name == "subc" || name == "madc") {
    carrying_arithmetic(opcode, sets_carry);
    return;
  }
  Instruction instruction = opcode.take_arithmetic(name);
  if (operand(0).terms.size() != 1) throw UnsupportedPtx();
  std::vector<Value*> inputs;
  for (std::size_t index = 1; index < operand_count(); ++index) {
    inputs.push_back(input(index, instruction.source));
  }
  if (instruction.opcode == Opcode::convert && instruction.lanes == 2) {
    // cvt.f16x2.f32 takes two operands, and the first becomes the high half.
    instruction.lanes = 1;
    output(ir_.CreateOr(ir_.CreateShl(compute(instruction, {inputs.at(0)}), 16),
                        compute(instruction, {inputs.at(1)})));
  } else {
    Value* result = compute(instruction, inputs);
    output(statement_->opcode.ends_with(".pred") ? ir_.CreateAnd(result, 1) : result);
  }
}

// Each form converts a pair: two f32 or an f16x2 to 8-bit floats, or those to an f16x2. Of two
// operands, the first becomes the high half.
// tf32 drops the low 13 bits of an f32. Rounding a NaN's bits would make it 0 or an infinity.
void PtxEmitter::round_to_tf32(Value* rounds_ties_away) {
  Value* bits = input32(1);
  Value* is_nan = ir_.CreateICmpUGT(ir_.CreateAnd(bits, 0x7fffffff), ir_.constant(0x7f800000));
  Value* raised = ir_.CreateAdd(ir_.CreateAdd(bits, ir_.constant(0xfff)), rounds_ties_away);
  output(ir_.CreateAnd(ir_.CreateSelect(is_nan, ir_.constant(0x7fffffff), raised), 0xffffe000));
}

void PtxEmitter::convert_fp8(PtxOpcode& opcode, Fp8Format format) {
  const bool narrows = opcode.take("satfinite");
  opcode.drop({"rn", "e4m3x2", "e5m2x2"});
  const PtxOpcode::Type other = opcode.require_type();
  opcode.finish();
  const auto convert = [&](Value* bits) {
    return narrows ? ir_.call_pure_hook("cudasim_to_fp8", ir_.getInt64Ty(),
                                        {ir_.constant(format), ir_.constant(other.scalar), bits})
                   : ir_.call_pure_hook("cudasim_fp8_to_f16", ir_.getInt64Ty(),
                                        {ir_.constant(format), bits});
  };
  const int from_width = narrows ? 16 : 8, to_width = narrows ? 8 : 16;
  Value* first = input(1, other.scalar);
  Value* high = convert(other.lanes == 2 ? ir_.CreateLShr(first, from_width) : first);
  Value* low = convert(other.lanes == 2 ? first : input(2, other.scalar));
  output(ir_.CreateOr(ir_.CreateShl(high, to_width), low));
}

// The result has the first operand's sign and the second's magnitude.
void PtxEmitter::copy_sign(PtxOpcode& opcode) {
  const Scalar scalar = opcode.require_type().scalar;
  llvm::Type* type = host_float_type(ir_, scalar);
  output(ir_.CreateCopySign(ir_.from_bits(input(2, scalar), type),
                            ir_.from_bits(input(1, scalar), type)));
}

void PtxEmitter::test_property(PtxOpcode& opcode) {
  // PTX counts zero as normal.
  const std::array classes = {
      llvm::fcFinite,   llvm::fcInf, ~llvm::fcNan, llvm::fcNan, llvm::fcNormal | llvm::fcZero,
      llvm::fcSubnormal};
  const int property =
      opcode.take_one_of({"finite", "infinite", "number", "notanumber", "normal", "subnormal"})
          .value();
  const Scalar scalar = opcode.require_type().scalar;
  output(ir_.createIsFPClass(ir_.from_bits(input(1, scalar), host_float_type(ir_, scalar)),
                             classes.at(property)));
}

void PtxEmitter::carrying_arithmetic(PtxOpcode& opcode, bool sets_carry) {
  const std::string_view name = std::string_view(opcode.name()).substr(0, 3);
  const Instruction product = opcode.take_arithmetic("mul");
  const int width = width_of(product.type);
  const auto widen = [&](Value* bits) {
    return ir_.CreateZExt(ir_.CreateTrunc(bits, ir_.getIntNTy(width)), ir_.getInt128Ty());
  };
  const bool multiplies = name == "mad";
  const auto operation = name == "sub" ? llvm::Instruction::Sub : llvm::Instruction::Add;
  Value* first = multiplies ? compute(product, {input(1), input(2)}) : input(1);
  Value* total = ir_.CreateBinOp(operation, widen(first), widen(input(multiplies ? 3 : 2)));
  if (name != opcode.name()) total = ir_.CreateBinOp(operation, total, widen(read(carry_register)));
  if (sets_carry) {
    write(carry_register,
          ir_.to_bits(ir_.CreateTrunc(ir_.CreateLShr(total, width), ir_.getInt1Ty())));
  }
  output(ir_.CreateTrunc(total, ir_.getIntNTy(width)));
}

llvm::Value* PtxEmitter::compute(const Instruction& instruction, std::vector<Value*> inputs) {
  if (Value* result = compute_on_host(ir_, instruction, inputs)) return result;
  const bool on_floats = is_float(instruction.type) || is_float(instruction.source);
  const bool takes_three = instruction.opcode == Opcode::multiply_add;
  if (inputs.size() > (!on_floats ? 4 : takes_three ? 3 : 2)) throw UnsupportedPtx();
  if (on_floats) return ir_.compute_float(ir_.encoded(instruction), inputs);
  inputs.resize(4, ir_.getInt64(0));
  inputs.insert(inputs.begin(), ir_.encoded(instruction));
  return ir_.call_pure_hook("cudasim_integer", ir_.getInt64Ty(), inputs);
}

}  // namespace shapefuzz::cudasim
