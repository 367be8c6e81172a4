#include "kernels/ggml/assertions.hpp"

#include <ggml.h>

#include <algorithm>
#include <string_view>

namespace kernels::ggml {
namespace {

shapefuzz::Call* current_call = nullptr;

bool mentions(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(
      words, [&](std::string_view word) { return text.find(word) != std::string_view::npos; });
}

bool is_dense(const shapefuzz::TensorView& tensor) {
  std::int64_t step = 1;
  for (std::int64_t axis = tensor.shape.size() - 1; axis >= 0 && tensor.elements > 0; --axis) {
    if (tensor.shape[axis] > 1 && tensor.strides[axis] != step) return false;
    step *= tensor.shape[axis];
  }
  return true;
}

bool has_strided_input(shapefuzz::Call& call) {
  for (int index = 0; index < call.input_count(); ++index) {
    if (call.input(index) != nullptr && !is_dense(*call.input(index))) return true;
  }
  return false;
}

// Returns whether the assertion states a limit of the kernel, so that the case is declined and not
// reported. Most do: they restrict types, layouts or parameters. The exceptions are an assertion
// that a reshape or view fits its tensor, and one about layout when every input is dense.
bool states_a_limit(shapefuzz::Call& call, std::string_view assertion) {
  if (mentions(assertion, {"ggml_nelements(", "ggml_nbytes("})) return false;
  return !mentions(assertion, {"contiguous", "transposed", "nb"}) || has_strided_input(call);
}

// The message is "PATH:LINE: TEXT".
void leave_call(const char* message) {
  const std::string_view whole = message;
  const char* from_file_name = message + (whole.rfind('/', whole.find(": ")) + 1);
  if (states_a_limit(*current_call, from_file_name)) current_call->unsupported(from_file_name);
  current_call->reject(from_file_name);
}

}  // namespace

CatchAssertions::CatchAssertions(shapefuzz::Call& call) {
  current_call = &call;
  ggml_set_abort_callback(leave_call);
}

CatchAssertions::~CatchAssertions() { ggml_set_abort_callback(nullptr); }

}  // namespace kernels::ggml
