// Describes the bytes of global memory that one task in a stream has read and written.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "cudasim/runtime/checks/race_shadow.hpp"
#include "cudasim/runtime/memory/region.hpp"

namespace shapefuzz::cudasim {

struct Touch {
  RegionLabel region;
  std::size_t begin;
  std::size_t end;
  bool is_write;
  bool is_strong = false;  // Atomic or volatile.
  const void* site = nullptr;
};

struct Conflict {
  Touch earlier;
  Touch later;
};

class Footprint {
 public:
  // Merges the touch with the last one if it continues that.
  void add(const Touch& touch);
  // Adds what a launch left in these pages of `global_shadow`.
  void add(std::span<const TouchedPage> pages, const Launch& launch);
  // Call this after the last `add`.
  void sort();

  std::span<const Touch> touches() const { return touches_; }
  // Returns a write and another access to the same byte that would race if nothing ordered them.
  std::optional<Conflict> conflict_with(const Footprint& later) const;

 private:
  Vector<Touch> touches_;
};

}  // namespace shapefuzz::cudasim
