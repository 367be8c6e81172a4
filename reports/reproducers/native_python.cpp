// Writes the Python reproducer of a finding in a real library. See native.hpp.

#include <fmt/format.h>

#include "reports/reproducers/literals.hpp"
#include "reports/reproducers/native.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

using namespace fmt::literals;

// A value such as {main} is whole lines, and brings its own final newline.
constexpr const char* script_template = R"({preface}
{imports}import sys

import numpy as np
{heading}

def run({arguments}):
{body}

{functions}

{main}print("no fault")
)";

constexpr const char* call_template = R"({inputs}try:
    outputs = run({arguments})
except {refusal} as error:
    {on_refusal}
{on_answer}{checks})";

// The program defines those of the following functions that it calls.

constexpr const char* bf16_function = R"(def bf16(values):
    return (values.view(np.uint32) >> 16).astype(np.uint16)
)";

constexpr const char* strided_function = R"(def strided(values, strides, offset, extent):
    storage = np.zeros(offset + extent, values.dtype)
    steps = [stride * values.itemsize for stride in strides]
    view = np.ndarray(values.shape, values.dtype, storage, offset * values.itemsize, steps)
    view[...] = values
    return view
)";

constexpr const char* guarded_function = R"(def guarded(values, strides, offset, extent):
    """A copy that {touches} unreadable memory, with NaN in any gaps."""
    guard, used = 1 << 28, -(-(offset + extent) * values.itemsize // 16) * 16
    size = (used // mmap.PAGESIZE + 1) * mmap.PAGESIZE
    block = mmap.mmap(-1, guard + size + guard, flags=mmap.MAP_PRIVATE)
    block[guard : guard + size] = b"\xff" * size
    base = ctypes.addressof(ctypes.c_char.from_buffer(block))
    for address in (base, base + guard + size):
        ctypes.CDLL(None).mprotect(ctypes.c_void_p(address), ctypes.c_size_t(guard), 0)
    steps = [stride * values.itemsize for stride in strides]
    start = {start} + offset * values.itemsize
    view = np.ndarray(values.shape, values.dtype, block, start, steps)
    view[...] = values
    return view
)";

constexpr const char* fault_function = R"(def fault(*what):
    print("FAULT", *what)
    sys.exit({})
)";

constexpr const char* check_function = R"(def check(actual, expected, tolerance):
    actual = np.asarray(actual)
    if actual.shape != expected.shape:
        fault("wrong-shape:", actual.shape, "should be", expected.shape)
    right = (actual == expected) | ((actual != actual) & (expected != expected))
    if tolerance is not None:
        with np.errstate(invalid="ignore"):
            error = abs(actual.astype(np.float64) - expected)
        right = right | (error <= tolerance) | np.isinf(tolerance)
    if not np.all(right):
        fault("wrong-value:", actual[~right], "should be", expected[~right])
)";

constexpr const char* check_shape_function = R"(def check_shape(actual, expected):
    if list(actual) != expected:
        fault("wrong-shape:", list(actual), "should be", expected)
)";

std::string number(const Tensor& tensor, int64_t position) {
  const std::string text = number_text(tensor, position);
  return text == "nan" || text == "inf" ? "np." + text : text == "-inf" ? "-np.inf" : text;
}

// Writes a tensor as a NumPy expression. NumPy has no bf16, so that is written as f32, which holds
// it exactly.
std::string array(Tensor tensor) {
  if (tensor.dtype == DType::bf16) {
    const Tensor narrow = std::exchange(tensor, Tensor::unset(DType::f32, tensor.shape));
    for (int64_t position = 0; position < narrow.size(); ++position)
      tensor.set_real(position, narrow.real(position));
  }
  // NumPy 1 has no `np.bool`.
  const char* type = tensor.dtype == DType::boolean ? "bool_" : info_of(tensor.dtype).numpy_name;
  const std::string shape = to_text(tensor.shape);
  if (tensor.size() == 0) return fmt::format("np.zeros({}, np.{})", shape, type);
  if (tensor.is_uniform())
    return fmt::format("np.full({}, {}, np.{})", shape, number(tensor, 0), type);
  std::vector<std::string> values;
  values.reserve(tensor.size());
  for (int64_t position = 0; position < tensor.size(); ++position)
    values.push_back(number(tensor, position));
  return fmt::format("np.array([{}], np.{}){}", wrapped(values, "            "), type,
                     tensor.rank() == 1 ? "" : ".reshape(" + shape + ")");
}

class ScriptWriter {
 public:
  explicit ScriptWriter(const NativePlan& plan) : plan_(plan) {}

