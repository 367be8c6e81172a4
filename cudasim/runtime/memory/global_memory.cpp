#include "cudasim/runtime/memory/global_memory.hpp"

#include <sanitizer/lsan_interface.h>

#include <algorithm>
#include <iterator>
#include <span>

#include "cudasim/abi.hpp"
#include "cudasim/runtime/memory/shared_memory.hpp"

namespace shapefuzz::cudasim {
namespace {

// An address within this many bytes after an in-place region is reported as an overrun of it. One
// further away is reported as a host pointer.
constexpr std::size_t overrun_reach = 32;

void describe(Region& region, Region::Type type, const char* name, void* storage,
              std::size_t bytes) {
  static std::uint64_t serial = 0;
  region.serial = ++serial;
  region.type = type;
  region.name = name;
  region.storage = static_cast<std::byte*>(storage);
  region.bytes = bytes;
  region.is_read_only = false;
  region.is_constant = false;
  region.is_scratch = false;
  region.is_large = false;
  region.is_padding = nullptr;
  // Device code can free a block and allocate another within one launch.
  if (region.is_allocated()) region.pages.clear();
}

}  // namespace

void GlobalMemory::begin_call() {
  for (Region& region : std::span(slots_).first(slots_used_)) {
    if (region.type == Region::Type::tensor) remove(region);
    // The kernel's host code holds only the device address, which LeakSanitizer cannot follow. So a
    // block is checked for leaking only in the call that allocated it, and is ignored afterwards.
    if (region.type == Region::Type::allocation) __lsan_ignore_object(region.storage);
  }
  for (const auto& [address, region] : in_place_) {
    if (region.is_allocated()) __lsan_ignore_object(region.storage);
  }
  next_slot_ = 0;
  has_persistent_state_ = false;
}

Region& GlobalMemory::add_slot(Region::Type type, const char* name, void* storage,
                               std::size_t bytes) {
  // Slots are taken in turn, so that a pointer to a freed block stays invalid.
  for (std::size_t tried = 0; tried < slot_count; ++tried) {
    const std::size_t slot = next_slot_++ % slot_count;
    Region& region = slots_[slot];
    if (region.type != Region::Type::none) continue;
    describe(region, type, name, storage, bytes);
    // Start a quarter of the way into the slot, since an unsigned index that wraps reaches further
    // forwards than a negative index reaches backwards.
    region.address = first_address + ((4 * slot + 1) << (slot_bits - 2));
    if (type == Region::Type::tensor)
      region.address += reinterpret_cast<std::uintptr_t>(storage) % allocation_alignment;
    ++live_slots_;
    slots_used_ = std::max(slots_used_, slot + 1);
    return region;
  }
  report_missing(Text("more than %zu live device allocations", slot_count).c_str());
}

Region& GlobalMemory::add_in_place(Region::Type type, const char* name, void* storage,
                                   std::size_t bytes) {
  const auto address = reinterpret_cast<std::uintptr_t>(storage);
  Region& region = in_place_[address];
  describe(region, type, name, storage, bytes);
  region.address = address;
  return region;
}

void GlobalMemory::remove(Region& region) {
  if (in_slots(region.address)) {
    describe(region, Region::Type::none, "", nullptr, 0);
    --live_slots_;
  } else {
    in_place_.erase(std::uintptr_t{region.address});
  }
}

Region* GlobalMemory::tensor_holding(const void* storage, std::size_t bytes) {
  for (Region& region : std::span(slots_).first(slots_used_)) {
    const std::size_t offset = static_cast<const std::byte*>(storage) - region.storage;
    if (region.type == Region::Type::tensor && region.contains(region.address + offset, bytes))
      return &region;
  }
  return nullptr;
}

Region* GlobalMemory::in_place(std::uintptr_t address) {
  const auto after = in_place_.upper_bound(address);
  if (after == in_place_.begin()) return nullptr;
  Region& region = std::prev(after)->second;
  return address - region.address < region.bytes + overrun_reach ? &region : nullptr;
}

void report_invalid_access(const char* verb, const Region* region, std::uintptr_t address,
                           std::size_t size) {
  const bool has_no_owner = region == nullptr || region->type == Region::Type::none;
  if (has_no_owner && address >> shared_slot_bits == null_slot) {
    report(Kind::memory, Text("%s through a null pointer", verb));
  }
  if (has_no_owner && SharedMemory::spans(address)) {
    report(Kind::memory,
           Text("%s far outside any shared variable, or through a null pointer", verb));
  }
  if (region == nullptr) {
    report(Kind::memory,
           Text("%s memory that is not the device's: a host pointer, or a wild one", verb));
  }
  if (region->type == Region::Type::none) {
    report(Kind::memory, Text("%s device memory that was freed, or never allocated", verb));
  }
  const Text title = region->title();
  if (static_cast<std::intptr_t>(address - region->address) < 0) {
    report(Kind::memory,
           Text("%s %zu bytes before %s", verb, region->address - address, title.c_str()));
  }
  report(Kind::memory,
         Text("%s %zu bytes past the end of %s, which has %zu", verb,
              address + size - region->address - region->bytes, title.c_str(), region->bytes));
}

}  // namespace shapefuzz::cudasim
