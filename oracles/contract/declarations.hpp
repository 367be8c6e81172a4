// Checks that each declaration after `with` can take effect.
#pragma once

#include "core/signature/signature.hpp"
#include "oracles/framework/operator.hpp"

namespace shapefuzz {

// Throws SignatureError for a declaration that would have no effect, such as `narrow_accumulator`
// on a kernel with no 16-bit float tensor.
void check_declarations(const Signature& signature, const Operator& op, bool has_check);

}  // namespace shapefuzz
