#include "reports/reproducers/python_test.hpp"

#include <fmt/format.h>

#include "reports/reproducers/literals.hpp"
#include "reports/reproducers/native.hpp"
#include "reports/reproducers/reproducer.hpp"
#include "support/os/repository.hpp"
#include "support/text/json.hpp"

namespace shapefuzz {
namespace {

// A larger case would be of no use in a bug report.
constexpr int64_t max_written_elements = 100'000;

// The project is above the program, or at or above the current folder, or where it was at first.
constexpr const char* loading_template = R"(import runpy
import sys
import types
from pathlib import Path

import numpy as np

# This stands in for shapefuzz, and keeps the functions that the test file declares.
kernels = {{}}
declare = lambda *args, **kwargs: lambda function: kernels.setdefault(function.__name__, function)
sys.modules["shapefuzz"] = types.SimpleNamespace(kernel=declare)
folders = [*Path(__file__).resolve().parents, Path.cwd(), *Path.cwd().parents, Path({project})]
project = next(folder for folder in folders if (folder / {test}).exists())
sys.path.insert(0, str(project / {folder}))
{load}
tested = kernels["{name}"]
)";

constexpr const char* numbers_function = R"(def as_numbers(array):
    return np.asarray(array.detach().cpu().double() if hasattr(array, "detach") else array, np.float64)


)";

constexpr const char* checking_function =
    R"(def check(name, actual, dtype, shape, expected, tolerance):
    if not str(actual.dtype).endswith(dtype) or list(actual.shape) != shape:
        fault(name, "is", actual.dtype, list(actual.shape), "and should be", dtype, shape)
    actual, expected = as_numbers(actual).ravel(), np.array(expected)
    with np.errstate(invalid="ignore"):
        right = (actual == expected) | (abs(actual - expected) <= tolerance) | np.isinf(tolerance)
    if not np.all(right | ((actual != actual) & (expected != expected))):
        fault(name, "is", actual, "and should be", expected)


)";

constexpr const char* repeating_check_template = R"(checked = [{3}]
for first, end in checked:
    expected = np.resize({4}, end - first)
    tolerance = np.resize({5}, end - first)
    check("{0}", outputs[{1}].reshape(-1)[first:end], "{2}", [end - first], expected, tolerance)
)";

constexpr const char* changed_input_template =
    R"(if as_numbers(inputs["{0}"]).tobytes() != np.full({1}, {2}, np.float64).tobytes():
    fault("{0} was changed to", inputs["{0}"])
)";

// Returns a flat list, or one number that stands for all. Each is exact as a double.
std::string numbers_text(const Tensor& tensor) {
  std::vector<std::string> items(tensor.size());
  for (int64_t at = 0; at < tensor.size(); ++at)
    items[at] = is_float(tensor.dtype) ? fmt::format("{:#}", tensor.real(at))
                                       : std::to_string(tensor.integer(at));
  return tensor.size() > 0 && tensor.is_uniform() ? items[0] : "[" + wrapped(items, "    ") + "]";
}

}  // namespace

std::string why_no_python_test(const Finding& finding, const NativeCall& call, bool has_device) {
  if (std::string why = why_not_standalone(finding); !why.empty()) return why;
  if (!finding.smallest.earlier.empty()) return "the fault needs earlier calls";
  if (is_stretched(finding.smallest) && !has_device) return "its tensors would take gigabytes";
  const bool has_packed_output =
      std::ranges::any_of(finding.expected.back().types, is_packed, &TensorType::dtype);
  if (has_packed_output) return "an output has elements of 4 bits";
  if (call.body.empty() || finding.smallest.input_elements() > max_written_elements)
    return "its tensors are too large to write out";
  return "";
}

std::string python_test_program(const Finding& finding, const PythonTestFile& test,
                                const NativeCall& call, int seconds_for_a_call) {
  const NativePlan plan{finding, call, false, false, seconds_for_a_call, finding.target};
  const ExpectedBehavior& expected = plan.expected();
  std::string checks;
  for (std::size_t index = 0; !expected.may_refuse && index < expected.values.size(); ++index) {
    const Tensor& values = expected.values[index];
    if (is_stretched(plan.c())) {
      checks += fmt::format(repeating_check_template, finding.names.outputs[index], index,
                            info_of(values.dtype).numpy_name,
                            join(checked_spans(finding, index, "({}, {})")), numbers_text(values),
                            numbers_text(rounded_up(expected.tolerances[index])));
      continue;
    }
    checks += fmt::format("check(\"{}\", outputs[{}], \"{}\", {}, {}, {})\n",
                          finding.names.outputs[index], index, info_of(values.dtype).numpy_name,
                          to_text(values.shape), numbers_text(values),
                          numbers_text(rounded_up(expected.tolerances[index])));
  }
  for (int position = 0; position < plan.c().inputs.size(); ++position) {
    if (!plan.c().has_input(position) || !plan.checks_input(position) ||
        finding.names.is_in_call[position] || is_stretched(plan.c()))
      continue;
    const Tensor& input = plan.c().input(position);
    checks += fmt::format(changed_input_template, finding.names.inputs[position], input.size(),
                          numbers_text(input));
  }
  if (expected.must_refuse) checks = "fault(\"an invalid case was accepted\")\n";
  const bool has_alarm = finding.failure.kind == FailureKind::hang;
  // JSON's strings are also Python's.
  const std::string file = json_text(path_in_repository(test.file).string());
  const bool is_in_a_package = test.folder != test.file.parent_path();
  const std::string loading =
      fmt::format(loading_template, fmt::arg("project", json_text(project_folder().string())),
                  fmt::arg("test", file),
                  fmt::arg("folder", json_text(path_in_repository(test.folder).string())),
                  fmt::arg("load", is_in_a_package && !test.file.stem().has_extension()
                                       ? "runpy.run_module(" + json_text(test.module) + ")"
                                       : "runpy.run_path(str(project / " + file + "))"),
                  fmt::arg("name", finding.target));
  return fmt::format(
      "{}{}{}\n\ndef fault(*what):\n    print(\"FAULT\", *what)\n    sys.exit({})\n\n\n{}{}try:\n{}except (Exception, SystemExit) as error:\n    {}\n{}print(\"no fault\")\n",
      plan.preface("#"), has_alarm ? "import signal\n" : "", loading + call.heading,
      native_fault_status,
      std::string(numbers_function) + (checks.starts_with("check") ? checking_function : ""),
      has_alarm ? fmt::format("signal.alarm({})\n", seconds_for_a_call) : "",
      indented(call.body, "    "),
      expected.may_refuse ? "sys.exit(print(\"refused:\", error))"
                          : "fault(\"a valid case was refused:\", repr(error))",
      checks);
}

}  // namespace shapefuzz