  std::string program() {
    define(fmt::format(fault_function, native_fault_status));
    std::string main = one_call();
    if (plan_.rounds() > 1)
      main = fmt::format("for _ in range({}):\n{}", plan_.rounds(), indented(main, "    "));

    std::string imports;
    if (plan_.is_guarded || plan_.poisons_malloc()) imports += "import ctypes\n";
    if (plan_.is_guarded) imports += "import mmap\n";
    if (plan_.finding.failure.kind == FailureKind::hang) {
      imports += "import signal\n";
      main = fmt::format("signal.alarm({})\n{}", plan_.seconds_for_a_call, main);
    }
    if (plan_.poisons_malloc())
      main =
          "ctypes.CDLL(None).mallopt(-6, 1)  # M_PERTURB: new memory is not zero by luck.\n" + main;
    return fmt::format(script_template, "preface"_a = plan_.preface("#"), "imports"_a = imports,
                       "heading"_a = plan_.call.heading, "arguments"_a = arguments(),
                       "body"_a = indented(plan_.call.body, "    "),
                       "functions"_a = join(functions_, "\n\n"), "main"_a = main);
  }

 private:
  // Adds a function to the program, unless it is there already.
  void define(const std::string& function) {
    if (std::ranges::count(functions_, function) == 0) functions_.push_back(function);
  }

  std::string arguments() const {
    std::vector<std::string> names;
    for (const int position : plan_.inputs()) names.push_back(fmt::format("in{}", position));
    return join(names);
  }

  std::string values_of(const Tensor& tensor) {
    if (tensor.dtype != DType::bf16) return array(tensor);
    define(bf16_function);
    // Arithmetic on an array of rank 0 gives a scalar.
    return fmt::format(
        tensor.rank() == 0 ? fmt::runtime("np.array(bf16({}))") : fmt::runtime("bf16({})"),
        array(tensor));
  }

  // Writes an input with its strides and offset, and next to a guard page if the plan asks for
  // that.
  std::string laid_out(const Tensor& tensor) {
    if (!plan_.is_guarded && tensor.layout == Layout()) return values_of(tensor);
    const bool starts_at_guard = plan_.c().variant(guard_before_variant) != 0;
    define(!plan_.is_guarded ? strided_function
           : starts_at_guard
               ? fmt::format(guarded_function, "touches"_a = "begins at", "start"_a = "guard")
               : fmt::format(guarded_function, "touches"_a = "ends at",
                             "start"_a = "guard + size - used"));
    return fmt::format("{}({}, {}, {}, {})", plan_.is_guarded ? "guarded" : "strided",
                       values_of(tensor), to_text(tensor.strides()), tensor.layout.offset,
                       tensor.extent());
  }

  std::string inputs() {
    std::string text;
    for (const int position : plan_.inputs())
      text += fmt::format("in{} = {}  # {}\n", position, laid_out(plan_.c().input(position)),
                          plan_.finding.names.inputs[position]);
    return text;
  }

  // Returns the lines that make the inputs, call the library once, and check the result.
  std::string one_call() {
    // Both of these define functions, so their order decides the order of the definitions.
    const std::string input_lines = inputs();
    const std::string check_lines = checks();
    const ExpectedBehavior& expected = plan_.expected();
    return fmt::format(call_template, "inputs"_a = input_lines, "arguments"_a = arguments(),
                       "refusal"_a = plan_.call.refusal,
                       "on_refusal"_a = expected.may_refuse ? R"(print("refused:", error))"
                                                            : R"(fault("rejected-valid:", error))",
                       "on_answer"_a = expected.must_refuse
                                           ? "else:\n    fault(\"accepted-invalid:\", outputs)\n"
                                           : "",
                       "checks"_a = check_lines);
  }

  std::string checks() {
    std::string text;
    const ExpectedBehavior& expected = plan_.expected();
    for (std::size_t index = 0; plan_.checks_shapes() && index < expected.types.size(); ++index) {
      define(plan_.checks_values() ? check_function : check_shape_function);
      if (!plan_.checks_values()) {
        text +=
            fmt::format("check_shape(outputs[{}]{}, {})\n", index,
                        plan_.is_inference ? "" : ".shape", to_text(expected.types[index].shape));
        continue;
      }
      const Tensor tolerances = rounded_up(expected.tolerances[index]);
      const bool is_exact =
          tolerances.size() == 0 || (tolerances.is_uniform() && tolerances.real(0) == 0);
      text += fmt::format("expected = {}\ncheck(outputs[{}], expected, {})\n",
                          array(expected.values[index]), index,
                          is_exact                  ? "None"
                          : tolerances.is_uniform() ? number(tolerances, 0)
                                                    : array(tolerances));
    }
    for (const int position : plan_.inputs()) {
      if (!plan_.checks_input(position)) continue;
      text += fmt::format(
          "if in{0}.tobytes() != {1}.tobytes():\n    fault(\"input-changed:\", in{0})\n", position,
          values_of(plan_.c().input(position)));
    }
    return text;
  }

  const NativePlan& plan_;
  std::vector<std::string> functions_;
};

}  // namespace

std::string python_program(const NativePlan& plan) { return ScriptWriter(plan).program(); }

}  // namespace shapefuzz
