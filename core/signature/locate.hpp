// Reports a mistake in a signature as a compiler would.
#pragma once

#include <string>

#include "core/signature/signature.hpp"

namespace shapefuzz {

// Returns "file:line:column: error: ...", followed by the signature with a caret under the mistake.
// `line` is the line of the macro that declares the kernel.
std::string describe_mistake(const SignatureError& error, const std::string& signature,
                             const std::string& file, int line);

}  // namespace shapefuzz
