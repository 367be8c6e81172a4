// Reads the values of a case's symbols, such as `rows`. Also has the errors for a kernel or a
// reference that asks for something that the case does not have.
#pragma once

#include "core/case/case.hpp"
#include "core/signature/signature.hpp"

namespace shapefuzz {

// Returns each symbol's value, in the signature's order. A symbol that the case lacks gets -1.
Buffer<int64_t> symbol_values(const Signature& signature, const Case& c);

// Throws the Error for `call["name"]` when the signature has no such symbol.
[[noreturn]] void refuse_symbol(const Case& c, const char* name);

// Throws the Error for reading an optional input or attribute that this case leaves out.
[[noreturn]] void refuse_left_out(std::string_view name);

}  // namespace shapefuzz
