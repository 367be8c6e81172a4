// Shortens and classifies ONNX Runtime's error messages.
#pragma once

#include <string>
#include <string_view>

namespace kernels::onnxruntime {

// Strips the parts of a message that vary for a single refusal, since findings are grouped by the
// message. Those are the stage that passed it on, the path and signature of the function that
// raised it, and the names of mismatched types.
std::string gist_of(std::string_view message);

// Returns whether the message says that a type is unsupported. The scatters and Attention say so
// only when they run, and without the error code ORT_NOT_IMPLEMENTED.
bool lacks_a_type(std::string_view message);

}  // namespace kernels::onnxruntime
