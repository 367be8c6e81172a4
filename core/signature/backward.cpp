#include "core/signature/backward.hpp"

namespace shapefuzz {
namespace {

using Gradient = WrittenBackward::Gradient;

bool is_float_input(const TensorSpec& input) {
  return (input.dtypes & float_types) == input.dtypes;
}

// Pairs the gradients, in order, with the float inputs, and drops those that are written `_`.
void match_gradients(const Signature& forward, WrittenBackward& written) {
  auto input = forward.inputs.begin();
  for (Gradient& gradient : written.gradients) {
    input = std::find_if(input, forward.inputs.end(), is_float_input);
    if (input == forward.inputs.end())
      refuse_at(
          gradient.spec.offset,
          "this is one gradient too many; there is one for each input that has only float types");
    gradient.spec.gradient_of = input++->name;
  }
  std::erase_if(written.gradients, [](const Gradient& one) { return one.spec.name.empty(); });
  if (written.gradients.empty()) refuse_at(written.offset, "a backward pass writes some gradient");
}

// Takes the spec of the tensor that a gradient lies over out of `specs`, if it is there.
std::optional<TensorSpec> take_accumulator(std::vector<TensorSpec>& specs, std::size_t first,
                                           const Gradient& gradient) {
  const auto found = std::ranges::find(specs.begin() + std::min(first, specs.size()), specs.end(),
                                       gradient.over, &TensorSpec::name);
  if (found == specs.end() || (!found->dims && !found->has_any_shape)) return std::nullopt;
  TensorSpec taken = std::move(*found);
  specs.erase(found);
  return taken;
}

// Returns the inputs that are there only to have gradients added to them. Such an input may be
// declared with the forward inputs, after the `dy` of `backward(dy)`, or not at all.
std::vector<TensorSpec> take_accumulators(Signature& forward, WrittenBackward& written) {
  std::vector<TensorSpec> accumulators;
  for (const Gradient& gradient : written.gradients) {
    const auto is_it = [&](const TensorSpec& spec) { return spec.name == gradient.over; };
    const auto has_it = [&](const Gradient& other) {
      return other.spec.gradient_of == gradient.over;
    };
    if (gradient.over.empty() || std::ranges::any_of(written.gradients, has_it)) continue;
    if (std::ranges::count(written.gradients, gradient.over, &Gradient::over) > 1)
      refuse_at(gradient.spec.offset, "another output lies over '{}' already",
                gradient.over.view());
    std::optional<TensorSpec> spec = take_accumulator(forward.inputs, 0, gradient);
    if (!spec) spec = take_accumulator(written.arguments, 1, gradient);
    if (!spec && (std::ranges::any_of(written.arguments, is_it) ||
                  std::ranges::any_of(forward.outputs, is_it)))
      continue;
    if (!spec)
      spec = TensorSpec{
          .name = gradient.over, .offset = gradient.spec.offset, .view = gradient.spec.view};
    spec->role = Role::accumulator;
    spec->gradient_of = gradient.spec.gradient_of;
    accumulators.push_back(std::move(*spec));
  }
  return accumulators;
}

void add_input(Signature& signature, TensorSpec spec, DTypeSet if_unwritten) {
  if (std::ranges::count(signature.inputs, spec.name, &TensorSpec::name) > 0 ||
      std::ranges::count(signature.outputs, spec.name, &TensorSpec::name) > 0)
    refuse_at(spec.offset, "'{}' is named twice; give each tensor its own name", spec.name.view());
  if (spec.dtypes.empty()) spec.dtypes = if_unwritten;
  signature.inputs.push_back(std::move(spec));
}

// The kernel of `with autograd` writes the forward outputs itself, before the gradients.
void add_forward_outputs(const Signature& forward, Signature& both) {
  if (!forward.aliases.empty() || !both.aliases.empty())
    refuse_at(forward.declaration_offsets.at("autograd"),
              "autograd returns new tensors, so no output can be in place; copy the input first");
  both.outputs.insert(both.outputs.begin(), forward.outputs.begin(), forward.outputs.end());
}

}  // namespace

WrittenBackward every_gradient(const Signature& forward) {
  WrittenBackward written{.offset = forward.declaration_offsets.at("autograd"),
                          .forward_aliases = forward.aliases.size()};
  if (forward.every_input)
    refuse_at(written.offset, "a backward pass needs its inputs listed, as in x: f32[...]");
  const auto gradient_of = [](const TensorSpec& spec) {
    return TensorSpec{.name = Name::of("grad_" + spec.name.str()), .offset = spec.offset};
  };
  for (const TensorSpec& output : forward.outputs) {
    // An output may prove to be of integers. Its gradient is then drawn, and has no effect.
    written.arguments.emplace_back(gradient_of(output)).dtypes =
        DTypeSet::where([](const DTypeInfo& info) { return !is_packed(info.dtype); });
  }
  for (const TensorSpec& input : forward.inputs) {
    if (is_float_input(input)) written.gradients.push_back({gradient_of(input)});
  }
  return written;
}

Signature backward_signature(Signature forward, WrittenBackward written) {
  if (const auto found = forward.declaration_offsets.find("validates");
      found != forward.declaration_offsets.end())
    refuse_at(found->second, "a backward pass gets only cases that its forward pass has accepted");
  match_gradients(forward, written);
  const std::vector<TensorSpec> accumulators = take_accumulators(forward, written);
  if (written.arguments.size() > forward.outputs.size())
    refuse_at(written.arguments.back().offset, "there is no output for this gradient to belong to");
  if (std::ranges::all_of(written.arguments, &Name::empty, &TensorSpec::name))
    refuse_at(written.offset, "a backward pass reads some gradient, as in backward(dy)");

  Signature backward = forward;
  backward.aliases.erase(backward.aliases.begin(),
                         backward.aliases.begin() + written.forward_aliases);
  forward.aliases.resize(written.forward_aliases);
  backward.outputs.clear();
  for (const auto& [spec, over] : written.gradients) {
    if (!over.empty()) {
      if (backward.outputs.empty() && !backward.aliases.empty())
        refuse_at(backward.aliases.front().offset, "the first output is in place already");
      backward.aliases.push_back({.output = backward.outputs.size(),
                                  .input = over,
                                  .offset = spec.offset,
                                  .starts_with_input = true});
    }
    backward.outputs.push_back(spec);
  }

  if (forward.declarations.autograd) {
    add_forward_outputs(forward, backward);
  } else {
    for (TensorSpec& output : forward.outputs) {
      TensorSpec saved = output;
      saved.role = Role::forward_output;
      add_input(backward, std::move(saved), all_types);
      output.view = {};
    }
  }
  for (std::size_t index = 0; index < written.arguments.size(); ++index) {
    TensorSpec& gradient = written.arguments[index];
    gradient.role = Role::output_gradient;
    gradient.gradient_of = forward.outputs[index].name;
    if (!gradient.name.empty()) add_input(backward, gradient, float_types);
  }
  for (const TensorSpec& accumulator : accumulators) add_input(backward, accumulator, float_types);
  backward.forward = std::make_shared<const Signature>(std::move(forward));
  return backward;
}

}  // namespace shapefuzz
