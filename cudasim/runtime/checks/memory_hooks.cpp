#include "cudasim/runtime/checks/memory_hooks.hpp"

#include <cstring>

#include "cudasim/abi.hpp"
#include "cudasim/runtime/checks/flags.hpp"
#include "cudasim/runtime/checks/garbage.hpp"
#include "cudasim/runtime/checks/races.hpp"
#include "cudasim/runtime/exec/cluster.hpp"
#include "cudasim/runtime/memory/global_memory.hpp"

namespace shapefuzz::cudasim {
namespace {

using namespace access_flags;

// The accesses that may be to a flag. Those on a line that allows races are taken to be.
constexpr std::uint32_t may_signal = atomic_or_volatile | may_race;

// Returns the region that an address is in or has overrun, if any. An address in another block
// becomes the one that that block has for the same byte.
[[gnu::always_inline]] Region* region_near(std::uintptr_t& address, std::uint32_t flags) {
  if (flags >> slot_shift != 0) return running_block->shared().in_slot(flags >> slot_shift);
  if (!SharedMemory::spans(address)) return global_memory.near(address);
  if (!SharedMemory::is_remote(address)) [[likely]]
    return running_block->shared().near(address);
  const SharedPlace place = running_block->cluster().reach(address);
  address = place.address;
  return place.block->shared().near(address);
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

[[gnu::noinline]] void report_write_to_constant(const Region& region) {
  report(Kind::memory, Text("wrote to __constant__ %s", region.name));
}

[[gnu::noinline]] void tell_large_run(const Region& region, std::size_t offset, std::size_t size,
                                      std::uint32_t flags, bool is_write) {
  if (region.type == Region::Type::shared) return;
  LargeRun& large = *current_call.large;
  // The host reads managed memory unseen, so that needs every block, as a flag does.
  if ((flags & atomic_or_volatile) != 0 || (is_write && region.is_host_accessible()))
    large.block_signals();
  is_write ? large.block_writes(region.storage + offset, size, region.storage, region.bytes)
           : large.block_reads(region.storage + offset, size, true);
}

RaceShadow& shadow_of(const Region& region) {
  return region.shadow != nullptr ? *region.shadow : global_shadow;
}

bool may_be_unordered(const Access& earlier, const Access& access) {
  return earlier.time != 0 && !running_block->ordering().trivially_precedes(earlier, access.thread);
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

// `operation` is zero for an access of the running thread's own.
[[gnu::always_inline]] Access make_access(std::uint32_t operation, int thread, Site site,
                                          std::uint32_t flags, bool is_write) {
  return {.block = running_block->ordering().block() | (operation != 0 ? Access::async_bit : 0),
          .time = operation != 0 ? operation : Ordering::now(),
          .site = site,
          .thread = static_cast<std::uint16_t>(thread),
          .is_write = is_write,
          .flags = static_cast<std::uint16_t>(flags)};
}

// `instruction` is the number of a read that may be repeated, or zero.
template <bool IsOwn>
[[gnu::always_inline]] Tainted checked_read(const Accessor& by, std::uintptr_t address,
                                            std::size_t size, std::uint32_t instruction = 0) {
  const std::uint32_t flags = by.flags;
  bool is_repeatable = instruction != 0 && address >> shared_slot_bits < first_remote_slot;
  ++cudasim_running.steps;
  Region* region = region_near(address, flags);
  if (!is_valid_access(region, address, size, flags)) [[unlikely]] {
    return {resolve_invalid_access(region, address, size, flags, false), 0};
  }
  const std::size_t offset = address - region->address;
  const auto bytes = reinterpret_cast<std::uintptr_t>(region->storage + offset);
  if (current_call.large != nullptr) [[unlikely]]
    tell_large_run(*region, offset, size, flags, false);
  if (region->is_read_only) return {bytes, 0};
  if (IsOwn && (flags & may_signal) != 0) [[unlikely]]
    acquire_at(*region, offset, size);
  const Access access = make_access(by.operation, by.thread, by.site, flags, false);
  Taint stored_taint = 0;
  shadow_of(*region).for_each_cell(
      *region, offset, size, [&](Cell& cell, std::size_t at, std::size_t /*count*/) {
        stored_taint = cell.taint;
        if ((flags & unrecorded) != 0) return;
        is_repeatable = is_repeatable && running_block->ordering().precedes_all(cell.write);
        if (may_be_unordered(cell.write, access) && !cell.write.repeated) {
          check_conflict(cell.write, access, *region, at);
        }
        if (!IsOwn && (flags & in_async_proxy) != 0 && cell.write.time != 0 &&
            !cell.write.is_async() && !cell.write.repeated)
          check_proxy_fence(cell.write, access, *region, at);
        if (IsOwn || (flags & unremembered) == 0) remember_read(cell, access);
      });

  if (region->set.any(offset, size)) {
    if (is_repeatable)
      repeatable_reads.allow(address, size, instruction, region->storage + offset, by.site, flags);
    return {bytes, 0};
  }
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

template <bool IsOwn>
[[gnu::always_inline]] std::uintptr_t checked_write(const Accessor& by, std::uintptr_t address,
                                                    std::size_t size, std::uint64_t value,
                                                    Taint taint) {
  const std::uint32_t flags = by.flags;
  Region* region = region_near(address, flags);
  if (!is_valid_access(region, address, size, flags)) [[unlikely]] {
    return resolve_invalid_access(region, address, size, flags, true);
  }
  const std::size_t offset = address - region->address;
  const Access access = make_access(by.operation, by.thread, by.site, flags, true);
  ++cudasim_running.steps;
  if (current_call.large != nullptr) [[unlikely]]
    tell_large_run(*region, offset, size, flags, true);
  if (region->is_large) [[unlikely]]
    return reinterpret_cast<std::uintptr_t>(region->storage + offset);
  region->is_read_only = false;
  if (region->type == Region::Type::shared) repeatable_reads.before_write(address, size);
  if (region->is_constant) report_write_to_constant(*region);
  if (region->type == Region::Type::variable || (region->is_allocated() && access.is_strong())) {
    global_memory.note_persistent_state();
  }
  shadow_of(*region).for_each_cell(
      *region, offset, size, [&](Cell& cell, std::size_t at, std::size_t count) {
        cell.taint = taint;
        // A store that changes nothing is as harmless as a read, whoever stored the value first.
        if (is_unchanged_by_write(region->storage + at, at - offset, count, value, flags) &&
            (cell.write.time != 0 || region->set.any(at, count))) {
          cell.write.repeated |= !IsOwn || may_be_unordered(cell.write, access);
          remember_read(cell, access);
          return;
        }
        for (const Access* earlier : {&cell.write, &cell.reads[0], &cell.reads[1]}) {
          if (may_be_unordered(*earlier, access)) check_conflict(*earlier, access, *region, at);
        }
        cell.write = access;
        // In a pipeline nothing trivially precedes, so an old read would keep its place for ever.
        if (!IsOwn && !access.is_strong()) cell.reads = {};
      });
  if (IsOwn && (flags & may_signal) != 0) [[unlikely]]
    release_at(*region, offset, size, flags);

  // Managed and pinned memory is never marked as unset, because the host can overwrite it without
  // the simulator seeing.
  if (!region->is_host_accessible()) region->set.assign(offset, size, taint == 0);
  if (taint != 0) note_garbage_stored(*region, offset, taint, access.site);
  return reinterpret_cast<std::uintptr_t>(region->storage + offset);
}

[[gnu::noinline]] Tainted read_any(std::uintptr_t address, std::size_t size, std::uint32_t flags,
                                   const void* caller, std::uint32_t instruction) {
  if ((flags & atomic_or_volatile) != 0) [[unlikely]]
    running_block->poll(address, current_launch.site_of(caller));
  return checked_read<true>(accessor_at(caller, flags), address, size, instruction);
}

[[gnu::noinline]] std::uintptr_t write_any(std::uintptr_t address, std::size_t size,
                                           std::uint32_t flags, std::uint64_t value, Taint taint,
                                           const void* caller) {
  return checked_write<true>(accessor_at(caller, flags), address, size, value, taint);
}

}  // namespace

ReadBytes read_by(const Accessor& by, std::uintptr_t address, std::size_t size) {
  const Tainted found = checked_read<false>(by, address, size);
  return {reinterpret_cast<const std::byte*>(found.bits), found.taint};
}

void record_shared_read(const Accessor& by, std::uintptr_t address, std::size_t size) {
  Region& region = *running_block->shared().near(address);
  const Access access = make_access(0, by.thread, by.site, by.flags, false);
  region.shadow->for_each_cell(
      region, address - region.address, size,
      [&](Cell& cell, std::size_t /*at*/, std::size_t /*count*/) { remember_read(cell, access); });
}

void write_by(Accessor by, std::uintptr_t address, std::size_t size, ReadBytes value) {
  by.flags |= value_is_source;
  const std::uintptr_t bytes = checked_write<false>(
      by, address, size, reinterpret_cast<std::uintptr_t>(value.bytes), value.taint);
  std::memmove(reinterpret_cast<void*>(bytes), value.bytes, size);
}

Accessor accessor_at(const void* return_address, std::uint32_t flags) {
  return {.thread = running_block->thread(),
          .site = current_launch.site_of(return_address),
          .flags = flags};
}

// Each hook has a copy of its checks for a plain float, which is much faster.
extern "C" Tainted cudasim_read(std::uintptr_t address, std::size_t size, std::uint32_t flags) {
  const void* caller = __builtin_return_address(0);
  if (size != sizeof(float) || (flags & ~usual) != 0)
    return read_any(address, size, flags, caller, 0);
  return checked_read<true>(accessor_at(caller, flags & usual), address, sizeof(float));
}

// Is called for a plain, aligned read that has no entry among the repeatable reads.
extern "C" Tainted cudasim_read_first(std::uintptr_t address, std::uint32_t flags,
                                      std::uint32_t instruction) {
  const void* caller = __builtin_return_address(0);
  const std::size_t size = (flags & alignment_mask) + 1;
  if (size != sizeof(float)) return read_any(address, size, flags, caller, instruction);
  return checked_read<true>(accessor_at(caller, flags & usual), address, sizeof(float),
                            instruction);
}

// This hook never switches threads, which makes a read followed by a write atomic.
extern "C" std::uintptr_t cudasim_write(std::uintptr_t address, std::size_t size,
                                        std::uint32_t flags, std::uint64_t value, Taint taint) {
  const void* caller = __builtin_return_address(0);
  if (size != sizeof(float) || (flags & ~usual) != 0)
    return write_any(address, size, flags, value, taint, caller);
  return checked_write<true>(accessor_at(caller, flags & usual), address, sizeof(float), value,
                             taint);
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
