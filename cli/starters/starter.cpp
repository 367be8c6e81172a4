#include "cli/starters/starter.hpp"

#include <set>

#include "fuzzers/generate/generate.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

constexpr std::size_t line_width = 100;
// A sample of small cases shows the types of the outputs and attributes, and whether each output
// always has the first input's shape.
constexpr int sample_draws = 100;
constexpr int64_t sample_volume = 100;

constexpr const char* file_template = R"(// A test of your {op} kernel. Run it with:
//
//   shapefuzz fuzz THIS_FILE [YOUR_KERNEL_FILES] [-- COMPILER FLAGS]

#include <cstdint>
{type_headers}
#include <shapefuzz/shapefuzz.hpp>

// 1. Include your kernel here.

// 2. Make the signature say what your kernel promises to handle. All else is tried: dims of 0, NaN
//    and infinities too. Conditions such as `where {symbol} > 0, {symbol} % 4 == 0` narrow it.
SHAPEFUZZ_KERNEL({name},
{signature}) {{
  // {memory}
{declarations}
  // 3. Replace the last line with a call such as:
  //    {call}
  call.reject("no kernel is called yet: call yours in place of this line of " __FILE_NAME__);
}}
)";

std::vector<Case> sample(const Contract& contract) {
  std::vector<Case> cases;
  Random random(0);
  for (int draw = 0; draw < sample_draws; ++draw) {
    if (std::optional<Case> c = random_case(contract, random, sample_volume))
      cases.push_back(std::move(*c));
  }
  if (cases.empty()) fail("no case meets {}", contract.signature().text);
  return cases;
}

// Writes the declarations in a starter's kernel: one for each tensor, symbol and attribute.
class Body {
 public:
  Body(const Contract& contract, bool is_cuda) : is_cuda_(is_cuda) {
    const Signature& signature = contract.signature();
    for (const TensorSpec& input : signature.inputs) add_tensor(input.name, input.dtypes[0], true);
    const std::vector<Case> cases = sample(contract);
    add_outputs(contract, cases);
    for (const Name symbol : signature.symbols) add(symbol.str(), "const int64_t", R"(call["{}"])");
    for (const AttributeSpec& attribute : signature.attributes)
      add_attribute(attribute.name, type_in(cases.front(), contract.op(), attribute.name));
  }

  std::string declarations;
  std::vector<std::string> names;
  std::set<std::string> type_headers;

 private:
  // Declares a variable, unless its name is taken. That happens when a parameter has the name of
  // the symbol that it holds, as in `k=[k]`.
  void add(const std::string& name, std::string_view type, const std::string& getter) {
    if (std::ranges::count(names, name) > 0) return;
    names.push_back(name);
    declarations +=
        fmt::format("  {} {} = {};\n", type, name, fmt::format(fmt::runtime(getter), name));
  }

  void add_tensor(Name name, DType dtype, bool is_input) {
    const char* type = info_of(dtype).cpp_name;
    if (is_cuda_ && narrow_float_types.contains(dtype)) {
      type = dtype == DType::f16 ? "__half" : "__nv_bfloat16";
      type_headers.insert(dtype == DType::f16 ? "#include <cuda_fp16.h>\n"
                                              : "#include <cuda_bf16.h>\n");
    }
    add(name.str(), fmt::format("{}{}*", is_input ? "const " : "", type),
        fmt::format(R"(call.{}<{}>("{{}}"))", is_input ? "in" : "out", type));
  }

  void add_outputs(const Contract& contract, const std::vector<Case>& cases) {
    const std::vector<TensorSpec>& outputs = contract.signature().outputs;
    for (std::size_t index = 0; index < outputs.size(); ++index) {
      const Name name = outputs[index].name;
      const auto type_for = [&](const Case& c) { return contract.op().infer(c).outputs[index]; };
      const auto is_like_input = [&](const Case& c) {
        return type_for(c).shape == c.input(0).shape;
      };
      add_tensor(name, type_for(cases.front()).dtype, false);
      if (!outputs[index].dims && !std::ranges::all_of(cases, is_like_input))
        add(name.str() + "_shape", "const shapefuzz::Ints",
            fmt::format(R"(call.shape("{}"))", name.view()));
    }
  }

