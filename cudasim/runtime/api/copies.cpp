// Implements the CUDA runtime API's copies and fills. Each is a task in a stream, and those without
// Async in their names are in the default stream.

#include <cuda_runtime_api.h>

#include <cstring>

#include "cudasim/host_access.hpp"
#include "cudasim/runtime/api/errors.hpp"
#include "cudasim/runtime/api/places.hpp"
#include "cudasim/runtime/checks/garbage.hpp"
#include "cudasim/runtime/exec/registry.hpp"
#include "cudasim/runtime/memory/global_memory.hpp"
#include "cudasim/runtime/streams/streams.hpp"

using namespace shapefuzz;
using namespace shapefuzz::cudasim;

namespace {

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

// Pageable memory is the host's alone. Pinned and managed memory is the host's too.
bool is_pageable(const void* pointer) { return global_memory.holding(pointer, 1) == nullptr; }
bool is_the_hosts(const void* pointer) {
  return is_pageable(pointer) || global_memory.near(pointer)->is_host_accessible();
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
  const Place place = place_of(device, bytes, Side::device, "a tensor of PyTorch's reaches");
  place.check_in_large_call(bytes, false);
  return place.bytes;
}

void* cudasim_lasting_bytes(const void* device, std::size_t bytes) {
  const Place place = place_of(device, bytes, Side::device, reading);
  return place.region->is_large ? place.bytes : nullptr;
}

void cudasim_mark_as_set(const void* device, std::size_t bytes) {
  place_of(device, bytes, Side::device, writing).mark(0, bytes, true);
}

void cudasim_copy_set_bytes(void* host, const void* device, std::size_t bytes) {
  const Place from = place_of(device, bytes, Side::device, reading);
  if (current_call.large != nullptr) current_call.large->note_copied(host, from.bytes, bytes);
  // A value that was computed from garbage is unset too, but has been written.
  if (from.is_set(0, bytes) || holds_garbage(*from.region))
    return void(std::memcpy(host, from.bytes, bytes));
  for (std::size_t byte = 0; byte < bytes; ++byte) {
    if (from.is_set(byte, 1)) static_cast<std::byte*>(host)[byte] = from.bytes[byte];
  }
}

cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from,
                              std::size_t from_pitch, std::size_t width, std::size_t height,
                              cudaMemcpyKind kind, cudaStream_t stream) {
  const ApiCall call;
  Stream& own = Stream::of(stream);
  if (height != 0 && (width > to_pitch || width > from_pitch)) {
    return fail(cudaErrorInvalidPitchValue);
  }
  if (width == 0 || height == 0) return cudaSuccess;
  own.enqueue([=] {
    for (std::size_t row = 0; row < height; ++row) {
      const Place source = place_of(static_cast<const char*>(from) + row * from_pitch, width,
                                    side_of(kind, cudaMemcpyDeviceToHost), reading);
      const Place target = place_of(static_cast<char*>(to) + row * to_pitch, width,
                                    side_of(kind, cudaMemcpyHostToDevice), writing);
      if (current_call.large != nullptr && source.is_on_device() && target.is_on_device() &&
          width <= max_dense_bytes) {
        current_call.large->note_copied(target.bytes, source.bytes, width);
      } else {
        source.touch(width, false);
        target.touch(width, true);
      }
      copy(target, source, width);
    }
  });
  // The documents say only that this may wait, but it does, and much code relies on that.
  if (is_pageable(to) && !own.is_captured()) own.synchronize();
  return cudaSuccess;
}

// The host does not wait for a copy within the device.
cudaError_t cudaMemcpy2D(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                         std::size_t width, std::size_t height, cudaMemcpyKind kind) {
  const ApiCall call;
  const cudaError_t error =
      cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, nullptr);
  if (is_the_hosts(to) || is_the_hosts(from)) Stream::of(nullptr).synchronize();
  return error;
}

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t count, cudaMemcpyKind kind) {
  const ApiCall call;
  return cudaMemcpy2D(to, count, from, count, count, 1, kind);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t count, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  const ApiCall call;
  return cudaMemcpy2DAsync(to, count, from, count, count, 1, kind, stream);
}

cudaError_t cudaMemcpyPeer(void* to, int /*to_device*/, const void* from, int /*from_device*/,
                           std::size_t count) {
  const ApiCall call;
  return cudaMemcpy(to, from, count, cudaMemcpyDeviceToDevice);
}

cudaError_t cudaMemcpyPeerAsync(void* to, int /*to_device*/, const void* from, int /*from_device*/,
                                std::size_t count, cudaStream_t stream) {
  const ApiCall call;
  return cudaMemcpyAsync(to, from, count, cudaMemcpyDeviceToDevice, stream);
}

cudaError_t cudaMemset2DAsync(void* to, std::size_t pitch, int value, std::size_t width,
                              std::size_t height, cudaStream_t stream) {
  const ApiCall call;
  Stream& own = Stream::of(stream);
  if (height > 1 && width > pitch) return fail(cudaErrorInvalidValue);
  if (width == 0) return cudaSuccess;
  own.enqueue([=] {
    for (std::size_t row = 0; row < height; ++row) {
      const Place place =
          place_of(static_cast<char*>(to) + row * pitch, width, Side::device, writing);
      if (const auto byte = static_cast<std::byte>(value); current_call.large != nullptr) {
        current_call.large->fill(place.bytes, width, &byte, 1);
        continue;
      }
      place.touch(width, true);
      std::memset(place.bytes, value, width);
      place.mark(0, width, true);
    }
  });
  return cudaSuccess;
}

// The host waits only if the memory is its own.
cudaError_t cudaMemset2D(void* to, std::size_t pitch, int value, std::size_t width,
                         std::size_t height) {
  const ApiCall call;
  const cudaError_t error = cudaMemset2DAsync(to, pitch, value, width, height, nullptr);
  if (is_the_hosts(to)) Stream::of(nullptr).synchronize();
  return error;
}

cudaError_t cudaMemset(void* to, int value, std::size_t count) {
  const ApiCall call;
  return cudaMemset2D(to, count, value, count, 1);
}

cudaError_t cudaMemsetAsync(void* to, int value, std::size_t count, cudaStream_t stream) {
  const ApiCall call;
  return cudaMemset2DAsync(to, count, value, count, 1, stream);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, std::size_t count,
                               std::size_t offset, cudaMemcpyKind kind) {
  const ApiCall call;
  return cudaMemcpy(within_symbol(symbol, offset, count), from, count, kind);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, std::size_t count,
                                    std::size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  const ApiCall call;
  return cudaMemcpyAsync(within_symbol(symbol, offset, count), from, count, kind, stream);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, std::size_t count,
                                 std::size_t offset, cudaMemcpyKind kind) {
  const ApiCall call;
  return cudaMemcpy(to, within_symbol(symbol, offset, count), count, kind);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, std::size_t count,
                                      std::size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
  const ApiCall call;
  return cudaMemcpyAsync(to, within_symbol(symbol, offset, count), count, kind, stream);
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  *pointer = variable_of(symbol).address;
  return cudaSuccess;
}

cudaError_t cudaGetSymbolSize(std::size_t* bytes, const void* symbol) {
  *bytes = variable_of(symbol).bytes;
  return cudaSuccess;
}
