#include "targets/python/bridge/description.hpp"

#include <fmt/ranges.h>

#include "support/text/json.hpp"

namespace shapefuzz::python {
namespace {

// Builds the text of an object. A JSON library would take longer than a small case does.
class Members {
 public:
  void add(std::string_view name, std::string_view value) {
    fmt::format_to(std::back_inserter(text_), "{}\"{}\":{}", text_.empty() ? "" : ",", name, value);
  }
  std::string text() const { return "{" + text_ + "}"; }

 private:
  std::string text_;
};

// Python's reader takes these words for the numbers that JSON lacks.
std::string real_text(double value) {
  if (std::isfinite(value)) return fmt::format("{:.17e}", value);
  return std::isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity";
}

std::string attribute_text(const Attribute& value) {
  if (const double* real = std::get_if<double>(&value)) return real_text(*real);
  if (const Name* word = std::get_if<Name>(&value)) return json_text(word->view());
  return to_text(value);
}

std::string parameter_text(const Tensor& parameter, bool is_list) {
  std::vector<std::string> items;
  items.reserve(parameter.size());
  for (int64_t at = 0; at < parameter.size(); ++at)
    items.push_back(is_float(parameter.dtype) ? real_text(parameter.real(at))
                                              : std::to_string(parameter.integer(at)));
  return is_list || items.size() != 1 ? fmt::format("[{}]", fmt::join(items, ",")) : items[0];
}

std::string tensor_text(int64_t address, const char* dtype, Ints shape, Ints strides) {
  return fmt::format("[{},\"{}\",[{}],[{}]]", address, dtype, fmt::join(shape, ","),
                     fmt::join(strides, ","));
}

// Elements of 4 bits are given as bytes, in the tensor's shape if each row is whole bytes.
std::string view_text(const TensorView& view) {
  const auto address = reinterpret_cast<int64_t>(view.data);
  if (!is_packed(view.dtype))
    return tensor_text(address, info_of(view.dtype).numpy_name, view.shape, view.strides);
  Shape shape = Shape::of({view.shape.begin(), view.shape.end()});
  const bool has_whole_rows = shape.rank() > 0 && shape.back() % 2 == 0;
  shape = has_whole_rows ? shape.with(shape.rank() - 1, shape.back() / 2)
                         : Shape{bytes_for(view.dtype, view.elements)};
  return tensor_text(address, "uint8", shape, dense_strides(shape));
}

Members values_of(const Case& c) {
  Members values;
  for (const auto& [name, value] : c.symbols)
    values.add(name, std::to_string(is_stretched(c) ? called_size(c, name) : value));
  for (const auto& [name, value] : c.attrs) values.add(name, attribute_text(value));
  for (const auto& [name, value] : c.variants) values.add(name, attribute_text(value));
  return values;
}

std::string quoted(Name name) { return fmt::format("\"{}\"", name.view()); }

}  // namespace

std::string describe_call(GuardedCall& call) {
  const Contract& contract = call.contract();
  const Case& c = call.current_case();
  const bool has_autograd = contract.declared().autograd;
  Members inputs, values = values_of(c), outputs, over, gradients, seeds, periods;
  for (const AttributeDefinition& attribute : contract.op().attributes) {
    if (!c.has_attr(attribute.name)) values.add(attribute.name, "null");
  }
  const std::size_t count = std::max(c.inputs.size(), contract.op().inputs.size());
  for (std::size_t position = 0; position < count; ++position) {
    const Name name = contract.input_name(position, count);
    const TensorSpec* spec = contract.tensor_at(position);
    const Parameter parameter = contract.op().input_at(position, count).parameter;
    const AttributeSpec* written = contract.parameter_at(position);
    if (!c.has_input(position)) {
      inputs.add(name, "null");
    } else if (written != nullptr ||
               (contract.signature().every_input && parameter != Parameter::none)) {
      values.add(written != nullptr ? written->name : name,
                 parameter_text(c.input(position), parameter != Parameter::scalar));
    } else {
      inputs.add(name, view_text(*call.input(static_cast<int>(position))));
      if (is_stretched(c) && call.large()->inputs[position].is_enlarged)
        periods.add(name, std::to_string(c.input(position).size()));
      if (has_autograd && spec->role == Role::output_gradient)
        seeds.add(name, quoted(spec->gradient_of));
    }
  }
  for (int index = 0; index < call.output_count(); ++index) {
    const Name name = contract.output_name(index);
    outputs.add(name, call.has_output_shapes() ? view_text(call.output(index)) : "null");
    if (const auto input = contract.aliased_input(c, index))
      over.add(name, quoted(contract.input_name(*input, count)));
    if (has_autograd && index >= contract.backward()->first_gradient())
      gradients.add(name, quoted(contract.signature().outputs[index].gradient_of));
  }
  return fmt::format(
      R"({{"inputs":{},"values":{},"outputs":{},"over":{},"gradients":{},"seeds":{},"periods":{},"is_large":{}}})",
      inputs.text(), values.text(), outputs.text(), over.text(), gradients.text(), seeds.text(),
      periods.text(), is_stretched(c));
}

std::string describe_reference(const RunningReference& call,
                               const std::function<int64_t(Name)>& first_label) {
  const Signature& signature = call.signature();
  const Case& c = call.current_case();
  Members inputs, outputs;
  for (std::size_t position = 0; position < signature.inputs.size(); ++position) {
    const Name name = signature.inputs[position].name;
    if (!c.has_input(position)) {
      inputs.add(name, "null");
      continue;
    }
    // A case holds each element of 4 bits in a byte of its own.
    const Tensor& input = c.input(position);
    const DType dtype = !is_packed(input.dtype)    ? input.dtype
                        : is_float(input.dtype)    ? DType::f32
                        : is_unsigned(input.dtype) ? DType::u8
                                                   : DType::i8;
    inputs.add(name,
               tensor_text(is_float(dtype) ? first_label(name)
                                           : reinterpret_cast<int64_t>(input.bytes().data()),
                           info_of(dtype).numpy_name, input.shape, dense_strides(input.shape)));
  }
  for (std::size_t index = 0; index < call.output_types().size(); ++index) {
    const auto& [dtype, shape] = call.output_types()[index];
    outputs.add(signature.outputs[index].name,
                tensor_text(0, info_of(dtype).numpy_name, shape, dense_strides(shape)));
  }
  Members over;
  for (const AliasSpec& alias : signature.aliases) {
    if (alias.starts_with_input)
      over.add(signature.outputs[alias.output].name, quoted(alias.input));
  }
  return fmt::format(R"({{"inputs":{},"values":{},"outputs":{},"over":{},"differentiates":{}}})",
                     inputs.text(), values_of(c).text(), outputs.text(), over.text(),
                     call.is_differentiating());
}

}  // namespace shapefuzz::python