  // Returns the type to read an attribute as. For a parameter input, that follows from its tensor.
  static AttributeType type_in(const Case& c, const Operator& op, Name name) {
    if (const Attribute* value = c.attrs.find(name)) return type_of(*value);
    const Tensor& parameter = c.input(*op.find_parameter(name));
    if (parameter.rank() > 0) return AttributeType::integers;
    return is_float(parameter.dtype) ? AttributeType::real : AttributeType::integer;
  }

  void add_attribute(Name name, AttributeType type) {
    switch (type) {
      case AttributeType::integer: return add(name.str(), "const int64_t", R"(call.attr("{}"))");
      case AttributeType::real: return add(name.str(), "const float", R"(call.attr<float>("{}"))");
      case AttributeType::text: return add(name.str(), "const char*", R"(call.attr_text("{}"))");
      case AttributeType::integers:
        return add(name.str(), "const shapefuzz::Ints", R"(call.attr_list("{}"))");
    }
  }

  bool is_cuda_;
};

}  // namespace

std::string literal_lines(std::string_view signature, const std::string& indent) {
  const std::size_t room = line_width - indent.size() - std::strlen(R"("") {)");
  if (signature.size() <= room) return fmt::format("{}\"{}\"", indent, signature);
  std::size_t end = room;
  int depth = 0;
  for (std::size_t at = 1; at <= room; ++at) {
    depth += (signature[at] == '[') - (signature[at] == ']');
    if (signature.substr(at).starts_with(" where")) {
      end = at;
      break;
    }
    if (depth == 0 && signature[at] == ' ' && std::strchr(",)", signature[at - 1]) != nullptr)
      end = at;
  }
  return literal_lines(signature.substr(0, end), indent) + "\n" +
         literal_lines(signature.substr(end), indent);
}

std::string snake_case(std::string_view name) {
  std::string text;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const bool follows_lower = at > 0 && std::islower(name[at - 1]) != 0;
    const bool leads_lower = at > 0 && at + 1 < name.size() && std::islower(name[at + 1]) != 0;
    if (std::isupper(name[at]) != 0 && (follows_lower || leads_lower)) text += '_';
    text += static_cast<char>(std::tolower(name[at]));
  }
  return text;
}

std::string starter_text(const std::string& signature, bool is_cuda) {
  const Contract contract(signature);
  const Body body(contract, is_cuda);
  const std::string function = snake_case(contract.op().name);
  const std::vector<Name>& symbols = contract.signature().symbols;
  std::vector<std::string> arguments = body.names;
  // Attributes mostly say what the kernel does, and are not passed to it.
  if (!symbols.empty())
    arguments.erase(std::ranges::find(arguments, symbols.back().str()) + 1, arguments.end());
  return fmt::format(
      fmt::runtime(file_template), fmt::arg("op", contract.op().name.view()),
      fmt::arg("type_headers", join({body.type_headers.begin(), body.type_headers.end()}, "")),
      fmt::arg("symbol", symbols.empty() ? "n" : symbols.front().view()),
      fmt::arg("name", "my_" + function + (is_cuda ? "_cuda" : "")),
      fmt::arg("signature",
               literal_lines(signature, std::string(std::strlen("SHAPEFUZZ_KERNEL("), ' '))),
      fmt::arg("memory", is_cuda ? "Tensors are dense and row-major, in device memory. A launch of "
                                   "0 blocks is a finding."
                                 : "Tensors are dense and row-major. Outputs start out poisoned."),
      fmt::arg("declarations", body.declarations),
      fmt::arg("call",
               fmt::format("{}{}({});", function, is_cuda ? "_kernel<<<blocks, threads>>>" : "",
                           join(arguments))));
}

}  // namespace shapefuzz
