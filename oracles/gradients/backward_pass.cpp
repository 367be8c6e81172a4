#include "oracles/gradients/backward_pass.hpp"

#include "oracles/framework/oracle.hpp"
#include "oracles/gradients/differentiation.hpp"

namespace shapefuzz {
namespace {

// Recording a forward pass and sweeping it costs about this many times as much as evaluating it.
constexpr int64_t work_over_forward = 12;

}  // namespace

BackwardPass::BackwardPass(const Signature& signature, const Operator& forward,
                           std::vector<const TensorSpec*> specs, std::size_t forward_count)
    : signature_(signature),
      forward_(forward),
      specs_(std::move(specs)),
      forward_count_(forward_count),
      op_{.name = Name::of(forward.name.str() + "Backward"),
          .attributes = forward.attributes,
          .outputs = {},
          .required_outputs = static_cast<int>(signature.outputs.size()),
          .draw = forward.draw,
          .infer = [this](const Case& c) { return infer(c); },
          .domain = [this](const Case& c, int input) { return domain(c, input); },
          .steps_per_output = forward.steps_per_output,
          .is_in_onnx = false} {
  for (std::size_t position = 0; position < specs_.size(); ++position) {
    InputDefinition& input = op_.inputs.emplace_back(
        position < forward_count
            ? forward.input_at(position, forward_count)
            : InputDefinition{specs_[position]->name, specs_[position]->dtypes, TypeGroup::own});
    input.variadic = false;
  }
  for (const TensorSpec& output : signature.outputs) op_.outputs.push_back(output.name);
  op_.work = [this](const Case& c) {
    return work_over_forward * work_of(forward_, forward_case(c), infer_forward(c).outputs);
  };
  // A user's own reference is in the user's module, and is differentiated there.
  if (!forward.reference) return;
  op_.reference = [this](const Case& c, OutputTypes out) { return differentiate(*this, c, out); };
}

std::size_t BackwardPass::position_of(Name name) const {
  const auto found = std::ranges::find_if(
      specs_, [&](const TensorSpec* spec) { return spec != nullptr && spec->name == name; });
  SHAPEFUZZ_ASSERT(found != specs_.end());
  return found - specs_.begin();
}

std::size_t BackwardPass::input_behind(std::size_t output) const {
  const Name input = signature_.outputs[output].gradient_of;
  return input.empty() ? 0 : position_of(input);
}

std::size_t BackwardPass::output_index_of(Name name) const {
  const std::vector<TensorSpec>& outputs = signature_.forward->outputs;
  return std::ranges::find(outputs, name, &TensorSpec::name) - outputs.begin();
}

Case BackwardPass::forward_case(const Case& c) const {
  Case forward{.op = forward_.name, .attrs = c.attrs, .symbols = c.symbols};
  forward.inputs.assign(c.inputs.begin(),
                        c.inputs.begin() + std::min(forward_count_, c.inputs.size()));
  forward_.fill_defaults(forward);
  return forward;
}

// A shape rule reads the values of parameters only, so the others are not copied.
Inferred BackwardPass::infer_forward(const Case& c) const {
  Case outline{.op = forward_.name, .attrs = c.attrs, .symbols = c.symbols};
  for (std::size_t position = 0; position < forward_count_; ++position) {
    if (!c.has_input(position)) continue;
    const Tensor& input = c.input(position);
    outline.set_input(position, op_.inputs[position].parameter == Parameter::none
                                    ? Tensor::declared(input.dtype, input.shape)
                                    : input);
  }
  return forward_.infer(outline);
}

// An input that the case leaves out has an empty gradient.
TensorType BackwardPass::gradient_type(const Case& c, Name input) const {
  const std::size_t position = position_of(input);
  if (c.has_input(position)) return c.input(position);
  const DTypeSet dtypes = specs_[position]->dtypes;
  return {dtypes.contains(c.input(0).dtype) ? c.input(0).dtype : dtypes[0], {0}};
}

Buffer<TensorType> BackwardPass::derived_types(const Case& c) const {
  const Buffer<TensorType> outputs = infer_forward(c).outputs;
  const std::size_t listed = signature_.forward->outputs.size();
  if (outputs.size() < listed || (forward_.has_variadic_output && outputs.size() > listed))
    return {};
  Buffer<TensorType> types;
  for (const TensorSpec* spec : specs().subspan(forward_count_)) {
    types.push_back(
        spec->role == Role::accumulator
            ? gradient_type(c, spec->gradient_of)
            : outputs[output_index_of(spec->role == Role::forward_output ? spec->name
                                                                         : spec->gradient_of)]);
  }
  return types;
}

Inferred BackwardPass::infer(const Case& c) const {
  auto [validity, outputs] = infer_forward(c);
  if (validity.is_invalid()) return validity;
  const Buffer<TensorType> types = derived_types(c);
  if (types.empty()) return out_of_contract("the forward pass has other outputs");
  for (std::size_t index = 0; index < types.size(); ++index) {
    const std::size_t position = forward_count_ + index;
    if (!c.has_input(position) || types[index] != static_cast<const TensorType&>(c.input(position)))
      return invalid("a gradient or a saved output does not fit the forward pass");
  }
  outputs.resize(first_gradient());
  for (const TensorSpec& output : std::span(signature_.outputs).subspan(first_gradient()))
    outputs.push_back(gradient_type(c, output.gradient_of));
  return {outputs, validity};
}

// Gradients are judged only on moderate values, so few others are drawn. Scores keep their masks.
Domain BackwardPass::domain(const Case& c, int input) const {
  Domain domain = input < forward_count_ ? forward_.domain_of(forward_case(c), input) : Domain();
  const DType dtype = c.input(input).dtype;
  if (!is_float(dtype) || domain.defined || domain.is_scores || domain.is_additive_mask)
    return domain;
  const double largest = std::min(std::cbrt(format_of(dtype).largest), 1000.0);
  domain.defined = RealRange{-largest, largest};
  return domain;
}

Expected BackwardPass::join(Expected forward, Expected gradients) const {
  const int listed = static_cast<int>(signature_.forward->outputs.size());
  forward.outputs.resize(listed);
  if (!signature_.declarations.autograd) {
    for (const ExpectedTensor& output : forward.outputs)
      gradients.saved.push_back(output.rounded());
    return gradients;
  }
  if (forward.also_allowed || gradients.also_allowed) {
    forward.also_allowed = [listed, first = forward.also_allowed, second = gradients.also_allowed](
                               std::span<const Tensor> actual, int output) {
      if (output < listed && first) return first(actual.first(listed), output);
      if (output >= listed && second) return second(actual.subspan(listed), output - listed);
      return ElementFlags(actual[output].size(), 0);
    };
  }
  return std::move(forward) + std::move(gradients);
}

Case BackwardPass::with_saved(Case c, std::span<const Tensor> saved) const {
  for (std::size_t index = 0; index < saved.size(); ++index) {
    Tensor& input = c.input(forward_count_ + index);
    const Layout layout = std::exchange(input, saved[index]).layout;
    input.layout = layout;
  }
  return c;
}

}  // namespace shapefuzz
