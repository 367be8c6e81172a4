#include "oracles/contract/large_call.hpp"

#include <numeric>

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
// it must be dense, and only its first dim above 1 may grow, in proportion to the symbol.
std::optional<LargeTensor> stretched(const Tensor& small, const Shape& shape, int64_t period,
                                     int64_t size) {
  if (shape == small.shape) return LargeTensor{Tensor::declared(small, small.layout)};
  if (shape.rank() != small.rank() || !small.is_dense() || small.size() == 0) return std::nullopt;
  const auto axis = static_cast<int>(std::ranges::mismatch(shape, small.shape).in1 - shape.begin());
  const bool repeats =
      shape.slice(0, axis).elements() == 1 && shape.from(axis + 1) == small.shape.from(axis + 1) &&
      is_within_large_limits(small.dtype, shape.elements()) &&
      shape[axis] * period == small.dim(axis) * size &&
      std::lcm(small.size() * size_of(small.dtype), int64_t{bytes_per_page}) <= max_unshared_bytes;
  if (!repeats) return std::nullopt;
  return LargeTensor{Tensor::declared(small.dtype, shape), shape.elements(), true};
}

// Rows that share memory hold garbage, which a kernel may read back. That is harmless unless it
// overflows an integer, or is the input of a host kernel, which goes over it again and again.
bool may_share_rows(const Contract& contract, const Tensor& output, bool is_in_place) {
  if (output.size() * size_of(output.dtype) <= max_unshared_bytes) return true;
  return (is_float(output.dtype) || size_of(output.dtype) == 1) &&
         (!is_in_place || contract.capabilities().has_device);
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
    const std::optional<Shape> shape =
        spec->dims ? evaluate_shape(*spec->dims, symbols) : std::nullopt;
    const std::optional<LargeTensor> input =
        shape ? stretched(c.input(position), *shape, period, size) : std::nullopt;
    if (!input || spec->offsets_total || (input->is_enlarged && spec->has_structure()) ||
        !spec->limits(c.input(position).dtype, symbols).admits(c.input(position)))
      return std::nullopt;
    call.inputs[position] = *input;
    if (!input->is_enlarged) continue;
    if (contract.op().input_at(position, c.inputs.size()).parameter != Parameter::none)
      return std::nullopt;
    outline.input(position) = input->outline;
  }

  const Inferred inferred = contract.op().infer(outline);
  if (!inferred.validity.is_defined() || inferred.outputs.size() < outputs.size())
    return std::nullopt;
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    const std::optional<LargeTensor> output =
        stretched(Tensor::declared(outputs[index], c.output_layout(index)),
                  inferred.outputs[index].shape, period, size);
    if (!output || !output->is_enlarged ||
        !may_share_rows(contract, output->outline, c.is_in_place(index)))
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

int64_t size_step_of(const Contract& contract, const Case& c) {
  return is_stretched(c) ? contract.symbols().range_of(index_of_stretched(contract, c)).step : 1;
}

int64_t stretched_size_from(const Contract& contract, const Case& c, int64_t wanted) {
  const DimRange range = contract.symbols().range_of(index_of_stretched(contract, c));
  const int64_t steps = (std::max<int64_t>(wanted - range.min, 0) + range.step - 1) / range.step;
  return range.min + steps * range.step;
}

}  // namespace shapefuzz
