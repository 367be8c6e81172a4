// Fills gigabytes of address space with a pattern, at the cost of a few megabytes of memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace shapefuzz {

enum class Writes : std::uint8_t {
  forbidden,
  // A page takes memory of its own when it is first written.
  kept,
  // Pages far apart share their memory, so what is written to one turns up in the others.
  shared,
};

// Maps the pages of `target`, which must start at a page, so that they hold `pattern` repeatedly.
void map_repeating(std::span<std::byte> target, std::span<const std::byte> pattern, Writes writes);

}  // namespace shapefuzz
