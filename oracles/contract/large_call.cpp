#include "oracles/contract/large_call.hpp"

#include <numeric>

#include <shapefuzz/device.hpp>
#include <shapefuzz/repeating_memory.hpp>

namespace shapefuzz {
namespace {

int index_of_stretched(const Contract& contract, const Case& c) {
  const std::vector<Name>& symbols = contract.signature().symbols;
  return static_cast<int>(std::ranges::find(symbols, stretched_symbol(c)) - symbols.begin());
}

bool is_within_large_limits(DType dtype, int64_t extent) {
  return !is_packed(dtype) && extent <= max_large_elements &&
         extent * size_of(dtype) <= max_large_bytes;
}

// Raises the stride of the outermost axis that may have gaps. A tensor that has no such axis, or
// that would pass the limits, is left as it is.
LargeTensor spread(Tensor outline, const View& view, int64_t largest_offset) {
  LargeTensor unchanged = {outline};
  if (view.gaps == View::Gaps::none || view.is_optional || outline.size() == 0) return unchanged;
  Strides strides = outline.strides();
  const int64_t row_axis = view.order.rank() > 0 ? view.order.back() : outline.rank() - 1;
  std::optional<int> outermost;
  for (int axis = 0; axis < outline.rank(); ++axis) {
    if (outline.dim(axis) > 1 && (!outermost || strides[axis] > strides[*outermost]))
      outermost = axis;
  }
  const bool has_rows = view.gaps == View::Gaps::after_rows || view.alignment > 0;
  if (!outermost || (has_rows && outermost == row_axis)) return unchanged;

  const int64_t steps = (outline.dim(*outermost) - 1) * view.unit(outline.dtype);
  const int64_t stride = (largest_offset + steps - 1) / steps * view.unit(outline.dtype);
  // A leading dimension is usually passed as an int.
  if (stride <= strides[*outermost] || (view.gaps == View::Gaps::after_rows && stride > INT32_MAX))
    return unchanged;
  strides[*outermost] = stride;
  outline.layout.strides = strides;
  const int64_t extent = offset_of(index_at(outline.size() - 1, outline.shape), strides) + 1;
  if (!is_within_large_limits(outline.dtype, extent)) return unchanged;
  return {std::move(outline), extent, true};
}

LargeCall spread_call(const Contract& contract, const Case& c, OutputTypes outputs) {
  const int64_t offset = c.variant(largest_offset_variant);
  LargeCall call;
  call.inputs.resize(c.inputs.size());
  for (std::size_t position = 0; position < c.inputs.size(); ++position) {
    if (!c.has_input(position)) continue;
    const Tensor& input = c.input(position);
    call.inputs[position] =
        spread(Tensor::declared(input, input.layout), contract.input_view(position), offset);
  }
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    const std::optional<std::size_t> input = contract.aliased_input(c, index);
    call.outputs.push_back(input ? call.inputs[*input]
                                 : spread(Tensor::declared(outputs[index], c.output_layout(index)),
                                          contract.output_view(index), offset));
  }
  return call;
}

// Returns the tensor with its new shape, or nothing unless its memory then just repeats. For that
// it must be dense, and only its first dim above 1 may grow, in proportion to the symbol. That may
// be rounded, as for a count of blocks.
std::optional<LargeTensor> stretched(const Tensor& small, const Shape& shape, int64_t period,
                                     int64_t size) {
  if (shape == small.shape) return LargeTensor{Tensor::declared(small, small.layout)};
  if (shape.rank() != small.rank() || !small.is_dense() || small.size() == 0) return std::nullopt;
  const auto axis = static_cast<int>(std::ranges::mismatch(shape, small.shape).in1 - shape.begin());
  const bool repeats = shape.slice(0, axis).elements() == 1 &&
                       shape.from(axis + 1) == small.shape.from(axis + 1) &&
                       is_within_large_limits(small.dtype, shape.elements()) &&
                       std::abs(shape[axis] * period - small.dim(axis) * size) < period &&
                       std::lcm(small.size() * size_of(small.dtype), int64_t{bytes_per_page}) <=
                           int64_t{max_dense_bytes};
  if (!repeats) return std::nullopt;
  return LargeTensor{Tensor::declared(small.dtype, shape), shape.elements(), true};
}

// Rows that a host kernel writes share memory, and so hold garbage, which it may read back. That is
// harmless unless it overflows an integer, or is an input, which it goes over again and again.
bool may_share_rows(const Tensor& output, bool is_in_place) {
  return output.size() * size_of(output.dtype) <= int64_t{max_dense_bytes} ||
         ((is_float(output.dtype) || size_of(output.dtype) == 1) && !is_in_place);
}

// Returns the shape of an input such as `dy`, which follows from the inputs before it.
std::optional<Shape> derived_shape(const BackwardPass& backward, const Case& c,
                                   std::size_t position) {
  const Buffer<TensorType> types = backward.derived_types(c);
  const std::size_t index = position - backward.forward_count();
  return index < types.size() ? std::optional(types[index].shape) : std::nullopt;
}

// Returns the values that an integer input may hold, by both the signature and the operator.
IntegerRange allowed_integers(const Contract& contract, const Case& c, std::size_t position) {
  IntegerRange range =
      contract.tensor_at(position)->limits(DType::i64, contract.symbol_values(c)).integers;
  if (const StructurePtr structure =
          contract.op().domain_of(c, static_cast<int>(position)).structure) {
    const IntegerRange of_operator = structure->range_at(0);
    range = {std::max(range.low, of_operator.low), std::min(range.high, of_operator.high)};
  }
  return range;
}

// If an input holds indices into a dim that grows, this returns them as they point into the last
// whole repeat of that dim. `large` is the case with its large shapes.
std::optional<Tensor> moved_indices(const Contract& contract, const Case& c, const Case& large,
                                    std::size_t position) {
  Tensor indices = c.input(position);
  if (is_float(indices.dtype) || indices.size() == 0) return std::nullopt;
  const IntegerRange before = allowed_integers(contract, c, position);
  const IntegerRange after = allowed_integers(contract, large, position);
  if (after.high <= before.high || before.high < 0) return std::nullopt;
  const int64_t dim = before.high + 1;
  // A length may equal its dim, and an index may not. Lengths stay short, so that loops do too.
  if (dim % *c.symbols.find(stretched_symbol(c)) != 0) return std::nullopt;
  const int64_t distance =
      (std::min(after.high, range_of(indices.dtype).high - 1) + 1) / dim * dim - dim;
  if (distance <= 0) return std::nullopt;
  for (int64_t at = 0; at < indices.size(); ++at) {
    const int64_t index = indices.integer(at);
    // A negative value either counts from the end, or is a filler.
    if (index >= 0 || after.low < before.low)
      indices.set_integer(at, (index + dim) % dim + distance);
  }
  return indices;
}

std::optional<LargeCall> stretched_call(const Contract& contract, const Case& c,
                                        OutputTypes outputs) {
  const Signature& signature = contract.signature();
  const int symbol = index_of_stretched(contract, c);
  if (symbol == signature.symbols.size() || contract.capabilities().has_check) return std::nullopt;
  Buffer<int64_t> symbols = contract.symbol_values(c);
  const int64_t size = c.variant(large_size_variant);
  const int64_t period = std::exchange(symbols[symbol], size);
  if (size <= period || contract.symbols().broken_by(symbols) != nullptr) return std::nullopt;
  // An attribute or a parameter cannot grow with the symbol.
  for (const AttributeSpec& spec : signature.attributes) {
    for (const AttributeOption& option : spec.options) {
      if (option.evaluate(symbols) != option.evaluate(contract.symbol_values(c)))
        return std::nullopt;
    }
  }

  LargeCall call;
  call.inputs.resize(c.inputs.size());
  Case outline = c;
  contract.set_symbols(outline, symbols);
  for (std::size_t position = 0; position < c.inputs.size(); ++position) {
    const TensorSpec* spec = contract.tensor_at(position);
    if (spec == nullptr || !c.has_input(position)) continue;
    const std::optional<Shape> shape = contract.is_derived(position)
                                           ? derived_shape(*contract.backward(), outline, position)
                                       : spec->dims ? evaluate_shape(*spec->dims, symbols)
                                                    : std::nullopt;
    const std::optional<LargeTensor> input =
        shape ? stretched(c.input(position), *shape, period, size) : std::nullopt;
    if (!input || spec->offsets_total ||
        (input->is_enlarged &&
         (spec->sorted || spec->distinct != IndexPromises::Distinct::nowhere)))
      return std::nullopt;
    call.inputs[position] = *input;
    if (!input->is_enlarged) continue;
    if (contract.op().input_at(position, c.inputs.size()).parameter != Parameter::none)
      return std::nullopt;
    outline.input(position) = input->outline;
  }

  for (std::size_t position = 0; position < c.inputs.size(); ++position) {
    const TensorSpec* spec = contract.tensor_at(position);
    if (spec == nullptr || !c.has_input(position)) continue;
    const std::optional<Tensor>& moved = call.inputs[position].moved =
        moved_indices(contract, c, outline, position);
    call.has_moved_indices |= moved.has_value();
    if (!spec->limits(c.input(position).dtype, symbols).admits(moved ? *moved : c.input(position)))
      return std::nullopt;
  }

  const Inferred inferred = contract.op().infer(outline);
  if (!inferred.validity.is_defined() || inferred.outputs.size() < outputs.size())
    return std::nullopt;
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    const std::optional<LargeTensor> output =
        stretched(Tensor::declared(outputs[index], c.output_layout(index)),
                  inferred.outputs[index].shape, period, size);
    // A kernel writes only a few rows of a table that it is given indices into.
    const bool is_table = call.has_moved_indices && c.is_in_place(index);
    if (!output || !(contract.capabilities().has_device || is_table ||
                     may_share_rows(output->outline, c.is_in_place(index))))
      return std::nullopt;
    call.outputs.push_back(*output);
  }
  return call;
}

}  // namespace

