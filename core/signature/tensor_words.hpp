// Reads the words that may follow a tensor in a signature, such as `finite` and `row_strided`.
#pragma once

#include "core/signature/expression_parser.hpp"

namespace shapefuzz {

// Reads every word up to the next argument into `input`, which has its types and shape already.
void read_input_words(Tokens& tokens, ExpressionParser& expressions, TensorSpec& input);

// Reads those words that an output may have, and stops at any other.
void read_output_words(Tokens& tokens, ExpressionParser& expressions, TensorSpec& output);

// Throws SignatureError if a view does not suit a tensor of these types and this rank. There is no
// rank if it differs from case to case.
void check_view(const TensorSpec& spec, DTypeSet dtypes, std::optional<int> rank);

// Gives an input the views of `with views`, unless it states its own.
void try_views_of(TensorSpec& input);

}  // namespace shapefuzz
