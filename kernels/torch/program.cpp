#include "kernels/torch/program.hpp"

#include <algorithm>
#include <utility>

namespace kernels::pytorch {

int64_t Program::dim(int input, int64_t axis) const {
  if (axis < 0) axis += rank(input);
  return axis < 0 || axis >= rank(input) ? 1 : call.input(input)->shape[axis];
}

void Program::decline_if(bool holds, const char* why) const {
  if (holds) call.unsupported(why);
}

void Program::may_refuse_if(bool holds, const char* why) {
  if (holds) limit_ = why;
}

Value Program::in(int input) {
  const Value given{Value::Source::input, input};
  if (!variants.is_channels_last || rank(input) < 4 || rank(input) > 5) return given;
  decline_if(runs_in_place(input), "an input that is written in place keeps its own format");
  return aten("contiguous", {given},
              {{"memory_format",
                rank(input) == 4 ? MemoryFormat::channels_last : MemoryFormat::channels_last_3d}});
}

Value Program::add(Step step) {
  steps_.push_back(std::move(step));
  return {Value::Source::step, static_cast<int>(steps_.size()) - 1};
}

Value Program::destination(Result result) {
  if (runs_in_place()) return in(0);
  if (result == Result::out) return {Value::Source::output, 0};
  Keywords type = {{"dtype", call.output(0).dtype}};
  if (result == Result::out_empty)
    return aten("empty.memory_format", {DimList{0}}, std::move(type));
  DimList strides = output_shape();
  int64_t stride = 1;
  for (int64_t& item : strides) item = std::exchange(stride, stride * std::max<int64_t>(item, 1));
  return aten("empty_strided", {output_shape(), strides}, std::move(type));
}

void Program::finish(std::string_view name, Arguments arguments, Keywords keywords) {
  Step step{&aten_operator(name), std::move(arguments), std::move(keywords)};
  const Result result = device == Device::cpu ? variants.result : Result::returned;
  if (result != Result::returned) {
    decline_if(out_form(*step.op) == nullptr, "this form of the operator has no out=");
    // With a guessed type for out=, PyTorch might refuse because of the type and not the shapes.
    decline_if(!has_valid_shapes(), "invalid shapes give out= no type");
    decline_if(runs_in_place() && result != Result::out, "in place, out= can only be the input");
  }
  const Value* first = std::get_if<Value>(&step.arguments.front());
  // To run in place, use the overload with a trailing underscore, such as `add_`. If there is none,
  // or the variant asks for `out=`, pass the input as `out=`.
  if (runs_in_place() && result != Result::out && first != nullptr && *first == in(0) &&
      in_place_form(*step.op) != nullptr) {
    step.op = in_place_form(*step.op);
  } else if ((result != Result::returned || (runs_in_place() && has_valid_shapes())) &&
             out_form(*step.op) != nullptr) {
    step.op = out_form(*step.op);
    step.keywords.emplace_back(step.op->parameters.back().name, destination(result));
  }
  answer({add(std::move(step))});
}

bool Program::needs_gradient(int input) const {
  return std::ranges::count(answers_, Value{Value::Source::gradient, input}) > 0;
}

void Program::answer(Values outputs) {
  if (is_backward_) {
    seed_ = {outputs.front(), {Value::Source::input, input_count() + 1}};
    outputs.clear();
    for (int input = 0; input < input_count(); ++input) {
      if (has(input) && is_float(dtype(input))) outputs.push_back({Value::Source::gradient, input});
    }
  }
  answers_ = std::move(outputs);
  if (answers_.size() > call.output_count()) answers_.resize(call.output_count());
}

}  // namespace kernels::pytorch
