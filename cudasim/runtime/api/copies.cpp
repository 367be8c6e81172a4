// Implements the CUDA runtime API's copies and fills. The Async forms run at once, which is one of
// the orders that their streams allow.

#include <cuda_runtime_api.h>

#include <cstring>

#include "cudasim/host_access.hpp"
#include "cudasim/runtime/api/errors.hpp"
#include "cudasim/runtime/checks/garbage.hpp"
#include "cudasim/runtime/exec/registry.hpp"
#include "cudasim/runtime/memory/global_memory.hpp"

using namespace shapefuzz::cudasim;

namespace {

enum class Side : std::uint8_t { host, device, either };

// One end of a copy. Ordinary host memory has no region.
struct Place {
  std::byte* bytes;
  Region* region = nullptr;
  std::size_t offset = 0;

  bool is_set(std::size_t first, std::size_t count) const {
    return region == nullptr || region->set.all(offset + first, count);
  }
  void mark(std::size_t first, std::size_t count, bool is_set) const {
    if (region != nullptr && !region->is_host_accessible())
      region->set.assign(offset + first, count, is_set);
  }
};

// Checks the source or destination of a copy, and returns where its bytes really are. A pointer to
// ordinary host memory is returned as it is, for ASan to check.
Place place_of(const void* pointer, std::size_t count, Side side, const char* verb) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  Region* region = global_memory.near(address);
  const bool inside = region != nullptr && region->contains(address, count);
  if (GlobalMemory::in_slots(address)) {
    if (side == Side::host) {
      report(Kind::memory, Text("%s a device pointer as if it were the host's", verb));
    }
  } else if (side != Side::device && !inside) {
    return {static_cast<std::byte*>(const_cast<void*>(pointer))};
  }
  if (!inside) report_invalid_access(verb, region, address, count);
  const std::size_t offset = address - region->address;
  return {region->storage + offset, region, offset};
}

constexpr const char* reading = "a copy read";
constexpr const char* writing = "a copy or fill wrote";

// Copies bytes, and whether each is set. A byte of an output that is unset at both ends is left as
// it is, since the engine knows an unwritten element by the pattern that it filled it with.
void copy(const Place& to, const Place& from, std::size_t count) {
  if (to.region == nullptr || to.region == from.region || from.is_set(0, count)) {
    std::memmove(to.bytes, from.bytes, count);
    return to.mark(0, count, true);
  }
  const bool is_tensor = to.region->type == Region::Type::tensor;
  for (std::size_t byte = 0; byte < count; ++byte) {
    const bool is_set = from.is_set(byte, 1);
    if (is_set || !is_tensor || to.is_set(byte, 1)) to.bytes[byte] = from.bytes[byte];
    to.mark(byte, 1, is_set);
  }
  note_copy(*from.region, from.offset, *to.region, to.offset, count);
}

// Returns where one end of a copy must be. `one_way` is the direction between host and device in
// which that end is on the device.
Side side_of(cudaMemcpyKind kind, cudaMemcpyKind one_way) {
  if (kind == cudaMemcpyDefault) return Side::either;
  return kind == one_way || kind == cudaMemcpyDeviceToDevice ? Side::device : Side::host;
}

void* within_symbol(const void* symbol, std::size_t offset, std::size_t count) {
  const VariableEntry& variable = variable_of(symbol);
  const auto address = reinterpret_cast<std::uintptr_t>(variable.address);
  const Region* region = global_memory.near(address);
  if (count != 0 && !region->contains(address + offset, count)) {
    report_invalid_access("a copy reached", region, address + offset, count);
  }
  return static_cast<std::byte*>(variable.address) + offset;
}

}  // namespace

void* cudasim_host_bytes(const void* device, std::size_t bytes) {
  return place_of(device, bytes, Side::device, "a tensor of PyTorch's reaches").bytes;
}

void cudasim_mark_as_set(const void* device, std::size_t bytes) {
  place_of(device, bytes, Side::device, writing).mark(0, bytes, true);
}