std::optional<LargeCall> large_call_of(const Contract& contract, const Case& c) {
  const int64_t amount = c.variant(is_stretched(c) ? large_size_variant : largest_offset_variant);
  if (is_stretched(c) == is_spread(c) || is_stretched(c) == stretched_symbol(c).empty() ||
      amount < 0 || amount > max_large_elements)
    return std::nullopt;
  const Inferred inferred = contract.op().infer(c);
  if (!inferred.validity.is_defined()) return std::nullopt;
  const OutputTypes outputs =
      OutputTypes(inferred.outputs).first(contract.output_count(inferred.outputs.size()));
  std::optional<LargeCall> call =
      is_stretched(c) ? stretched_call(contract, c, outputs) : spread_call(contract, c, outputs);
  if (!call) return std::nullopt;
  for (const std::vector<LargeTensor>* tensors : {&call->inputs, &call->outputs}) {
    for (const LargeTensor& tensor : *tensors) call->extent = std::max(call->extent, tensor.extent);
  }
  return call->extent > 0 ? call : std::nullopt;
}

std::optional<Case> written_out(const Contract& contract, const Case& c, int64_t size) {
  const std::optional<LargeCall> call =
      large_call_of(contract, with_variant(c, large_size_variant, size));
  if (!call || call->extent > max_elements) return std::nullopt;
  Case result = without_enlargement(c);
  result.symbols.set(stretched_symbol(c), size);
  result.output_layouts.clear();
  for (std::size_t position = 0; position < call->inputs.size(); ++position) {
    const LargeTensor& input = call->inputs[position];
    if (input.moved) result.input(position) = *input.moved;
    if (input.is_enlarged)
      result.input(position) = repeated(result.input(position), input.outline.shape);
  }
  return result;
}

int64_t size_step_of(const Contract& contract, const Case& c) {
  return is_stretched(c) ? contract.symbols().range_of(index_of_stretched(contract, c)).step : 1;
}

int64_t stretched_size_from(const Contract& contract, const Case& c, int64_t wanted) {
  const DimRange range = contract.symbols().range_of(index_of_stretched(contract, c));
  const int64_t steps = (std::max<int64_t>(wanted - range.min, 0) + range.step - 1) / range.step;
  return range.min + steps * range.step;
}

}  // namespace shapefuzz
