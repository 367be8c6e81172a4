// Builds and iterates over bit masks, such as sets of lanes.
#pragma once

#include <bit>
#include <cstdint>

namespace shapefuzz::cudasim {

constexpr std::uint32_t bit(int index) { return std::uint32_t{1} << index; }

constexpr std::uint64_t low_bits(std::uint64_t count) {
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

constexpr void for_each_bit(std::uint32_t set, auto visit) {
  for (; set != 0; set &= set - 1) visit(std::countr_zero(set));
}

}  // namespace shapefuzz::cudasim
