// NumPy's .npy files. NumPy has no bf16, which is stored as ml_dtypes does: as two opaque bytes.
#pragma once

#include "core/tensor/tensor.hpp"
#include "support/os/files.hpp"

namespace shapefuzz {

// In row-major order, whatever the tensor's strides.
std::string npy_bytes(const Tensor& tensor);

// The tensor is dense and row-major, whatever the file's order. Throws Error.
Tensor parse_npy(std::string_view bytes, const std::string& origin);
Tensor read_npy_file(const Path& path);

}  // namespace shapefuzz
