#include "fuzzers/generate/edits.hpp"

#include <numeric>

#include "fuzzers/generate/layouts.hpp"
#include "oracles/contract/attribute_options.hpp"

namespace shapefuzz {
namespace {

// Returns the tensor cut or repeated to a new shape of the same rank, or nothing if that is too
// large.
std::optional<Tensor> resized(const Tensor& old, const View& view, const Shape& shape, Keep keep) {
  if (shape == old.shape) return old;
  if (!is_within_limits(shape)) return std::nullopt;
  Tensor tensor = Tensor::zeros(old.dtype, shape);
  tensor.layout = resized_layout(view, old, tensor);
  if (tensor.extent() > max_elements) return std::nullopt;
  if (old.size() == 0) return tensor;
  const Strides old_strides = dense_strides(old.shape);
  int64_t position = 0;
  for_each_index(shape, [&](const Index& at) {
    int64_t source = 0;
    for (int axis = 0; axis < shape.rank(); ++axis) {
      const int64_t skipped =
          keep == Keep::tail ? std::max<int64_t>(old.dim(axis) - shape[axis], 0) : 0;
      source += (at[axis] + skipped) % old.dim(axis) * old_strides[axis];
    }
    tensor.copy_element(position++, old, source);
  });
  return tensor;
}

// Returns a tensor of another type or rank, with the old one's values in row-major order.
Tensor retyped(const Tensor& old, const View& view, const TensorType& type) {
  Tensor tensor = Tensor::zeros(type.dtype, type.shape);
  tensor.layout = resized_layout(view, old, type);
  for (int64_t at = 0; at < tensor.size() && old.size() > 0 && is_float(type.dtype); ++at)
    tensor.set_real(at, old.real(at % old.size()));
  return tensor;
}

// Gives the derived inputs of a backward pass the types that its other inputs now call for.
void fit_derived_inputs(const Contract& contract, Case& c, Keep keep) {
  const Buffer<TensorType> types = contract.backward()->derived_types(c);
  for (std::size_t index = 0; index < types.size(); ++index) {
    const std::size_t position = contract.backward()->forward_count() + index;
    const auto& [dtype, shape] = types[index];
    if (!c.has_input(position) || !is_within_limits(shape)) return;
    const Tensor& old = c.input(position);
    const View& view = contract.input_view(position);
    std::optional<Tensor> fitted = old.dtype == dtype && old.rank() == shape.rank()
                                       ? resized(old, view, shape, keep)
                                       : retyped(old, view, types[index]);
    if (fitted) c.input(position) = std::move(*fitted);
  }
}

// Makes the values of `c`, which is `old` with other shapes, fit its new index ranges and limits.
void repair_values(const Contract& contract, const Case& old, Case& c) {
  const Operator& op = contract.op();
  const bool have_domains =
      !op.infer(old).validity.is_invalid() && !op.infer(c).validity.is_invalid();
  for (int input = 0; input < c.inputs.size(); ++input) {
    if (!c.has_input(input)) continue;
    if (const StructurePtr now = have_domains ? op.domain_of(c, input).structure : nullptr) {
      const StructurePtr before = op.domain_of(old, input).structure;
      now->repair(c.input(input), before ? *before : *now);
    }
    limits_of(contract, c, input).clamp(c.input(input));
  }
}

// Renumbers an axis after the axis `dropped` is removed from a tensor of rank `rank`. A negative
// axis stays negative.
int64_t axis_after_dropping(int64_t axis, int dropped, int rank) {
  if (axis >= 0) return axis > dropped ? axis - 1 : axis;
  return axis < dropped - rank ? axis + 1 : axis;
}

// Renumbers a list of axes in the same way, and removes the dropped axis from it.
Buffer<int64_t> axes_after_dropping(const Buffer<int64_t>& axes, int dropped, int rank) {
  Buffer<int64_t> kept;
  for (const int64_t axis : axes) {
    if (axis != dropped && axis != dropped - rank)
      kept.push_back(axis_after_dropping(axis, dropped, rank));
  }
  return kept;
}

void renumber_axes(const Operator& op, Case& c, int dropped, int rank) {
  for (const AttributeDefinition& definition : op.attributes) {
    if (!definition.is_axis || !c.has_attr(definition.name)) continue;
    const bool is_list = definition.type == AttributeType::integers;
    c.attrs.set(definition.name,
                is_list
                    ? Attribute(axes_after_dropping(c.list_attr(definition.name), dropped, rank))
                    : Attribute(axis_after_dropping(c.attr(definition.name), dropped, rank)));
  }
  for (int input = 0; input < c.inputs.size(); ++input) {
    if (!c.has_input(input) || !op.input_at(input, c.inputs.size()).is_axis) continue;
    Tensor& axes = c.input(input);
    axes = axes.rank() == 0
               ? Tensor::scalar(axis_after_dropping(axes.integer(0), dropped, rank), axes.dtype)
               : Tensor::list(axes_after_dropping(axes.integers(), dropped, rank), axes.dtype);
  }
}

}  // namespace

void fit_dependents(const Contract& contract, const Case& old, Case& c, Keep keep) {
  if (contract.backward() != nullptr) fit_derived_inputs(contract, c, keep);
  if (old.output_layouts.empty()) return;
  const Buffer<TensorType> before = contract.op().infer(old).outputs;
  const Buffer<TensorType> now = contract.op().infer(c).outputs;
  c.output_layouts.clear();
  for (std::size_t index = 0; index < std::min(before.size(), now.size()); ++index) {
    if (!is_within_limits(now[index].shape)) continue;
    const Tensor placed = Tensor::declared(before[index], old.output_layout(index));
    c.set_output_layout(index, resized_layout(contract.output_view(index), placed, now[index]));
  }
}

bool is_parameter(const Contract& contract, const Case& c, int input) {
  return contract.op().input_at(input, c.inputs.size()).parameter != Parameter::none;
}

std::optional<Case> with_symbols(const Contract& contract, const Case& c, SymbolValues wanted,
                                 Keep keep) {
  const std::optional<Buffer<int64_t>> symbols = contract.symbols().nearest(wanted);
  if (!symbols) return std::nullopt;
  Case edited = c;
  contract.set_symbols(edited, *symbols);
  for (int input = 0; input < c.inputs.size(); ++input) {
    const TensorSpec* spec = contract.tensor_at(input);
    if (spec == nullptr || !c.has_input(input) || contract.is_derived(input)) continue;
    SHAPEFUZZ_ASSERT(spec->dims.has_value());
    const std::optional<Shape> shape = evaluate_shape(*spec->dims, *symbols);
    edited.inputs[input] = shape ? resized(c.input(input), spec->view, *shape, keep) : std::nullopt;
    if (!edited.has_input(input)) return std::nullopt;
  }
  for (const AttributeSpec& spec : contract.signature().attributes) {
    const AttributeOption* option = matching_option(contract, c, spec, contract.symbol_values(c));
    if (option != nullptr && option->range() != nullptr) continue;
    if (option == nullptr || !apply_option(contract, edited, spec, *option, *symbols))
      return std::nullopt;
  }
  fit_dependents(contract, c, edited, keep);
  repair_values(contract, c, edited);
  return edited;
}

std::vector<DimPlace> places_of(const Contract& contract, const Case& c, int64_t dim) {
  std::vector<DimPlace> places;
  for (int input = 0; input < c.inputs.size(); ++input) {
    if (!c.has_input(input) || contract.is_derived(input)) continue;
    const InputDefinition& definition = contract.op().input_at(input, c.inputs.size());
    if (definition.is_axis || definition.parameter == Parameter::scalar ||
        definition.parameter == Parameter::reals)
      continue;
    const Buffer<int64_t> dims =
        definition.parameter == Parameter::list
            ? c.integers(input)
            : Buffer<int64_t>(c.input(input).shape.begin(), c.input(input).shape.end());
    for (int axis = 0; axis < dims.size(); ++axis) {
      if (dims[axis] == dim) places.push_back({input, axis});
    }
  }
  return places;
}

std::optional<Case> with_dims(const Contract& contract, const Case& c,
                              std::span<const DimPlace> places, int64_t dim, Keep keep) {
  Case edited = c;
  for (const auto [input, axis] : places) {
    // An entry of a list such as Reshape's `shape` stands for a dim too.
    if (is_parameter(contract, c, input)) {
      edited.input(input).set_integer(axis, dim);
      continue;
    }
    edited.inputs[input] = resized(edited.input(input), contract.input_view(input),
                                   edited.input(input).shape.with(axis, dim), keep);
    if (!edited.has_input(input)) return std::nullopt;
  }
  fit_dependents(contract, c, edited, keep);
  repair_values(contract, c, edited);
  return edited;
}

Case without_axes(const Contract& contract, const Case& c, std::span<const DimPlace> places) {
  Case edited = c;
  for (const auto [input, axis] : places) {
    Tensor& tensor = edited.input(input);
    tensor.shape = tensor.shape.without(axis);
    if (tensor.layout.strides.rank() > 0)
      tensor.layout.strides = tensor.layout.strides.without(axis);
    if (input == 0) renumber_axes(contract.op(), edited, axis, c.input(0).rank());
  }
  fit_dependents(contract, c, edited);
  return edited;
}

}  // namespace shapefuzz
