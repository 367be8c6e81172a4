// ONNX's test-case folders: model.onnx, and folders test_data_set_N of input_N.pb and output_N.pb.
#pragma once

#include "core/formats/case_file.hpp"

namespace shapefuzz {

inline Path onnx_data_set(int index) { return fmt::format("test_data_set_{}", index); }
inline Path onnx_tensor_file(std::string_view role, std::size_t index) {
  return fmt::format("{}_{}.pb", role, index);
}

// A case for each data set, at opset 23 and with the outputs that the folder states. One that
// cannot be had, since the model has several nodes, say, has an obstacle instead. Throws Error if a
// file is damaged.
std::vector<SavedCase> read_onnx_folder(const Path& folder);

}  // namespace shapefuzz
