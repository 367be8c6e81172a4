// Turns TTIR into a Kernel's steps. Each family of operations is in a file of its own, and adds its
// functions to one table.
#pragma once

#include <span>

#include <shapefuzz/vectorized.hpp>

#include "tritonsim/kernel.hpp"

namespace shapefuzz::tritonsim {

class Builder;
using Lowering = std::function<void(Builder&, const Operation&)>;
using Lowerings = std::map<std::string, Lowering>;

void add_arithmetic(Lowerings& table);
void add_conversions(Lowerings& table);
void add_functions(Lowerings& table);
void add_shapes(Lowerings& table);
void add_reductions(Lowerings& table);
void add_control_flow(Lowerings& table);
void add_accesses(Lowerings& table);
void add_assembly(Lowerings& table);

using Values = std::vector<Value>;

// A place among the steps. A jump to it may be emitted before it is placed.
using Label = std::shared_ptr<std::size_t>;
inline Label new_label() { return std::make_shared<std::size_t>(); }

class Builder {
 public:
  Builder(const Operation& module, const Assembler& assembler)
      : module_(module), assembler_(assembler) {}
  Kernel build() &&;

  Kernel& kernel() { return kernel_; }
  const Assembler& assembler() const { return assembler_; }
  const Operation& function(const std::string& name) const;

  // These are about the operation that is being lowered. A missing operand is an empty Value.
  Value operand(std::size_t index);
  Values operands();
  Value result(std::size_t index = 0);
  Values results();
  // Adds a step that computes the results that have been asked for from the operands.
  void emit(std::function<void(Program&)> run);
  // Does the same for a step whose time goes to loops over its lanes.
  void emit_vectorized(const auto& run) {
    emit([=](Program& program) { vectorized(run, program); });
  }
  [[noreturn]] void refuse(const std::string& what) const;

  Value allocate(const Type& type);
  // Gives each definition lanes of its own.
  Values define(std::span<const Definition> definitions);
  // Makes each definition stand for existing lanes.
  void alias(std::span<const Definition> definitions, std::span<const Value> values);
  // Adds steps that copy all of `from` to `to`, as if at once.
  void copy(std::span<const Value> from, std::span<const Value> to);

  void place(const Label& label) const { *label = kernel_.steps.size(); }
  void jump(const Label& label);
  void jump_unless(const Value& condition, const Label& label);
  // Records that the next step is a store through this pointer.
  void note_store(const Value& pointer) { stored_to_.push_back(pointer.id); }
  // Records that these values decide an address, a mask, a branch or an assertion.
  void note_steering(std::span<const Value> values);

  // Lowers a block up to its last operation, which becomes the current one, and returns that
  // operation's operands.
  Values lower_block(const Block& block);
  // Runs `lower` with names of its own, as a called function needs.
  void in_new_scope(const std::function<void()>& lower);
  // Runs `lower` so that each scalar has `width` lanes, as the function of a reduction needs.
  void with_width(std::int64_t width, const std::function<void()>& lower);

 private:
  void lower(const Operation& op);
  std::vector<bool> sources_of(const std::vector<int>& ids, bool only_pointers) const;

  const Operation& module_;
  const Assembler& assembler_;
  Kernel kernel_;
  std::map<std::string, Value> names_;
  const Operation* current_ = nullptr;
  Site site_;
  Step pending_;
  std::int64_t width_ = 1;
  std::vector<bool> is_pointer_;
  std::vector<int> stored_to_;
  std::vector<int> steering_;
};

// Lowers a function's blocks, with these arguments, and copies what it returns to `results`.
void lower_function(Builder& builder, const Operation& function, const Values& arguments,
                    const Values& results);

// Emits a step that gives each lane of the result from the same lanes of the first N operands. A
// float result is then rounded to its type.
template <int N, class Function>
void emit_lanewise(Builder& builder, Function function) {
  std::array<std::int64_t, N> firsts{};
  for (int index = 0; index < N; ++index) firsts[index] = builder.operand(index).first_lane;
  const Value y = builder.result();
  const FloatRounding rounding(is_float(y.type.dtype) && !y.type.is_pointer ? y.type.dtype
                                                                            : DType::f64);
  builder.emit_vectorized([=](Program& program) {
    const std::int64_t count = program.count(y);
    Lane* __restrict out = program[y];
    const auto lanes = std::apply(
        [&](auto... first) { return std::array{(program.frame.data() + first)...}; }, firsts);
    const Function local = function;
    for (std::int64_t i = 0; i < count; ++i)
      out[i] = std::apply([&](auto*... x) { return local(x[i]...); }, lanes);
    rounding.apply(out, count);
  });
}

}  // namespace shapefuzz::tritonsim
