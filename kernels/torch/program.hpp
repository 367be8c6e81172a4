// Describes one case as a short program of calls to PyTorch's dispatcher. execute.hpp runs a
// program, and python.hpp prints it as a reproducer.
//
// Building a program runs nothing, so a recipe may look at the case's inputs, but not at the result
// of a step.
#pragma once

#include <optional>
#include <variant>

#include "kernels/common/adapter.hpp"
#include "kernels/torch/schemas.hpp"
#include "kernels/torch/variants.hpp"

namespace kernels::pytorch {

using shapefuzz::Call;
using shapefuzz::DType;
using shapefuzz::TensorView;
using std::int64_t;

// A tensor of the program.
struct Value {
  // A `gradient` is that of an input, after the backward pass.
  enum class Source : std::uint8_t { input, output, step, gradient };

  Source source = Source::input;
  int index = 0;
  // Selects one tensor from a step that returns a tuple or a list.
  std::optional<int> part;

  Value operator[](int which) const { return {source, index, which}; }
  bool operator==(const Value&) const = default;
};

using None = std::monostate;
using Values = std::vector<Value>;
using OptionalValues = std::vector<std::optional<Value>>;
// An argument that stands for the device that the program runs on.
struct SameDevice {};
enum class MemoryFormat : std::uint8_t { channels_last, channels_last_3d };

using Argument = std::variant<None, Value, Values, OptionalValues, bool, int64_t, double,
                              std::string_view, DimList, DType, MemoryFormat, SameDevice>;
using Arguments = std::vector<Argument>;
using Keywords = std::vector<std::pair<std::string_view, Argument>>;

struct Step {
  const Operator* op = nullptr;
  Arguments arguments;
  Keywords keywords;
};

enum class Device : std::uint8_t { cpu, meta };

class Program {
 public:
  // If `is_backward`, the case is of a backward pass. The recipe still describes the forward pass,
  // which must have one output. That and its gradient are the case's last two inputs.
  Program(Call& the_call, const Variants& the_variants, Device the_device, bool is_backward)
      : call(the_call), variants(the_variants), device(the_device), is_backward_(is_backward) {}

  Call& call;
  const Variants variants;
  const Device device;

  // These describe the case.

  int input_count() const { return call.input_count() - (is_backward_ ? 2 : 0); }
  bool has(int input) const { return input < input_count() && call.input(input) != nullptr; }
  DType dtype(int input = 0) const { return call.input(input)->dtype; }
  DimList shape(int input = 0) const { return list_of(call.input(input)->shape); }
  int64_t rank(int input = 0) const { return call.input(input)->shape.size(); }
  bool is_empty(int input = 0) const { return call.input(input)->elements == 0; }
  // Returns 1 if there is no such axis, so that the bad axis still reaches PyTorch's own check.
  int64_t dim(int input, int64_t axis) const;
  bool flag(const char* name) const { return call.attr(name) != 0; }
  DimList list(const char* name) const { return list_of(call.attr_list(name)); }
  bool is(const char* name, std::string_view word) const { return call.attr_text(name) == word; }
  bool has_valid_shapes() const { return call.has_output_shapes(); }
  const TensorView& output() const {
    return is_backward_ ? *call.input(input_count()) : call.output(0);
  }
  DimList output_shape() const { return list_of(output().shape); }
  bool runs_in_place(int input = 0) const {
    return device == Device::cpu && is_in_place(call, input);
  }

  // Declines a case that PyTorch cannot be given, or to which it gives another meaning than ONNX.
  void decline_if(bool holds, const char* why) const;
  // Notes that the case breaks a limit that PyTorch states. The case still runs: a refusal is then
  // no finding, but an answer is checked as usual.
  void may_refuse_if(bool holds, const char* why);

  // These add steps to the program.

  Value in(int input);
  Argument in_or_none(int input) { return has(input) ? Argument(in(input)) : None(); }
  Value add(Step step);
  Value aten(std::string_view name, Arguments arguments, Keywords keywords = {}) {
    return add({&aten_operator(name), std::move(arguments), std::move(keywords)});
  }
  // Adds the last step, whose result is the only output. It runs in place or with `out=` if the
  // variants ask for that.
  void finish(std::string_view name, Arguments arguments, Keywords keywords = {});
  // Ends the program with these values as its outputs, in place of `finish`. Any beyond the case's
  // outputs are dropped.
  void answer(Values outputs);

  const std::vector<Step>& steps() const { return steps_; }
  const Values& answers() const { return answers_; }
  // What autograd starts from, after the steps of a backward pass.
  struct Seed {
    Value result;
    Value gradient;
  };
  const std::optional<Seed>& seed() const { return seed_; }
  bool needs_gradient(int input) const;
  // Returns the reason given to may_refuse_if, or null if no limit applies.
  const char* limit() const { return limit_; }

 private:
  static DimList list_of(shapefuzz::Ints values) { return {values.begin(), values.end()}; }
  Value destination(Result result);

  bool is_backward_;
  std::optional<Seed> seed_;
  std::vector<Step> steps_;
  Values answers_;
  const char* limit_ = nullptr;
};

}  // namespace kernels::pytorch
