// Lowers the PTX in one function to IR. Every register is an i64 local that holds raw bits.
//
// emitter.cpp handles registers and control flow. The instructions themselves are in
// instructions.cpp, matrices.cpp and mbarrier.cpp.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "cudasim/abi.hpp"
#include "cudasim/lower/builder.hpp"
#include "cudasim/lower/ptx/opcode.hpp"
#include "cudasim/lower/ptx/parser.hpp"

namespace shapefuzz::cudasim {

class PtxEmitter {
 public:
  explicit PtxEmitter(llvm::LLVMContext& context) : ir_(context) {}

  // Replaces `call`, which is inline assembly or an intrinsic, with IR that does what `ptx` says. A
  // statement that is not simulated becomes a call that stops the run if it is reached.
  void replace(llvm::CallInst& call, std::string_view ptx);

 private:
  using Value = llvm::Value;

  void bind_operands(llvm::CallInst& call, int results);
  void emit(const PtxStatement& statement);

  // These read and write a term (see PtxOperand). `type` says how to encode a literal like 1.5.
  Value* read(std::string_view term, Scalar type = Scalar::u64);
  Value* read_special(std::string_view name);
  void write(const std::string& term, Value* bits);
  // These access the operands of the current statement. `output` writes operand 0.
  const PtxOperand& operand(std::size_t index) const;
  std::size_t operand_count() const { return statement_->operands.size(); }
  Value* input(std::size_t index, Scalar type = Scalar::u64);
  Value* input32(std::size_t index) { return ir_.CreateTrunc(input(index), ir_.getInt32Ty()); }
  Value* predicate(std::string_view term) { return ir_.CreateTrunc(read(term), ir_.getInt1Ty()); }
  Value* input_predicate(std::size_t index) { return predicate(operand(index).terms.at(0)); }
  void output(Value* value) { write(operand(0).terms.at(0), ir_.to_bits(value)); }

  void emit_instruction(PtxOpcode& opcode);
  void move(PtxOpcode& opcode);
  void arithmetic(PtxOpcode& opcode);
  void carrying_arithmetic(PtxOpcode& opcode, bool sets_carry);
  Value* compute_natively(const Instruction& instruction, const std::vector<Value*>& inputs);
  Value* compute(const Instruction& instruction, std::vector<Value*> inputs);

  struct MemoryOrder {
    bool is_atomic;
    bool is_volatile;
  };
  MemoryOrder take_memory_order(PtxOpcode& opcode);
  Value* address(std::size_t index, bool is_shared);
  void load_or_store(PtxOpcode& opcode);
  void atomic(PtxOpcode& opcode);
  void async_copy(PtxOpcode& opcode);
  void address_space(PtxOpcode& opcode);

  void barrier(PtxOpcode& opcode);
  void warp_instruction(PtxOpcode& opcode);
  void warp_operation(WarpOperation operation, Value* value, Value* selector, Value* bounds);
  Value* call_warp_hook(WarpOperation operation, Value* value, Value* mask, Value* selector,
                        Value* bounds);

  void mbarrier(PtxOpcode& opcode);
  Value* arrive(Value* barrier, Value* count, bool drops);

  std::vector<std::string> all_terms() const;
  Value* whole_warp_operation(WarpOperation operation, Value* value, Value* lane);
  void matrix_instruction(PtxOpcode& opcode);
  void multiply_matrices(PtxOpcode& opcode, MatrixProduct product);
  void move_fragment(PtxOpcode& opcode, const MatrixProduct& shape);
  void load_matrices(PtxOpcode& opcode);
  void check_matrix_alignment(Value* first, Value* row_bytes);

  Builder ir_;
  PtxParser parser_;
  const PtxStatement* statement_ = nullptr;
  std::map<std::string, llvm::AllocaInst*, std::less<>> registers_;
  std::map<std::string, Value*, std::less<>> immediates_;
  std::map<std::string, llvm::BasicBlock*> labels_;
};

}  // namespace shapefuzz::cudasim
