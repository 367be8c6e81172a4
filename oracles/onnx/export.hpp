// Writes a case as one of ONNX's test-case folders.
#pragma once

#include "core/case/case.hpp"
#include "support/os/output_folder.hpp"

namespace shapefuzz {

// Writes a model with one node, and one data set. The model has the outputs that the operator
// requires, and any more that are in `c.outputs`. Only those in `c.outputs` get a file of expected
// values.
void write_onnx_folder(OutputFolder& folder, Case c);

}  // namespace shapefuzz
