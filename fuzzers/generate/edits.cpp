#include "fuzzers/generate/edits.hpp"

#include <numeric>

#include "oracles/contract/admission.hpp"

namespace shapefuzz {
namespace {

// Returns strides for `shape` that keep the old tensor's order of axes in memory, with a gap of one
// element wherever the old tensor had a gap.
Strides strides_like(const Tensor& old, const Shape& shape) {
  if (old.layout.strides.rank() == 0) return {};
  Shape innermost_first = shape;
  std::iota(innermost_first.begin(), innermost_first.end(), 0);
  std::ranges::sort(innermost_first, {},
                    [&](int64_t axis) { return std::pair(old.layout.strides[axis], -axis); });
  Strides strides = shape;
  int64_t old_reach = 1;
  int64_t reach = 1;
  for (const int64_t axis : innermost_first) {
    strides[axis] = reach + (old.layout.strides[axis] > old_reach ? 1 : 0);
    old_reach = old.layout.strides[axis] * std::max<int64_t>(old.dim(axis), 1);
    reach = strides[axis] * std::max<int64_t>(shape[axis], 1);
  }
  return strides;
}

// Returns the tensor cut or repeated to a new shape of the same rank, or nothing if that is too
// large.
std::optional<Tensor> resized(const Tensor& old, const Shape& shape, Keep keep) {
  if (shape == old.shape) return old;
  if (!is_within_limits(shape)) return std::nullopt;
  Tensor tensor = Tensor::zeros(old.dtype, shape);
  tensor.layout = {strides_like(old, shape), old.layout.offset};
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
    if (spec == nullptr || !c.has_input(input)) continue;
    SHAPEFUZZ_ASSERT(spec->dims.has_value());
    const std::optional<Shape> shape = evaluate_shape(*spec->dims, *symbols);
    edited.inputs[input] = shape ? resized(c.input(input), *shape, keep) : std::nullopt;
    if (!edited.has_input(input)) return std::nullopt;
  }
  for (const AttributeSpec& spec : contract.signature().attributes) {
    const AttributeOption* option = matching_option(contract, c, spec, contract.symbol_values(c));
    if (option == nullptr || !apply_option(contract, edited, spec, *option, *symbols))
      return std::nullopt;
  }
  repair_values(contract, c, edited);
  return edited;
}

std::vector<DimPlace> places_of(const Contract& contract, const Case& c, int64_t dim) {
  std::vector<DimPlace> places;
  for (int input = 0; input < c.inputs.size(); ++input) {
    if (!c.has_input(input)) continue;
    const InputDefinition& definition = contract.op().input_at(input, c.inputs.size());
    if (definition.is_axis || definition.parameter == Parameter::scalar) continue;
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
    edited.inputs[input] =
        resized(edited.input(input), edited.input(input).shape.with(axis, dim), keep);
    if (!edited.has_input(input)) return std::nullopt;
  }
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
  return edited;
}

}  // namespace shapefuzz