void cudasim_copy_set_bytes(void* host, const void* device, std::size_t bytes) {
  const Place from = place_of(device, bytes, Side::device, reading);
  // A value that was computed from garbage is unset too, but has been written.
  if (from.is_set(0, bytes) || holds_garbage(*from.region))
    return void(std::memcpy(host, from.bytes, bytes));
  for (std::size_t byte = 0; byte < bytes; ++byte) {
    if (from.is_set(byte, 1)) static_cast<std::byte*>(host)[byte] = from.bytes[byte];
  }
}

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t count, cudaMemcpyKind kind) {
  if (count == 0) return cudaSuccess;
  const Place source = place_of(from, count, side_of(kind, cudaMemcpyDeviceToHost), reading);
  copy(place_of(to, count, side_of(kind, cudaMemcpyHostToDevice), writing), source, count);
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t count, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  check_stream(stream);
  return cudaMemcpy(to, from, count, kind);
}

cudaError_t cudaMemcpyPeer(void* to, int /*to_device*/, const void* from, int /*from_device*/,
                           std::size_t count) {
  return cudaMemcpy(to, from, count, cudaMemcpyDeviceToDevice);
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                std::size_t count, cudaStream_t stream) {
  check_stream(stream);
  return cudaMemcpyPeer(to, to_device, from, from_device, count);
}

cudaError_t cudaMemcpy2D(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                         std::size_t width, std::size_t height, cudaMemcpyKind kind) {
  if (height != 0 && (width > to_pitch || width > from_pitch)) {
    return fail(cudaErrorInvalidPitchValue);
  }
  for (std::size_t row = 0; row < height; ++row) {
    cudaMemcpy(static_cast<char*>(to) + row * to_pitch,
               static_cast<const char*>(from) + row * from_pitch, width, kind);
  }
  return cudaSuccess;
}

cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from,
                              std::size_t from_pitch, std::size_t width, std::size_t height,
                              cudaMemcpyKind kind, cudaStream_t stream) {
  check_stream(stream);
  return cudaMemcpy2D(to, to_pitch, from, from_pitch, width, height, kind);
}

cudaError_t cudaMemset(void* to, int value, std::size_t count) {
  if (count == 0) return cudaSuccess;
  const Place place = place_of(to, count, Side::device, writing);
  std::memset(place.bytes, value, count);
  place.mark(0, count, true);
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* to, int value, std::size_t count, cudaStream_t stream) {
  check_stream(stream);
  return cudaMemset(to, value, count);
}

cudaError_t cudaMemset2D(void* to, std::size_t pitch, int value, std::size_t width,
                         std::size_t height) {
  if (height > 1 && width > pitch) return fail(cudaErrorInvalidValue);
  for (std::size_t row = 0; row < height; ++row) {
    cudaMemset(static_cast<char*>(to) + row * pitch, value, width);
  }
  return cudaSuccess;
}

cudaError_t cudaMemset2DAsync(void* to, std::size_t pitch, int value, std::size_t width,
                              std::size_t height, cudaStream_t stream) {
  check_stream(stream);
  return cudaMemset2D(to, pitch, value, width, height);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, std::size_t count,
                               std::size_t offset, cudaMemcpyKind kind) {
  return cudaMemcpy(within_symbol(symbol, offset, count), from, count, kind);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, std::size_t count,
                                    std::size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  check_stream(stream);
  return cudaMemcpyToSymbol(symbol, from, count, offset, kind);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, std::size_t count,
                                 std::size_t offset, cudaMemcpyKind kind) {
  return cudaMemcpy(to, within_symbol(symbol, offset, count), count, kind);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, std::size_t count,
                                      std::size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
  check_stream(stream);
  return cudaMemcpyFromSymbol(to, symbol, count, offset, kind);
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  *pointer = variable_of(symbol).address;
  return cudaSuccess;
}

cudaError_t cudaGetSymbolSize(std::size_t* bytes, const void* symbol) {
  *bytes = variable_of(symbol).bytes;
  return cudaSuccess;
}
