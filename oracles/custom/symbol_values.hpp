// Reading a case's symbols, and refusing a name that it lacks.
#pragma once

#include "core/case/case.hpp"
#include "core/signature/signature.hpp"

namespace shapefuzz {

// In the signature's order, with -1 for one that the case lacks.
Buffer<int64_t> symbol_values(const Signature& signature, const Case& c);

// For `call["name"]`, in a kernel or a reference.
[[noreturn]] void refuse_symbol(const Case& c, const char* name);

// For an optional input or attribute that is read without asking.
[[noreturn]] void refuse_left_out(std::string_view name);

}  // namespace shapefuzz
