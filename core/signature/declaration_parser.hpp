// Reads the declarations that follow `with` in a signature.
#pragma once

#include "core/signature/expression_parser.hpp"

namespace shapefuzz {

// Reads one declaration, such as `validates` or `error(ulp=64)`, into `signature`.
void read_declaration(Tokens& tokens, ExpressionParser& expressions, Signature& signature);

}  // namespace shapefuzz
