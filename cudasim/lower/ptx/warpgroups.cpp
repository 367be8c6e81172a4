// Emits wgmma. A thread passes its operands to the runtime on its stack: see cudasim/matrix.hpp.

#include <cstddef>

#include "cudasim/lower/product_registers.hpp"
#include "cudasim/lower/ptx/emitter.hpp"

namespace shapefuzz::cudasim {

void PtxEmitter::warpgroup_instruction(PtxOpcode& opcode) {
  opcode.drop({"sync", "aligned"});
  if (opcode.take("fence")) {
    ir_.call_hook("cudasim_product_fence", ir_.getVoidTy(), {});
  } else if (opcode.take("mma_async")) {
    multiply_in_warpgroup(opcode);
  } else if (!group_instruction(opcode, AsyncGroups::products)) {
    throw UnsupportedPtx();
  }
}

// The operands are D, A, B and whether to add to D. Floats then have the signs of A and B. Those of
// 16 bits then say, for each factor in shared memory, whether it is transposed.
void PtxEmitter::multiply_in_warpgroup(PtxOpcode& opcode) {
  using Operands = WarpgroupOperands;
  MatrixProduct product = opcode.take_matrix_shape();
  product.c_type = product.d_type = opcode.require_type().scalar;
  product.a_type = opcode.require_type().scalar;
  product.b_type = opcode.require_type().scalar;
  product.saturates = opcode.take("satfinite");
  opcode.finish();
  const std::vector<std::string>& sums = operand(0).terms;
  const std::vector<std::string>& a = operand(1).terms;
  const bool has_a_in_registers = a.size() == 4;
  if (product.m != 64 || product.n > 256 || product.n % 8 != 0 ||
      product.k * width_of(product.a_type) != 256 || 4 * sums.size() != product.d().registers())
    throw UnsupportedPtx();

  if (warpgroup_operands_ == nullptr)
    warpgroup_operands_ =
        ir_.make_local(llvm::ArrayType::get(ir_.getInt64Ty(), sizeof(Operands) / 8));
  const auto place = [&](std::size_t offset) {
    return ir_.CreateConstGEP1_64(ir_.getInt8Ty(), warpgroup_operands_, offset);
  };
  const auto pass = [&](std::size_t offset, Value* value) {
    ir_.CreateStore(value, place(offset))->setNoSanitizeMetadata();
  };
  const auto word = [&](const std::string& term) {
    return ir_.CreateTrunc(read(term, product.d_type), ir_.getInt32Ty());
  };
  const auto pass_factor = [&](std::size_t offset, Value* descriptor, std::size_t sign,
                               std::size_t transposed) {
    pass(offset + offsetof(Operands::Factor, descriptor), descriptor);
    pass(offset + offsetof(Operands::Factor, sign),
         sign < operand_count() ? input32(sign) : ir_.constant(1));
    pass(offset + offsetof(Operands::Factor, is_transposed),
         transposed < operand_count() ? input32(transposed) : ir_.constant(0));
  };
  store_product(product, warpgroup_operands_);
  pass_factor(offsetof(Operands, a), read(a.at(0)), 4, 6);
  pass_factor(offsetof(Operands, b), input(2), 5, has_a_in_registers ? 6 : 7);
  pass(offsetof(Operands, has_a_in_registers), ir_.constant(has_a_in_registers));
  pass(offsetof(Operands, accumulates), ir_.CreateZExt(input_predicate(3), ir_.getInt32Ty()));
  for (std::size_t index = 0; has_a_in_registers && index < a.size(); ++index) {
    pass(offsetof(Operands, a_registers) + 4 * index, word(a[index]));
    ir_.call_hook(product_factor_marker, ir_.getVoidTy(), {word(a[index])});
  }
  for (std::size_t index = 0; index < sums.size(); ++index)
    pass(offsetof(Operands, sums) + 4 * index, word(sums[index]));
  // Accumulators are written together, so checking the first and the last is enough.
  for (const std::string& term : {sums.front(), sums.back()})
    ir_.call_hook(product_sum_marker, ir_.getVoidTy(), {word(term)});

  Value* ticket = call_async_hook("product", ir_.getInt32Ty(), 0, {warpgroup_operands_});
  for (std::size_t index = 0; index < sums.size(); ++index) {
    llvm::LoadInst* sum =
        ir_.CreateLoad(ir_.getInt32Ty(), place(offsetof(Operands, sums) + 4 * index));
    sum->setNoSanitizeMetadata();
    write(sums[index],
          ir_.to_bits(ir_.call_pure_hook(product_result_marker, ir_.getInt32Ty(), {sum, ticket})));
  }
}

}  // namespace shapefuzz::cudasim
