// Writes the starter test of a kernel that is called from Python.

#include "cli/starters/starter.hpp"
#include "oracles/contract/contract.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

constexpr const char* python_template =
    R"("""A test of your {op} kernel. Run it with `pytest`, or with `shapefuzz fuzz THIS_FILE`."""

import shapefuzz

# 1. Import your {what} here.


# 2. Make the signature say what your kernel promises to handle. All else is tried: dims of 0, NaN,
#    infinities and views too. Conditions such as `where {symbol} > 0`, and `dense` after a shape,
#    narrow it. Pass backward=True to check the gradients as well.
@shapefuzz.kernel(
{signature},{device}
)
def test_{function}({parameters}):
    # {tensors} The function may also take any symbol by name.
    # 3. Replace the last line with a call that returns {outputs}, such as:
    #    return my_{function}({parameters})
    raise NotImplementedError("no kernel is called yet: call yours in place of this line")
)";

}  // namespace

std::string python_starter_text(const std::string& text, bool is_triton) {
  const Contract contract(text);
  const Signature& signature = contract.signature();
  std::vector<std::string> parameters;
  std::vector<std::string> outputs;
  parameters.reserve(signature.inputs.size() + signature.attributes.size());
  outputs.reserve(signature.outputs.size());
  for (const TensorSpec& input : signature.inputs) parameters.push_back(input.name.str());
  for (const AttributeSpec& attribute : signature.attributes)
    parameters.push_back(attribute.name.str());
  for (const TensorSpec& output : signature.outputs) outputs.push_back(output.name.str());
  return fmt::format(
      fmt::runtime(python_template), fmt::arg("op", contract.op().name.view()),
      fmt::arg("what", is_triton ? "Triton kernel's wrapper" : "kernel"),
      fmt::arg("symbol", signature.symbols.empty() ? "n" : signature.symbols.front().view()),
      fmt::arg("signature", literal_lines(text, "    ")),
      fmt::arg("device", is_triton ? "\n    device=\"cuda\"," : ""),
      fmt::arg("function", snake_case(contract.op().name)),
      fmt::arg("parameters", join(parameters)),
      fmt::arg("tensors", is_triton ? "Tensors are on a simulated GPU."
                                    : "Tensors are PyTorch's, on the CPU."),
      fmt::arg("outputs", join(outputs)));
}

}  // namespace shapefuzz
