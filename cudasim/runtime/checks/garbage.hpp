// Reports garbage that reaches a tensor. Garbage is a value that was read from unset memory, or
// shuffled from an inactive lane.
//
// Correct kernels read such values and throw them away, so the read is not a fault. The value gets
// a Taint instead, and is reported only if something computed from it is still in a tensor when the
// call ends.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cudasim/abi.hpp"
#include "cudasim/runtime/exec/launch.hpp"
#include "cudasim/runtime/memory/region.hpp"

namespace shapefuzz::cudasim {

enum class Garbage : std::uint8_t { unset_global = 1, unset_shared, inactive_lane };

// Packs the kind of garbage, in the low 2 bits, with the site that produced it.
constexpr Taint make_taint(Garbage source, Site site) {
  return static_cast<Taint>(site) << 2 | static_cast<Taint>(source);
}

// Chooses what a float in unset memory reads as during this call: NaN, or a huge number of either
// sign, since a comparison such as a maximum can hide NaN. Unset integers always read as -1, so
// that a sum that is later thrown away does not overflow.
void choose_unset_real(std::uint64_t schedule_number);
// Returns 8 bytes that hold the chosen value in every float type.
const std::byte* unset_real();

// Records that the running thread stored a tainted value. One store is remembered for tensors and
// one for allocations: the first, until good data overwrites it.
void note_garbage_stored(const Region& region, std::size_t offset, Taint taint, Site store);
// Follows the remembered store of an allocation through a copy, if it is among the bytes.
void note_copy(const Region& from, std::size_t from_offset, const Region& to, std::size_t to_offset,
               std::size_t bytes);
bool holds_garbage(const Region& allocation);
// Forgets a store in an allocation that is being freed.
void forget_garbage_in(const Region& allocation);
void forget_garbage_stored();

// Reports the remembered store, unless it was overwritten. Call this at the end of a call.
void report_garbage_left();

}  // namespace shapefuzz::cudasim
