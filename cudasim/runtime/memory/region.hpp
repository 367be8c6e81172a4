// Defines Region, which is one object that device code may access: a tensor, an allocation or a
// variable.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "cudasim/runtime/checks/report.hpp"
#include "cudasim/runtime/memory/set_bytes.hpp"
#include "cudasim/runtime/memory/uncounted.hpp"

namespace shapefuzz::cudasim {

// What unset memory holds: NaN in every float type, and -1 as an integer.
constexpr int garbage_byte = 0xff;

// Where a RaceShadow keeps its cells for a stretch of a region.
struct ShadowPage {
  std::uint64_t generation = 0;
  std::uint32_t first_cell = 0;
  std::uint32_t cell_shift = 0;
};

class RaceShadow;

// What is remembered of a region that may since have been freed.
struct RegionLabel {
  std::uint64_t serial;
  const char* name;
  std::byte* host_bytes;  // Null unless the host may access it.
};

struct Region {
  // An allocation is from cudaMalloc, a heap block from the device's malloc, and a mapping is host
  // memory that stands for device memory.
  enum class Type : std::uint8_t {
    none,
    tensor,
    allocation,
    heap_block,
    mapping,
    managed,
    pinned,
    variable,
    shared
  };

  // A region of type `none` has been freed, or was never allocated.
  Type type = Type::none;
  const char* name = "";
  std::uintptr_t address = 0;  // As device code sees it.
  std::size_t bytes = 0;
  std::byte* storage = nullptr;
  // Reads of a read-only region skip the race check. A write is not refused, but clears this flag
  // unless the region is large.
  bool is_read_only = false;
  // Only the host may write to a __constant__ variable.
  bool is_constant = false;
  // These are as in DeviceBuffer.
  bool is_scratch = false;
  bool is_large = false;
  const std::uint8_t* is_padding = nullptr;
  SetBytes set;
  Vector<ShadowPage> pages;
  RaceShadow* shadow = nullptr;  // Its block's, if it is shared.
  std::uint64_t serial = 0;      // No two regions of global memory ever have the same.

  void make_large() { is_large = is_read_only = true; }

  bool contains(std::uintptr_t first, std::size_t size) const {
    return first - address <= bytes && size <= bytes - (first - address);
  }
  // The bytes must be within the region.
  bool touches_padding(std::uintptr_t first, std::size_t size) const {
    return is_padding != nullptr && std::memchr(is_padding + (first - address), 1, size) != nullptr;
  }
  bool is_allocated() const { return type == Type::allocation || type == Type::heap_block; }
  bool is_host_accessible() const { return type == Type::managed || type == Type::pinned; }
  RegionLabel label() const { return {serial, name, is_host_accessible() ? storage : nullptr}; }
  // Returns the region's name for reports, such as "x" or "shared tile".
  Text title() const { return Text("%s%s", type == Type::shared ? "shared " : "", name); }
};

}  // namespace shapefuzz::cudasim
