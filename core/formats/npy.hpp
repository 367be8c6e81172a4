// Reads and writes NumPy's .npy files. NumPy has no bf16, so that is stored as two opaque bytes
// (`V2`), as the ml_dtypes package does.
#pragma once

#include "core/tensor/tensor.hpp"
#include "support/os/files.hpp"

namespace shapefuzz {

// Returns the contents of a .npy file. The values are in row-major order, whatever the tensor's
// strides.
std::string npy_bytes(const Tensor& tensor);

// Returns a dense row-major tensor, whatever the file's order. Throws Error for a malformed file.
Tensor parse_npy(std::string_view bytes, const std::string& origin);
Tensor read_npy_file(const Path& path);

}  // namespace shapefuzz
