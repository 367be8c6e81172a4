// Writes an invocation as a reproducer for MXNet's Python package, which makes the same calls of
// the C API as the adapter.
#pragma once

#include "kernels/mxnet/invocation.hpp"

namespace kernels::mxnet {

shapefuzz::NativeCall python_run(shapefuzz::Call& call, const Invocation& invocation,
                                 const Settings& settings);
shapefuzz::NativeCall python_inference(shapefuzz::Call& call, const Invocation& invocation,
                                       const Settings& settings);

}  // namespace kernels::mxnet
