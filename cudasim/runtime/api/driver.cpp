// Implements the few functions of the CUDA driver API that launchers of TMA kernels need.

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <cinttypes>
#include <cstring>
#include <optional>
#include <string_view>

#include "cudasim/runtime/api/errors.hpp"
#include "cudasim/runtime/async/tensor_map.hpp"

using namespace shapefuzz::cudasim;

namespace {

CUresult refuse_map(const Text& why, const void* site) {
  note_refusal(Text("a tensor map was refused: %s", why.c_str()), site);
  return CUDA_ERROR_INVALID_VALUE;
}

// These are the rules that the driver's reference gives for each dim.
std::optional<Text> fault_in_dim(int dim, std::uint64_t size, std::uint64_t stride,
                                 std::uint32_t box, std::uint32_t step) {
  if (size == 0 || size > std::uint64_t{1} << 32)
    return Text("dim %d has the size %" PRIu64 ", and needs one from 1 to 2^32", dim, size);
  if (stride % 16 != 0 || stride >= std::uint64_t{1} << 40)
    return Text("dim %d has a stride of %" PRIu64 " bytes, and needs a multiple of 16 below 2^40",
                dim, stride);
  if (box == 0 || box > max_box_size)
    return Text("the box has %u elements along dim %d, and needs from 1 to 256", box, dim);
  if (step == 0 || step > 8)
    return Text("dim %d has the element stride %u, and needs one from 1 to 8", dim, step);
  return std::nullopt;
}

std::optional<Text> fault_in_map(const TensorMap& map) {
  const std::uint32_t row_bytes = map.box[0] * map.element_bytes();
  if (map.address % 16 != 0) return Text("the tensor's address is not a multiple of 16");
  if (row_bytes % 16 != 0)
    return Text("a row of the box has %u bytes, and needs a multiple of 16", row_bytes);
  if (map.swizzle != 0 && row_bytes > map.swizzle_span())
    return Text("a row of the box has %u bytes, and its swizzle only %u", row_bytes,
                map.swizzle_span());
  if (map.fills_with_nan && !is_float(map.scalar()))
    return Text("integers cannot be filled with NaN");
  return std::nullopt;
}

}  // namespace

CUresult cuTensorMapEncodeTiled(CUtensorMap* result, CUtensorMapDataType type, cuuint32_t rank,
                                void* address, const cuuint64_t* sizes, const cuuint64_t* strides,
                                const cuuint32_t* box, const cuuint32_t* steps,
                                CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion /*promotion*/,
                                CUtensorMapFloatOOBfill fill) {
  const void* site = __builtin_return_address(0);
  if (interleave != CU_TENSOR_MAP_INTERLEAVE_NONE) report_missing("interleaved tensor maps");
  if (type > CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ || swizzle > CU_TENSOR_MAP_SWIZZLE_128B)
    report_missing("the tensor maps of devices after sm_90");
  *result = {};
  if (rank == 0 || rank > max_tensor_rank)
    return refuse_map(Text("it has %u dims, and needs from 1 to 5", rank), site);
  TensorMap map = {.address = reinterpret_cast<std::uintptr_t>(address),
                   .rank = static_cast<std::uint8_t>(rank),
                   .type = static_cast<std::uint8_t>(type),
                   .swizzle = static_cast<std::uint8_t>(swizzle),
                   .fills_with_nan = fill != CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE};
  for (int dim = 0; dim < rank; ++dim) {
    map.strides[dim] = dim == 0 ? 0 : strides[dim - 1];
    if (const auto fault = fault_in_dim(dim, sizes[dim], map.strides[dim], box[dim], steps[dim]))
      return refuse_map(*fault, site);
    map.last_indices[dim] = sizes[dim] - 1;
    map.box[dim] = box[dim];
    map.steps[dim] = steps[dim];
  }
  if (const auto fault = fault_in_map(map)) return refuse_map(*fault, site);
  std::memcpy(static_cast<void*>(result), &map, sizeof map);
  return CUDA_SUCCESS;
}

CUresult cuTensorMapReplaceAddress(CUtensorMap* encoded, void* address) {
  TensorMap map;
  std::memcpy(&map, static_cast<void*>(encoded), sizeof map);
  map.address = reinterpret_cast<std::uintptr_t>(address);
  if (const auto fault = fault_in_map(map)) return refuse_map(*fault, __builtin_return_address(0));
  std::memcpy(static_cast<void*>(encoded), &map, sizeof map);
  return CUDA_SUCCESS;
}

CUresult cuInit(unsigned /*flags*/) { return CUDA_SUCCESS; }

CUresult cuDriverGetVersion(int* version) {
  *version = CUDA_VERSION;
  return CUDA_SUCCESS;
}

// The driver's errors have the same numbers as the runtime's.
CUresult cuGetErrorString(CUresult error, const char** text) {
  *text = cudaGetErrorString(static_cast<cudaError_t>(error));
  return CUDA_SUCCESS;
}

cudaError_t cudaGetDriverEntryPoint(const char* symbol, void** function,
                                    unsigned long long /*flags*/,
                                    cudaDriverEntryPointQueryResult* status) {
  const std::string_view name = symbol;
  *function = name == "cuTensorMapEncodeTiled" ? reinterpret_cast<void*>(&cuTensorMapEncodeTiled)
              : name == "cuTensorMapReplaceAddress"
                  ? reinterpret_cast<void*>(&cuTensorMapReplaceAddress)
              : name == "cuDriverGetVersion" ? reinterpret_cast<void*>(&cuDriverGetVersion)
              : name == "cuGetErrorString"   ? reinterpret_cast<void*>(&cuGetErrorString)
                                             : nullptr;
  if (*function == nullptr) report_missing(symbol);
  if (status != nullptr) *status = cudaDriverEntryPointSuccess;
  return cudaSuccess;
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* symbol, void** function,
                                             unsigned /*version*/, unsigned long long flags,
                                             cudaDriverEntryPointQueryResult* status) {
  return cudaGetDriverEntryPoint(symbol, function, flags, status);
}
