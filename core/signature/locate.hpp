// Reports a mistake in a signature as a compiler would.
#pragma once

#include <string>

#include "core/signature/signature.hpp"

namespace shapefuzz {

// "file:line:column: error: ...", then the signature with a caret under the mistake. `line` is
// that of the macro.
std::string describe_mistake(const SignatureError& error, const std::string& signature,
                             const std::string& file, int line);

}  // namespace shapefuzz
