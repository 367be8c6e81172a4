// Values that mean nothing: read from unset memory, or shuffled from an inactive lane.
//
// Correct kernels pick these up and throw them away, so picking one up is no fault. It carries a
// Taint instead, and is reported if what is computed from it is in a tensor when the call ends.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cudasim/abi.hpp"
#include "cudasim/runtime/exec/launch.hpp"
#include "cudasim/runtime/memory/region.hpp"

namespace shapefuzz::cudasim {

enum class Garbage : std::uint8_t { unset_global = 1, unset_shared, inactive_lane };

constexpr Taint make_taint(Garbage source, Site site) {
  return static_cast<Taint>(site) << 2 | static_cast<Taint>(source);
}

// What a float in unset memory reads as: NaN, or a huge number of either sign, since a comparison
// hides NaN. Integers stay -1, which no sum that is thrown away overflows on.
void choose_unset_real(std::uint64_t schedule_number);
const std::byte* unset_real();

// The running thread has stored a tainted value in a tensor.
void note_garbage_stored(const Region& tensor, std::size_t offset, Taint taint, Site store);
void forget_garbage_stored();

// At the end of a call.
void report_garbage_left();

}  // namespace shapefuzz::cudasim
