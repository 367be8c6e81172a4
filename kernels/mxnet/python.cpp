#include "kernels/mxnet/python.hpp"

#include <fmt/format.h>

namespace kernels::mxnet {
namespace {

using shapefuzz::Call;

// MXNet raises IndexError or ValueError in place of MXNetError if its message starts with that
// name.
constexpr const char* refusal = "(mx.MXNetError, IndexError, ValueError)";

std::string heading(const Settings& settings) {
  auto environment = settings.environment;
  const std::string threads = std::to_string(settings.threads);
  environment.insert(environment.begin(),
                     {{"MXNET_ENGINE_TYPE", "NaiveEngine"}, {"OMP_NUM_THREADS", threads.c_str()}});
  if (settings.threads > 1) environment.emplace_back("MXNET_USE_OPERATOR_TUNING", "0");
  std::string text = R"(import faulthandler
import os

faulthandler.enable()  # Or MXNet turns a segmentation fault into exit(-1).
)";
  for (const auto& [name, value] : environment)
    text += fmt::format("os.environ[\"{}\"] = \"{}\"\n", name, value);
  return text + "import mxnet as mx\n\nmx.set_np_shape(True)\n";
}

// The NumPy-compatible operators have their own Python modules and their own array class.
bool follows_numpy(const Invocation& invocation) { return invocation.op.starts_with("_np"); }

const char* conversion_for(const Invocation& invocation) {
  return follows_numpy(invocation) ? ".as_np_ndarray()" : "";
}

// `module` is nd or sym.
std::string call_text(const char* module, const Invocation& invocation,
                      std::vector<std::string> arguments) {
  for (const auto& [name, text, is_word] : invocation.parameters)
    arguments.push_back(fmt::format("{0}={1}{2}{1}", name, is_word ? "\"" : "", text));
  const std::string& op = invocation.op;
  return fmt::format("mx.{}.{}{}{}({}", module, follows_numpy(invocation) ? "np." : "",
                     op.starts_with("_npi_") ? "_internal." : "",
                     follows_numpy(invocation) ? op.substr(op.find('_', 1) + 1) : op,
                     fmt::join(arguments, ", "));
}

std::string array_text(int position, const Settings& settings) {
  const std::string name = input_name(position);
  std::string text = settings.copies ? fmt::format("mx.nd.array({0}, dtype={0}.dtype)", name)
                                     : fmt::format("mx.nd.from_numpy({})", name);
  if (position == 1 && !settings.index_type.empty())
    text += fmt::format(".astype(\"{}\")", settings.index_type);
  return text;
}

// The output is filled with 99 and not with 0, so that an element that is never written stands out.
std::string output_text(const shapefuzz::TensorView& tensor) {
  return fmt::format("mx.nd.from_numpy(np.full([{}], 99, \"{}\"))", listed(tensor.shape),
                     element_type(tensor.dtype).name);
}

}  // namespace

shapefuzz::NativeCall python_run(Call& call, const Invocation& invocation,
                                 const Settings& settings) {
  std::string body;
  bool has_i8 = false;
  const auto define = [&](std::string name, const shapefuzz::TensorView& tensor,
                          const std::string& text) {
    has_i8 = has_i8 || tensor.dtype == "i8";
    body += fmt::format("{} = {}{}\n", name, text, conversion_for(invocation));
    return name;
  };
  std::vector<std::string> inputs;
  for (const int position : invocation.inputs(call)) {
    inputs.push_back(define(fmt::format("x{}", position), *call.input(position),
                            array_text(position, settings)));
  }
  std::vector<std::string> outputs;
  if (is_in_place(call)) {
    outputs = {"x0"};
  } else if (settings.gives_outputs(call)) {
    for (int index = 0; index < call.output_count(); ++index) {
      outputs.push_back(
          define(fmt::format("y{}", index), call.output(index), output_text(call.output(index))));
    }
  }
  if (has_i8 && !settings.copies)
    body.insert(0, "mx.nd.ndarray.DLDataType.TYPE_MAP[\"int8\"] = (0, 8, 1)  # It is missing.\n");

  const bool is_single = call.output_count() == 1;
  body += "y = " + call_text("nd", invocation, inputs);
  if (!outputs.empty())
    body += is_single ? ", out=" + outputs[0] : fmt::format(", out=[{}]", fmt::join(outputs, ", "));
  body += is_single ? ")\nreturn [y.asnumpy()]\n" : ")\nreturn [each.asnumpy() for each in y]\n";
  return {heading(settings), body, refusal};
}

shapefuzz::NativeCall python_inference(Call& call, const Invocation& invocation,
                                       const Settings& settings) {
  std::string body;
  std::vector<std::string> variables;
  std::vector<std::string> shapes;
  for (const int position : invocation.inputs(call)) {
    const std::string& name = variables.emplace_back(fmt::format("x{}", position));
    body += fmt::format("{0} = mx.sym.var(\"{0}\"){1}\n", name, conversion_for(invocation));
    shapes.push_back(fmt::format("{}={}.shape", name, input_name(position)));
  }
  body += fmt::format(R"(y = {})
shapes = y{}.infer_shape({})[1]
if shapes is None:
    raise mx.MXNetError("some shapes are left unknown")
return shapes
)",
                      call_text("sym", invocation, variables),
                      follows_numpy(invocation) ? ".as_nd_ndarray()" : "", fmt::join(shapes, ", "));
  return {heading(settings), body, refusal};
}

}  // namespace kernels::mxnet
