// Emits the tensor cores' instructions: wmma, mma.sync, ldmatrix and stmatrix. cudasim/matrix.hpp
// says which lane holds which elements.
//
// Each lane loads and stores its own elements, so the usual checks see them.

#include <bit>
#include <cstddef>

#include "cudasim/lower/ptx/emitter.hpp"

namespace shapefuzz::cudasim {
namespace {

// In wmma, an f16 fragment of A or B always has this many registers. If its elements need fewer,
// they are repeated.
constexpr int wmma_half_registers = 8;

Scalar sum_type_for(Scalar factor) {
  return !is_float(factor) ? Scalar::s32 : factor == Scalar::f64 ? factor : Scalar::f32;
}

// Takes the types of D, A, B and C from the opcode. mma names all four. wmma names only D and C if
// A and B are f16, and an NVVM intrinsic may name only the type of A and B.
void take_types(PtxOpcode& opcode, MatrixProduct& product) {
  std::vector<Scalar> types;
  while (const auto type = opcode.take_type()) types.push_back(type->scalar);
  if (types.size() == 1)
    types = {sum_type_for(types[0]), types[0], types[0], sum_type_for(types[0])};
  if (types.size() == 2) types = {types[0], Scalar::f16, Scalar::f16, types[1]};
  product.d_type = types.at(0);
  product.a_type = types.at(1);
  product.b_type = types.at(2);
  product.c_type = types.at(3);
}

void check_layout(const Fragment& fragment) {
  if (fragment.rows % 8 != 0 || fragment.columns % (4 * fragment.run) != 0 ||
      fragment.registers() > max_fragment_registers) {
    throw UnsupportedPtx();
  }
}

}  // namespace

std::vector<std::string> PtxEmitter::all_terms() const {
  std::vector<std::string> terms;
  for (const PtxOperand& each : statement_->operands) llvm::append_range(terms, each.terms);
  return terms;
}

void PtxEmitter::matrix_instruction(PtxOpcode& opcode) {
  opcode.drop({"sync", "aligned"});
  const MatrixProduct shape = opcode.take_matrix_shape();
  if (opcode.name().ends_with("matrix")) {
    if (shape.m != 8 || shape.n != 8) throw UnsupportedPtx();
    move_matrices(opcode);
  } else if (opcode.name() == "mma" || opcode.take("mma")) {
    multiply_matrices(opcode, shape);
  } else {
    move_fragment(opcode, shape);
  }
}

void PtxEmitter::multiply_matrices(PtxOpcode& opcode, MatrixProduct product) {
  // The layout words can be ignored. In wmma they matter only to loads and stores, and the one
  // shape of mma.sync that offers a choice of layout is not simulated.
  opcode.drop({"row", "col", "rn"});
  take_types(opcode, product);
  product.saturates = product.d_type == Scalar::s32 && opcode.take("satfinite");
  opcode.finish();
  for (const Fragment& each : {product.a(), product.b(), product.c(), product.d()}) {
    check_layout(each);
  }

  llvm::Type* word = ir_.getInt64Ty();
  Value* registers = ir_.make_local(llvm::ArrayType::get(word, sizeof(MatrixRegisters) / 8));
  const auto place = [&](std::size_t offset, int index) {
    return ir_.CreateConstGEP1_64(word, registers, offset / 8 + index);
  };
  const std::vector<std::string> terms = all_terms();
  int next = product.d().registers();
  const auto pass = [&](const Fragment& fragment, std::size_t offset, bool is_padded) {
    for (int index = 0; index < fragment.registers(); ++index) {
      ir_.CreateStore(read(terms.at(next + index), fragment.type), place(offset, index));
    }
    next += is_padded ? wmma_half_registers : fragment.registers();
  };
  const bool pads_factors = opcode.name() == "wmma" && product.a_type == Scalar::f16;
  store_product(product, registers);
  pass(product.a(), offsetof(MatrixRegisters, a), pads_factors);
  pass(product.b(), offsetof(MatrixRegisters, b), pads_factors);
  pass(product.c(), offsetof(MatrixRegisters, c), false);
  whole_warp_operation(WarpOperation::multiply_matrices, ir_.to_bits(registers), ir_.constant(0));
  for (int index = 0; index < product.d().registers(); ++index) {
    write(terms[index], ir_.CreateLoad(word, place(offsetof(MatrixRegisters, c), index)));
  }
}

// wmma.load has the operands {registers}, [address], stride. wmma.store has the address first.
void PtxEmitter::move_fragment(PtxOpcode& opcode, const MatrixProduct& shape) {
  const bool stores = opcode.take_one_of({"load", "store"}).value() == 1;
  const int matrix = opcode.take_one_of({"a", "b", "c", "d"}).value();
  const Scalar type = opcode.require_type().scalar;
  const Fragment fragment =
      matrix < 2 ? Fragment::of_factor(matrix == 0 ? shape.m : shape.n, shape.k, type)
                 : Fragment::of_sum(shape.m, shape.n, type);
  const bool rows_are_dense = (opcode.take_one_of({"row", "col"}).value() == 0) != (matrix == 1);
  Value* first = address(stores ? 0 : 1, opcode.take_space_is_shared());
  opcode.finish();
  check_layout(fragment);

  llvm::Type* element_type = ir_.getIntNTy(width_of(type));
  Value* stride = ir_.to_bits(input32(2));
  check_matrix_alignment(first, ir_.CreateMul(stride, ir_.getInt64(width_of(type) / 8)));
  Value* lane = ir_.to_bits(read_special("laneid"));
  Value* lane_row = ir_.CreateLShr(lane, 2);
  Value* lane_column = ir_.CreateMul(ir_.CreateAnd(lane, 3), ir_.getInt64(fragment.run));
  const auto place_of = [&](int element) {
    Value* major = ir_.CreateAdd(lane_row, ir_.getInt64(fragment.row_of(element)));
    Value* minor = ir_.CreateAdd(lane_column, ir_.getInt64(fragment.column_of(element)));
    if (!rows_are_dense) std::swap(major, minor);
    return ir_.CreateGEP(element_type, first, ir_.CreateAdd(ir_.CreateMul(major, stride), minor));
  };

  // The access is collective, so synchronise the lanes before and after it.
  sync_whole_warp();
  const auto& terms = operand(stores ? 1 : 0).terms;
  const int per_register = fragment.elements_per_register();
  for (int index = 0; index < fragment.registers(); ++index) {
    Value* bits = stores ? read(terms.at(index)) : ir_.getInt64(0);
    for (int part = 0; part < per_register; ++part) {
      Value* place = place_of(index * per_register + part);
      const int shift = part * width_of(type);
      if (stores) {
        ir_.CreateStore(ir_.CreateTrunc(ir_.CreateLShr(bits, shift), element_type), place);
      } else {
        Value* element = ir_.to_bits(ir_.CreateLoad(element_type, place));
        bits = ir_.CreateOr(bits, ir_.CreateShl(element, shift));
      }
    }
    for (int copy = index; !stores && copy < terms.size(); copy += fragment.registers()) {
      write(terms[copy], bits);
    }
  }
  sync_whole_warp();
}

// Loads or stores 8 by 8 matrices of 16-bit elements. Lane 8 * i + r has the address of row r of
// matrix i.
void PtxEmitter::move_matrices(PtxOpcode& opcode) {
  const bool stores = opcode.name() == "stmatrix";
  const bool transposes = opcode.take("trans");
  opcode.drop({"x1", "x2", "x4", "b16"});
  opcode.take_space_is_shared();
  opcode.finish();
  Value* own_row = ir_.to_bits(address(stores ? 0 : 1, true));
  Value* lane = read_special("laneid");
  Value* group = ir_.CreateLShr(lane, 2);
  Value* pair = ir_.CreateShl(ir_.CreateAnd(lane, 3), 1);
  llvm::Type* type = transposes ? ir_.getInt16Ty() : ir_.getInt32Ty();
  int first_row = 0;
  for (const std::string& term : operand(stores ? 1 : 0).terms) {
    Value* bits = stores ? read(term) : ir_.getInt64(0);
    for (std::uint64_t half = 0; half < (transposes ? 2 : 1); ++half) {
      Value* row = ir_.CreateAdd(transposes ? pair : group, ir_.constant(first_row + half));
      Value* found = whole_warp_operation(WarpOperation::shuffle_index, own_row, row);
      Value* start = ir_.CreateIntToPtr(ir_.CreateAnd(found, 0xffffffff), ir_.getPtrTy());
      check_matrix_alignment(start, ir_.getInt64(0));
      Value* place = ir_.CreateGEP(ir_.getInt16Ty(), start, transposes ? group : pair);
      if (stores) {
        ir_.CreateStore(ir_.CreateTrunc(ir_.CreateLShr(bits, 16 * half), type), place);
      } else {
        bits =
            ir_.CreateOr(ir_.CreateShl(ir_.to_bits(ir_.CreateLoad(type, place)), 16 * half), bits);
      }
    }
    if (!stores) write(term, bits);
    first_row += 8;
  }
  sync_whole_warp();
}

void PtxEmitter::store_product(const MatrixProduct& product, Value* place) {
  const auto words = std::bit_cast<std::array<std::uint64_t, sizeof product / 8>>(product);
  for (std::size_t index = 0; index < words.size(); ++index)
    ir_.CreateStore(ir_.getInt64(words[index]),
                    ir_.CreateConstGEP1_64(ir_.getInt64Ty(), place, index));
}

void PtxEmitter::check_matrix_alignment(Value* first, Value* row_bytes) {
  ir_.call_hook("cudasim_check_matrix", ir_.getVoidTy(), {ir_.to_bits(first), row_bytes});
}

}  // namespace shapefuzz::cudasim
