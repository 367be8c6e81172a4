#include "kernels/armnn/reproducer.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace kernels::arm_nn {
namespace {

constexpr const char* heading =
#include "standalone_text.inc"
    ;

struct TypeNames {
  const char* in_schema;
  const char* in_cpp;
};

TypeNames names_of(lite::Type type) {
  switch (type) {
    case lite::FLOAT32: return {"FLOAT32", "float"};
    case lite::INT32: return {"INT32", "int32_t"};
    case lite::INT16: return {"INT16", "int16_t"};
    case lite::INT8: return {"INT8", "int8_t"};
    case lite::UINT8: return {"UINT8", "uint8_t"};
  }
}

std::string braced(const Dims& dims) { return "{" + listed(dims) + "}"; }

std::string text_of(lite::Symbol symbol) {
  return fmt::format("{{\"{}\", {}}}", symbol.name, symbol.number);
}
std::string text_of(std::int8_t value) { return fmt::format("int8_t{{{}}}", value); }
std::string text_of(std::int32_t value) { return std::to_string(value); }
std::string text_of(float value) { return fmt::format("float({})", cpp_real(value)); }
std::string text_of(const Dims& dims) { return "Dims" + braced(dims); }

std::string data_text(const Plan& plan, int index) {
  const lite::Input& input = plan.model.inputs[index];
  if (input.role == lite::PARAMETER) return "nullptr, " + braced(input.parameter);
  const Source& source = *std::ranges::find(plan.sources, index, &Source::model_input);
  if (source.order.empty()) return input_name(source.case_input);
  return fmt::format("\n    permute({}, {}, {}, {}, allocate<{}>({:.0f}))",
                     names_of(input.type).in_schema, braced(source.shape), braced(source.order),
                     input_name(source.case_input), names_of(input.type).in_cpp,
                     lite::count_of(input.shape));
}

std::string model_text(const Plan& plan) {
  constexpr const char* roles[] = {"FED", "CONSTANT", "PARAMETER"};
  const lite::Model& model = plan.model;
  std::string text = fmt::format("Model model;\nmodel.op = {};\n", text_of(model.op));
  if (model.options_table.number != 0)
    text += fmt::format("model.options_table = {};\n", text_of(model.options_table));
  for (const lite::Option& option : model.options) {
    text += fmt::format("model.options.push_back({{{}, {}}});\n", text_of(option.field),
                        std::visit([](const auto& value) { return text_of(value); }, option.value));
  }
  for (int index = 0; index < std::ssize(model.inputs); ++index) {
    const lite::Input& input = model.inputs[index];
    const std::string data = data_text(plan, index);
    text += fmt::format("model.inputs.push_back({{{}, {}, {},{}{}}});\n", roles[input.role],
                        names_of(input.type).in_schema, braced(input.shape),
                        data.starts_with('\n') ? "" : " ", data);
  }
  for (const lite::Output& output : model.outputs) {
    text += fmt::format("model.outputs.push_back({{{}, {}}});\n", names_of(output.type).in_schema,
                        braced(output.shape));
  }
  return text;
}

std::string settings_text(const lite::Settings& settings) {
  std::string text = "Settings settings;\n";
  for (const auto& [name, is_set] :
       {std::pair("parser_infers_shapes", settings.parser_infers_shapes),
        {"optimizer_imports", settings.optimizer_imports},
        {"optimizer_debugs", settings.optimizer_debugs},
        {"imports_inputs", settings.imports_inputs},
        {"exports_outputs", settings.exports_outputs}}) {
    if (is_set) text += fmt::format("settings.{} = true;\n", name);
  }
  return text;
}

// Returns code that converts the first output to the case's layout. No other output can need it.
std::string conversion_text(const Plan& plan) {
  if (plan.gives_scalar) return "if (shape0 == Dims{1}) shape0.clear();  // A scalar.\n";
  if (!plan.gives_nhwc) return "";
  const TypeNames type = names_of(plan.model.outputs.front().type);
  return fmt::format(
      "out0 = ({1}*)permute({0}, shape0, {2}, out0, allocate<{1}>(count_of(shape0)));\n"
      "shape0 = {{shape0[0], shape0[3], shape0[1], shape0[2]}};\n",
      type.in_schema, type.in_cpp, braced(to_nchw));
}

std::string run_text(const Plan& plan, bool has_output_shapes) {
  std::string text =
      "const auto runtime = armnn::IRuntime::Create({});\n"
      "Network network(*runtime, model, settings);\n";
  std::vector<std::string> buffers;
  std::string answers;
  for (const lite::Output& output : plan.model.outputs) {
    const std::size_t index = buffers.size();
    text += fmt::format("Dims shape{0} = network.output_shape({0});\n", index);
    if (!has_output_shapes) {
      text += fmt::format(
          "if (count_of(shape{0}) > 1e7) return answer_shape({0}, shape{0}), 0;  // Too big to run.\n",
          index);
    }
    text += fmt::format("auto* out{0} = allocate<{1}>(count_of(shape{0}));\n", index,
                        names_of(output.type).in_cpp);
    answers += fmt::format("answer({0}, out{0}, shape{0});\n", index);
    buffers.push_back(fmt::format("out{}", index));
  }
  return text + fmt::format("network.run({{{}}});\n", fmt::join(buffers, ", ")) +
         conversion_text(plan) + answers;
}

}  // namespace

shapefuzz::NativeCall reproducer_of(const Plan& plan, bool has_output_shapes) {
  return {heading,
          "using namespace lite;\n" + model_text(plan) + settings_text(plan.settings) +
              run_text(plan, has_output_shapes),
          "std::exception"};
}

}  // namespace kernels::arm_nn
