// Reads ONNX's test-case folders. Each holds model.onnx, and folders named test_data_set_N with the
// files input_N.pb and output_N.pb.
#pragma once

#include "core/formats/case_file.hpp"

namespace shapefuzz {

inline Path onnx_data_set(int index) { return fmt::format("test_data_set_{}", index); }
inline Path onnx_tensor_file(std::string_view role, std::size_t index) {
  return fmt::format("{}_{}.pb", role, index);
}

// Returns a case for each data set, converted to opset 23 and with the expected outputs that the
// folder gives. If a data set cannot become a case, as when the model has several nodes, its
// `skip_reason` says why. Throws Error if a file is damaged.
std::vector<SavedCase> read_onnx_folder(const Path& folder);

}  // namespace shapefuzz
