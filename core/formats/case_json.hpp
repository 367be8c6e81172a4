// Converts cases and tensors to and from JSON values. A tensor's elements are written as one binary
// value, which is how they travel between processes. The readers accept that form, and also the
// text form that case_file.hpp writes.
#pragma once

#include "core/case/case.hpp"
#include "support/text/json.hpp"

namespace shapefuzz {

Json json_of(const Tensor& tensor);
Json json_of(const Case& c);
Json json_of(const NameMap<Attribute>& values);

Tensor tensor_from(const JsonField& field);
Case case_from(const JsonField& field);
NameMap<Attribute> attributes_from(const JsonField& field);

}  // namespace shapefuzz
