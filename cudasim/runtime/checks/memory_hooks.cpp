// Defines the hooks that device code calls before every access to shared or global memory. They
// check bounds and alignment, look for a race, and return where the bytes really are.

#include <cstring>

#include "cudasim/abi.hpp"
#include "cudasim/runtime/checks/garbage.hpp"
#include "cudasim/runtime/exec/block.hpp"
#include "cudasim/runtime/memory/global_memory.hpp"

namespace shapefuzz::cudasim {
namespace {

using namespace access_flags;

Region* region_near(std::uintptr_t address, std::uint32_t flags) {
  if (flags >> slot_shift != 0) return running_block->shared().in_slot(flags >> slot_shift);
  return SharedMemory::spans(address) ? running_block->shared().near(address)
                                      : global_memory.near(address);
}

bool is_valid_access(const Region* region, std::uintptr_t address, std::size_t size,
                     std::uint32_t flags) {
  return region != nullptr && region->contains(address, size) &&
         (address & flags & alignment_mask) == 0 && !region->touches_padding(address, size);
}

// Handles an access that is misaligned, or not wholly on a region's elements. Returns its address
// if it is empty or on this thread's stack, and otherwise reports a fault.
[[gnu::noinline]] std::uintptr_t resolve_invalid_access(const Region* region,
                                                        std::uintptr_t address, std::size_t size,
                                                        std::uint32_t flags, bool is_write) {
  if (size == 0 || fibers.is_on_running_stack(address)) return address;
  const char* verb = is_write ? "wrote" : "read";
  if (fibers.holds(address)) report(Kind::memory, Text("%s another thread's local memory", verb));
  if (region != nullptr && region->contains(address, 1) &&
      (address & flags & alignment_mask) != 0) {
    report(Kind::memory,
           Text("misaligned access: %s byte %zu of %s as a type aligned to %u", verb,
                address - region->address, region->title().c_str(), (flags & alignment_mask) + 1));
  }
  if (region != nullptr && region->contains(address, size)) {
    report(Kind::memory, Text("%s %zu bytes into %s, between its rows", verb,
                              address - region->address, region->title().c_str()));
  }
  report_invalid_access(verb, region, address, size);
}

Access make_access(const void* return_address, std::uint32_t flags, bool is_write) {
  return {.block = static_cast<std::uint32_t>(running_block->index()),
          .time = Ordering::now(),
          .site = current_launch.site_of(return_address),
          .thread = static_cast<std::uint16_t>(running_block->thread()),
          .flags = static_cast<std::uint8_t>(flags),
          .is_write = is_write};
}

RaceShadow& shadow_of(const Region& region) {
  return region.type == Region::Type::shared ? running_block->shared().shadow() : global_shadow;
}

// Returns whether two lanes of a warp share volatile memory with no __syncwarp. Such code relies on
// the lanes running in lockstep, which they have not done since compute capability 7.0. If the
// block has used a fence, the memory is taken to be a flag, which is legal.
bool assumes_lockstep(const Access& earlier, const Access& access, const Region& region) {
  return region.type == Region::Type::shared && ((earlier.flags | access.flags) & is_atomic) == 0 &&
         earlier.thread / warp_size == access.thread / warp_size &&
         !running_block->ordering().has_fenced();
}

bool may_be_unordered(const Access& earlier, const Access& access) {
  return earlier.time != 0 && !running_block->ordering().trivially_precedes(earlier, access.thread);
}

// Reports a race between two accesses to one cell, unless the race is allowed or they are ordered.
[[gnu::noinline]] void check_conflict(const Access& earlier, Access access, const Region& region,
                                      std::size_t offset) {
  if (((earlier.flags | access.flags) & may_race) != 0) return;
  if (earlier.is_strong() && access.is_strong() && !assumes_lockstep(earlier, access, region)) {
    return;
  }
  if (earlier.is_write && access.is_write && current_call.stores_may_race) return;
  if (running_block->ordering().precedes(earlier, access.thread)) return;
  report(Kind::race,
         Text("%s byte %zu of %s, which %s %s, with nothing to order them",
              access.is_write ? "wrote" : "read", offset, region.title().c_str(),
              current_launch.describe_thread(earlier.block, earlier.thread).c_str(),
              earlier.is_write ? "wrote" : "read"),
         nullptr, current_launch.address_of(earlier.site));
}

// Records a read. reads[0] keeps the oldest read that could still race, preferring a plain read to
// an atomic or volatile one, and reads[1] keeps the newest.
void remember_read(Cell& cell, const Access& access) {
  const Access& oldest = cell.reads[0];
  const bool replaces = oldest.time == 0 || (oldest.is_strong() == access.is_strong()
                                                 ? !may_be_unordered(oldest, access)
                                                 : oldest.is_strong());
  cell.reads[replaces ? 0 : 1] = access;
}

// Returns whether `bytes` already holds the `count` bytes at offset `start` of the value being
// written.
bool is_unchanged_by_write(const std::byte* bytes, std::size_t start, std::size_t count,
                           std::uint64_t value, std::uint32_t flags) {
  if ((flags & (value_is_source | value_is_fill)) == 0 && count == sizeof(std::uint32_t)) {
    const auto word = static_cast<std::uint32_t>(value >> 8 * start);
    return std::memcmp(bytes, &word, sizeof(word)) == 0;
  }
  for (std::size_t index = 0; index < count; ++index) {
    const std::size_t place = (flags & value_is_fill) != 0 ? 0 : start + index;
    const std::byte written = (flags & value_is_source) != 0
                                  ? reinterpret_cast<const std::byte*>(value)[place]
                                  : static_cast<std::byte>(value >> 8 * place);
    if (bytes[index] != written) return false;
  }
  return true;
}

}  // namespace

extern "C" Tainted cudasim_read(std::uintptr_t address, std::size_t size, std::uint32_t flags) {
  if ((flags & (is_atomic | is_volatile)) != 0) [[unlikely]] {
    running_block->poll();
    running_block->ordering().acquire(running_block->thread());
  }
  ++current_launch.steps;
  Region* region = region_near(address, flags);
  if (!is_valid_access(region, address, size, flags)) [[unlikely]] {
    return {resolve_invalid_access(region, address, size, flags, false), 0};
  }
  const std::size_t offset = address - region->address;
  const auto bytes = reinterpret_cast<std::uintptr_t>(region->storage + offset);
  if (region->is_read_only) return {bytes, 0};
  const Access access = make_access(__builtin_return_address(0), flags, false);
  Taint stored_taint = 0;
  shadow_of(*region).for_each_cell(
      *region, offset, size, [&](Cell& cell, std::size_t at, std::size_t /*count*/) {
        stored_taint = cell.taint;
        if ((flags & unrecorded) != 0) return;
        if (may_be_unordered(cell.write, access) && !cell.write.repeated) {
          check_conflict(cell.write, access, *region, at);
        }
        remember_read(cell, access);
      });

  if (region->set.any(offset, size)) return {bytes, 0};
  if (stored_taint != 0) return {bytes, stored_taint};
  const Garbage source =
      region->type == Region::Type::shared ? Garbage::unset_shared : Garbage::unset_global;
  // A tensor keeps its own bytes, since the engine recognises an unwritten output by the pattern
  // that it filled it with.
  const bool is_unset_real =
      (flags & is_real) != 0 && size <= sizeof(double) && region->type != Region::Type::tensor;
  return {is_unset_real ? reinterpret_cast<std::uintptr_t>(unset_real()) : bytes,
          make_taint(source, access.site)};
}

// This hook never switches threads, which makes a read followed by a write atomic.
extern "C" std::uintptr_t cudasim_write(std::uintptr_t address, std::size_t size,
                                        std::uint32_t flags, std::uint64_t value, Taint taint) {
  Region* region = region_near(address, flags);
  if (!is_valid_access(region, address, size, flags)) [[unlikely]] {
    return resolve_invalid_access(region, address, size, flags, true);
  }
  const std::size_t offset = address - region->address;
  const Access access = make_access(__builtin_return_address(0), flags, true);
  ++current_launch.steps;
  region->is_read_only = false;
  if (region->is_constant) report(Kind::memory, Text("wrote to __constant__ %s", region->name));
  if (region->type == Region::Type::variable || (region->is_allocated() && access.is_strong())) {
    global_memory.note_persistent_state();
  }
  shadow_of(*region).for_each_cell(
      *region, offset, size, [&](Cell& cell, std::size_t at, std::size_t count) {
        cell.taint = taint;
        // A store that changes nothing is as harmless as a read, whoever stored the value first.
        if (is_unchanged_by_write(region->storage + at, at - offset, count, value, flags) &&
            (cell.write.time != 0 || region->set.any(at, count))) {
          cell.write.repeated |= may_be_unordered(cell.write, access);
          remember_read(cell, access);
          return;
        }
        for (const Access* earlier : {&cell.write, &cell.reads[0], &cell.reads[1]}) {
          if (may_be_unordered(*earlier, access)) check_conflict(*earlier, access, *region, at);
        }
        cell.write = access;
      });

  // Managed and pinned memory is never marked as unset, because the host can overwrite it without
  // the simulator seeing.
  if (!region->is_host_accessible()) region->set.assign(offset, size, taint == 0);
  if (taint != 0) note_garbage_stored(*region, offset, taint, access.site);
  return reinterpret_cast<std::uintptr_t>(region->storage + offset);
}

extern "C" void cudasim_check_atomic(std::uintptr_t address) {
  if (!fibers.holds(address)) return;
  report(Kind::memory,
         Text("an atomic operation on local memory, which only global and shared memory allow"));
}

extern "C" void cudasim_check_matrix(std::uintptr_t address, std::size_t row_bytes) {
  if (((address | row_bytes) & alignment_mask) == 0) return;
  report(Kind::memory,
         Text("misaligned access: a matrix's rows must start at multiples of 16 bytes"));
}

extern "C" std::uint32_t cudasim_is_in_space(std::uintptr_t address, AddressSpace space) {
  if (SharedMemory::spans(address)) return space == AddressSpace::shared && address != 0;
  return space == (fibers.holds(address) ? AddressSpace::local : AddressSpace::global);
}

}  // namespace shapefuzz::cudasim
