// Wraps MXNet's C API, with handles that free themselves and exceptions in place of status codes.
#pragma once

#include <memory>
#include <stdexcept>

#include "kernels/mxnet/invocation.hpp"

namespace kernels::mxnet {

// Thrown when a call fails, with MXGetLastError's text.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// An NDArray.
using Array = std::shared_ptr<void>;

// Wraps the tensor's own memory as an array, through DLPack.
Array borrow(const shapefuzz::TensorView& tensor);
Array copy_of(const shapefuzz::TensorView& tensor);

DimList shape_of(const Array& array);
// Returns the data in row-major order, first reordering an array that oneDNN has laid out
// otherwise.
const void* data_of(const Array& array);

// Runs the operator and returns its outputs, which MXNet allocates if `outputs` is empty.
std::vector<Array> invoke(const Invocation& invocation, const std::vector<Array>& inputs,
                          std::vector<Array> outputs = {});

// Returns the outputs' shapes, as MXSymbolInferShapeEx infers them.
std::vector<DimList> infer(const Invocation& invocation,
                           const std::vector<shapefuzz::Ints>& shapes);

void apply(const Settings& settings);
// Initializes the library. Call this before any other function here.
void start_library();

bool has_onednn();
// Returns the version, such as "1.9.1".
std::string version_number();

}  // namespace kernels::mxnet
