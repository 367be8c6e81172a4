// Writes a case as one of ONNX's test-case folders.
#pragma once

#include "core/case/case.hpp"
#include "support/os/output_folder.hpp"

namespace shapefuzz {

// A model of one node, and one data set. The model has an output for each of `c.outputs`; if there
// are none it has those that the operator requires, and the data set has only inputs.
void write_onnx_folder(OutputFolder& folder, Case c);

}  // namespace shapefuzz
