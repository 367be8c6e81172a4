// One tensor in a GPU's memory, between two guards.
//
// The guards hold NaN, so a stray read spoils the answer, and a stray write is seen afterwards.
// The allocation is kept for the next tensor, since cudaMalloc costs more than most calls.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <shapefuzz/device.hpp>

namespace shapefuzz::gpu {

class GuardedBuffer {
 public:
  // Returns the device's address, which is aligned as the host's is.
  void* upload(const DeviceBuffer& buffer);
  // Copies the tensor back. Returns what was written beside it, if anything was.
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

// For compute-sanitizer, which knows only whole allocations: one of the tensor's own size, in which
// an output is left unset.
void* upload_unguarded(const DeviceBuffer& buffer);

}  // namespace shapefuzz::gpu
