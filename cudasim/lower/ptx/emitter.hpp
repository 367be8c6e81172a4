// Lowers the PTX in one function to IR. Every register is an i64 local that holds raw bits.
//
// emitter.cpp handles registers and control flow. instructions.cpp hands each instruction to the
// file for its kind.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "cudasim/abi.hpp"
#include "cudasim/lower/builder.hpp"
#include "cudasim/lower/ptx/module_parser.hpp"
#include "cudasim/lower/ptx/opcode.hpp"
#include "cudasim/lower/ptx/parser.hpp"
#include "cudasim/lower/ptx/source_lines.hpp"

namespace shapefuzz::cudasim {

// Returns the bits of a literal. `type` says how to encode one like 1.5.
std::uint64_t parse_number(llvm::StringRef text, Scalar type);

// Adds a variable that is not local to the module. It holds zeros.
llvm::GlobalVariable* add_variable(llvm::Module& module, const PtxVariable& variable);

// A function that a PTX module only declares is called through an adapter, whose name has this
// prefix.
constexpr const char* adapter_prefix = "ptx.";
// Returns the name in the IR of what PTX calls `name`.
std::string ptx_symbol(const llvm::Module& module, std::string_view name);

class PtxEmitter {
 public:
  explicit PtxEmitter(llvm::LLVMContext& context) : ir_(context) {}

  // Replaces `call`, which is inline assembly or an intrinsic, with IR that does what `ptx` says. A
  // statement that is not simulated becomes a call that stops the run if it is reached.
  void replace(llvm::CallInst& call, std::string_view ptx);

  // Gives `function` the body of `ptx`. Its arguments point to the results and parameters.
  void define(llvm::Function& function, const PtxFunction& ptx, SourceLines& lines);

 private:
  using Value = llvm::Value;

  void bind_operands(llvm::CallInst& call, int results);
  void make_labels(const std::vector<PtxStatement>& statements);
  void emit(const PtxStatement& statement);
  void declare(const PtxVariable& variable, const std::string& term);
  // Returns the address of a variable, a parameter or a function, or null for any other term.
  Value* symbol(std::string_view term);
  void call(PtxOpcode& opcode);
  void leave(PtxOpcode& opcode);

  // These read and write a term (see PtxOperand). `type` says how to encode a literal like 1.5.
  Value* read(std::string_view term, Scalar type = Scalar::u64);
  llvm::AllocaInst* local_for(const std::string& name);
  Value* read_special(std::string_view name);
  void write(const std::string& term, Value* bits);
  // These access the operands of the current statement. `output` writes operand 0.
  const PtxOperand& operand(std::size_t index) const;
  std::size_t operand_count() const { return statement_->operands.size(); }
  Value* input(std::size_t index, Scalar type = Scalar::u64);
  Value* input32(std::size_t index) { return ir_.CreateTrunc(input(index), ir_.getInt32Ty()); }
  // Returns an i64 that holds all of a .b64 or .u64 operand, and the low 32 bits of any other.
  Value* input_bits(std::size_t index, Scalar type) {
    return type == Scalar::u64 ? input(index) : ir_.to_bits(input32(index));
  }
  Value* predicate(std::string_view term) { return ir_.CreateTrunc(read(term), ir_.getInt1Ty()); }
  Value* input_predicate(std::size_t index) { return predicate(operand(index).terms.at(0)); }
  void output(Value* value) { write(operand(0).terms.at(0), ir_.to_bits(value)); }

  void emit_instruction(PtxOpcode& opcode);
  void move(PtxOpcode& opcode);
  void arithmetic(PtxOpcode& opcode);
  void carrying_arithmetic(PtxOpcode& opcode, bool sets_carry);
  // `rounds_ties_away` is 1 or 0.
  void round_to_tf32(Value* rounds_ties_away);
  void convert_fp8(PtxOpcode& opcode, Fp8Format format);
  void copy_sign(PtxOpcode& opcode);
  void test_property(PtxOpcode& opcode);
  Value* compute(const Instruction& instruction, std::vector<Value*> inputs);

  struct MemoryOrder {
    bool is_atomic;
    bool is_volatile;
    bool releases;
    Scope scope;
  };
  static MemoryOrder take_memory_order(PtxOpcode& opcode);
  void set_order(llvm::LoadInst& load, const MemoryOrder& order);
  void set_order(llvm::StoreInst& store, const MemoryOrder& order);
  // The last `coordinates` terms of the operand are not part of the address.
  Value* address(std::size_t index, bool is_shared, std::size_t coordinates = 0);
  void load_or_store(PtxOpcode& opcode);
  void atomic(PtxOpcode& opcode);
  void address_space(PtxOpcode& opcode);
  void cluster_address(PtxOpcode& opcode);

  Value* call_async_hook(llvm::StringRef name, llvm::Type* result, std::uint32_t flags,
                         llvm::ArrayRef<Value*> arguments);
  bool group_instruction(PtxOpcode& opcode, AsyncGroups groups);
  void async_copy(PtxOpcode& opcode);
  void bulk_copy(PtxOpcode& opcode);
  void async_store(PtxOpcode& opcode);
  void tensor_map(PtxOpcode& opcode);
  Value* on_stack(llvm::Type* type, llvm::ArrayRef<std::string> terms, Scalar scalar);
  void mbarrier(PtxOpcode& opcode);

  void fence(PtxOpcode& opcode);
  void barrier(PtxOpcode& opcode);
  void set_registers(PtxOpcode& opcode);
  void warp_instruction(PtxOpcode& opcode);
  void warp_operation(WarpOperation operation, Value* value, Value* selector, Value* bounds);
  Value* call_warp_hook(WarpOperation operation, Value* value, Value* mask, Value* selector,
                        Value* bounds);
  Value* whole_warp_operation(WarpOperation operation, Value* value, Value* lane);
  void sync_whole_warp();

  std::vector<std::string> all_terms() const;
  void matrix_instruction(PtxOpcode& opcode);
  void multiply_matrices(PtxOpcode& opcode, MatrixProduct product);
  void move_fragment(PtxOpcode& opcode, const MatrixProduct& shape);
  void move_matrices(PtxOpcode& opcode);
  void check_matrix_alignment(Value* first, Value* row_bytes);
  void store_product(const MatrixProduct& product, Value* place);

  void warpgroup_instruction(PtxOpcode& opcode);
  void multiply_in_warpgroup(PtxOpcode& opcode);

  Builder ir_;
  PtxParser parser_;
  const PtxStatement* statement_ = nullptr;
  std::map<std::string, llvm::AllocaInst*, std::less<>> registers_;
  std::map<std::string, Value*, std::less<>> immediates_;
  std::map<std::string, Value*, std::less<>> variables_;
  // Whether the statements are a whole function's, and not those of an asm statement.
  bool is_whole_function_ = false;
  std::map<std::string, llvm::BasicBlock*> labels_;
  Value* warpgroup_operands_ = nullptr;  // All wgmmas of the function use the same local.
};

}  // namespace shapefuzz::cudasim
