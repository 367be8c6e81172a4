// Places a tensor in a GPU's memory between two guard regions.
//
// The guards hold a known pattern, so a stray write is seen after the call. An input's pattern is
// NaN, so a stray read spoils the answer. The allocation is reused for the next tensor, since
// cudaMalloc costs more than most kernel calls.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <shapefuzz/device.hpp>

namespace shapefuzz::gpu {

class GuardedBuffer {
 public:
  // Copies the tensor to the GPU, and returns its address there, which has the host's alignment.
  void* upload(const DeviceBuffer& buffer);
  // Copies the tensor back. Returns a description of the stray write if a guard has changed.
  std::optional<std::string> download();

  const char* name() const { return buffer_.name; }
  bool holds(const void* address) const {
    return address >= memory_ && address < memory_ + capacity_;
  }

 private:
  DeviceBuffer buffer_;
  std::byte* memory_ = nullptr;
  std::size_t capacity_ = 0;
  std::size_t start_ = 0;
  std::vector<unsigned char> image_;  // The guards and the tensor, so that one copy moves them all.
};

// Gives the tensor an allocation that ends where it does, and leaves an output uninitialized. This
// is for compute-sanitizer, which checks only the bounds of whole allocations.
void* upload_unguarded(const DeviceBuffer& buffer);

}  // namespace shapefuzz::gpu
