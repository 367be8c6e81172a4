// Builds an Operator from a kernel's signature.

#include "oracles/custom/own_operator.hpp"

#include "oracles/custom/symbol_values.hpp"

namespace shapefuzz {
namespace {

// Inputs that list the same alternatives have the same type in each case.
std::vector<InputDefinition> inputs_of(const Signature& signature) {
  constexpr std::array group_names = {TypeGroup::first, TypeGroup::second, TypeGroup::third};
  std::vector<DTypeSet> groups;
  std::vector<InputDefinition> inputs;
  for (const TensorSpec& spec : signature.inputs) {
    InputDefinition& input =
        inputs.emplace_back(InputDefinition{spec.name, spec.dtypes, TypeGroup::own, spec.optional});
    if (spec.dtypes.size() == 1 ||
        std::ranges::count(signature.inputs, spec.dtypes, &TensorSpec::dtypes) == 1)
      continue;
    const auto group = std::ranges::find(groups, spec.dtypes) - groups.begin();
    if (group == group_names.size()) {
      refuse_at(spec.offset,
                "at most {} lists of alternatives may each be shared by several inputs",
                group_names.size());
    }
    if (group == groups.size()) groups.push_back(spec.dtypes);
    input.group = group_names[group];
  }
  return inputs;
}

AttributeDefinition attribute_of(const AttributeSpec& spec) {
  AttributeDefinition definition{.name = spec.name, .required = true};
  for (const AttributeOption& option : spec.options) {
    // An option's first alternatives are in AttributeType's order, and `scale=1|0.5` is a real.
    definition.type =
        option.range() != nullptr
            ? AttributeType::real
            : std::max(definition.type, static_cast<AttributeType>(option.value.index()));
    if (const Name* word = std::get_if<Name>(&option.value))
      definition.words.push_back(word->str());
  }
  return definition;
}

// Returns the position of the input that an output takes its type from, or nothing if the output
// names a single type. Throws SignatureError if no required input fits.
std::optional<std::size_t> type_source_of(const Signature& signature, const TensorSpec& output) {
  if (output.dtypes.size() == 1) return std::nullopt;
  for (std::size_t position = 0; position < signature.inputs.size(); ++position) {
    const TensorSpec& input = signature.inputs[position];
    if (!input.optional && (output.dtypes.empty() || input.dtypes == output.dtypes))
      return position;
  }
  refuse_at(output.offset,
            "give '{}' one type, or the same alternatives as the input whose type it has",
            output.name.view());
}

Inferred infer(const Signature& signature, const Case& c) {
  const Buffer<int64_t> symbols = symbol_values(signature, c);
  Buffer<TensorType> types;
  for (const TensorSpec& output : signature.outputs) {
    const std::optional<Shape> shape =
        output.dims ? evaluate_shape(*output.dims, symbols) : c.input(0).shape;
    if (!shape) return invalid("a dim of an output is negative, or is divided by zero");
    const std::optional<std::size_t> source = type_source_of(signature, output);
    types.push_back({source ? c.input(*source).dtype : output.dtypes[0], *shape});
  }
  return types;
}

// Integers with a range are most likely indices or lengths, which should be spread over it.
// Narrow ones with no range are most likely quantized values.
Domain domain(const Signature& signature, const Case& c, int input) {
  const TensorSpec& spec = signature.inputs[input];
  const DType dtype = c.input(input).dtype;
  if (!all_integer_types.contains(dtype)) return {};
  if (!spec.limits_values()) return {.is_quantized = info_of(dtype).bits <= 8};
  const ValueLimits limits = spec.limits(dtype, symbol_values(signature, c));
  return {.structure =
              limits.structure ? limits.structure : indices_in(limits.integers & range_of(dtype))};
}

// Whether an input is written as indices into the first axis of another, as `slot: i64[t] in 0..n`
// is for `cache: f16[n, d]`.
bool holds_rows_of(const TensorSpec& indices, const TensorSpec& table) {
  const Expression* end = indices.range ? std::get_if<Expression>(&indices.range->high) : nullptr;
  return end != nullptr && end->as_symbol() && !indices.range->includes_high &&
         (indices.dtypes & all_float_types).empty() && !table.dims->empty() &&
         table.dims->front().as_symbol() == end->as_symbol();
}

// Flags the rows of an input that no index names. That is only a guess at what the operator reads,
// but a wrong guess does no harm: the reference sees the same values as the kernel.
ElementFlags unused(const Signature& signature, const Case& c, int input) {
  const Tensor& table = c.input(input);
  ElementFlags flags;
  for (std::size_t other = 0; other < signature.inputs.size() && table.size() > 0; ++other) {
    if (!c.has_input(other) || !holds_rows_of(signature.inputs[other], signature.inputs[input]))
      continue;
    flags.resize(table.size(), 1);
    const int64_t row_size = table.size() / table.dim(0);
    for (const int64_t row : c.integers(other)) {
      if (row >= 0 && row < table.dim(0)) std::fill_n(flags.begin() + row * row_size, row_size, 0);
    }
  }
  return flags;
}

}  // namespace

Operator operator_from(const Signature& signature) {
  if (signature.has_free_shapes() || signature.inputs.empty())
    refuse_at(
        signature.op_offset,
        "an operator with a reference of your own needs inputs with their shapes written out, as in x: f32[rows, cols]");
  if (signature.inputs.front().optional)
    refuse_at(signature.inputs.front().offset, "the first input cannot be optional");

  Operator op{
      .name = signature.op,
      .inputs = inputs_of(signature),
      .outputs = {},
      .required_outputs = static_cast<int>(signature.outputs.size()),
      .infer = [&signature](const Case& c) { return infer(signature, c); },
      .domain = [&signature](const Case& c, int input) { return domain(signature, c, input); },
      .unused = [&signature](const Case& c, int input) { return unused(signature, c, input); },
      .is_in_onnx = false};
  for (const AttributeSpec& spec : signature.attributes)
    op.attributes.push_back(attribute_of(spec));
  for (const TensorSpec& output : signature.outputs) {
    if (output.has_any_shape)
      refuse_at(output.offset, "write out the shape of '{}', or leave it out for the first input's",
                output.name.view());
    type_source_of(signature, output);
    op.outputs.push_back(output.name);
  }
  return op;
}

DType narrowest_float(const Case& c, OutputTypes outputs) {
  DTypeSet present;
  for (const std::optional<Tensor>& input : c.inputs) {
    if (input) present = present | DTypeSet{input->dtype};
  }
  for (const TensorType& output : outputs) present = present | DTypeSet{output.dtype};
  const DTypeSet floats = present & float_types;
  DType narrowest = floats.empty() ? DType::f32 : floats[0];
  for (int index = 1; index < floats.size(); ++index) {
    if (format_of(floats[index]).unit_roundoff > format_of(narrowest).unit_roundoff)
      narrowest = floats[index];
  }
  return narrowest;
}

}  // namespace shapefuzz
