// Shortens and classifies MXNet's error messages.
#pragma once

#include <string>
#include <string_view>

namespace kernels::mxnet {

// Returns the message on one line, without the time of day or a stack trace.
std::string gist_of(std::string_view message);

// Returns whether the message says that the operator has no kernel for this type, rank or size.
// MXNet does not document these limits, so its messages are the only evidence of them.
bool states_a_limit(std::string_view message);

}  // namespace kernels::mxnet
