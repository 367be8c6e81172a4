// Formats each registered operator as a row of a Markdown table.

#include "oracles/framework/operator_table.hpp"

#include <fmt/core.h>

#include "oracles/framework/operator.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

std::string text_of(DTypeSet dtypes) {
  if (dtypes == all_types) return "any";
  if (dtypes == number_types) return "number";
  if (dtypes == (number_types | DTypeSet{DType::boolean})) return "number/bool";
  std::vector<std::string> names = dtypes.names();
  if ((dtypes & float_types) == float_types) {
    names.erase(names.begin(), names.begin() + float_types.size());
    names.insert(names.begin(), "float");
  }
  return join(names, "/");
}

std::string inputs_of(const Operator& op) {
  std::vector<std::string> texts;
  for (const InputDefinition& input : op.inputs) {
    const auto leader = std::ranges::find(op.inputs, input.group, &InputDefinition::group);
    const bool follows = input.group != TypeGroup::own && &*leader != &input;
    texts.push_back(fmt::format("{}{}{}{}: {}", input.name.view(),
                                input.parameter == Parameter::none ? "" : "=",
                                input.optional ? "?" : "", input.variadic ? "..." : "",
                                follows ? "as " + leader->name.str() : text_of(input.dtypes)));
  }
  return join(texts);
}

std::string text_of(const AttributeDefinition& attribute) {
  const std::string name =
      attribute.name.str() + (attribute.type == AttributeType::integers ? "[]" : "");
  if (!attribute.default_value) return name + (attribute.required ? "" : "?");
  if (!attribute.words.empty()) return name + "=" + join(attribute.words, "/");
  if (!attribute.is_dtype) return name + "=" + to_text(*attribute.default_value);
  return name + "=" + name_of(*dtype_of_onnx_number(std::get<int64_t>(*attribute.default_value)));
}

std::string outputs_of(const Operator& op) {
  std::vector<std::string> texts;
  texts.reserve(op.outputs.size());
  for (const Name output : op.outputs)
    texts.push_back(output.str() + (texts.size() < op.required_outputs ? "" : "?"));
  return join(texts) + (op.has_variadic_output ? "..." : "");
}

}  // namespace

std::string operator_table() {
  std::string table = "| Operator | Inputs | Attributes | Outputs |\n|---|---|---|---|\n";
  for (const Operator* op : all_operators()) {
    std::vector<std::string> attributes;
    attributes.reserve(op->attributes.size());
    for (const AttributeDefinition& attribute : op->attributes)
      attributes.push_back(text_of(attribute));
    table += fmt::format("| {} | {} | {} | {} |\n", op->name.view(), inputs_of(*op),
                         join(attributes), outputs_of(*op));
  }
  return table;
}

}  // namespace shapefuzz
