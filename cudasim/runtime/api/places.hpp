// Finds the bytes behind a pointer that the host passes to the API.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cudasim/runtime/memory/global_memory.hpp"
#include "cudasim/runtime/streams/timeline.hpp"

namespace shapefuzz::cudasim {

enum class Side : std::uint8_t { host, device, either };

// Some bytes, such as one end of a copy. Ordinary host memory has no region.
struct Place {
  std::byte* bytes;
  Region* region = nullptr;
  std::size_t offset = 0;

  bool is_on_device() const { return region != nullptr && !region->is_host_accessible(); }
  bool is_set(std::size_t first, std::size_t count) const {
    return region == nullptr || region->set.all(offset + first, count);
  }
  void mark(std::size_t first, std::size_t count, bool is_set) const {
    if (is_on_device()) region->set.assign(offset + first, count, is_set);
  }
  // Adds the bytes to the footprint of the running task, which must be about to use them.
  void touch(std::size_t count, bool is_write) const {
    if (region == nullptr) return;
    timeline.touch(*region, offset, count, is_write);
    check_in_large_call(count, is_write);
  }
  // Gives up a large call unless the host can do this much with the bytes.
  void check_in_large_call(std::size_t count, bool is_write) const {
    if (region->is_large && count > max_dense_bytes)
      current_monitor()->give_up("a copy, cuBLAS or PyTorch works on a large tensor");
    if (current_call.large == nullptr) return;
    if (is_write) return current_call.large->note_written(bytes, count);
    if (!current_call.large->is_known(bytes, count))
      current_monitor()->give_up(
          "a copy, cuBLAS or PyTorch needs the results of blocks that were left out");
  }
};

// Checks that the bytes are on that side, and returns where they really are. A pointer to
// ordinary host memory is returned as it is, for ASan to check.
inline Place place_of(const void* pointer, std::size_t count, Side side, const char* verb) {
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

}  // namespace shapefuzz::cudasim
