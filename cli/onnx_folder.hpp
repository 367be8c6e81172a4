// ONNX's test-case folders: model.onnx, and folders test_data_set_N of input_N.pb and output_N.pb.
#pragma once

#include "cli/case_files.hpp"

namespace shapefuzz {

// A case for each data set, at opset 23 and with the outputs that the folder states. One that
// cannot be had, since the model has several nodes, say, has an obstacle instead. Throws Error if a
// file is damaged.
std::vector<SavedCase> read_onnx_folder(const Path& folder);

// A model of one node, and one data set. The model has an output for each of `c.outputs`; if there
// are none it has those that the operator requires, and the data set has only inputs.
void write_onnx_folder(const Path& folder, Case c);

}  // namespace shapefuzz
