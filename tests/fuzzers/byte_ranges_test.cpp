#include "fuzzers/execution/byte_ranges.hpp"

#include <gtest/gtest.h>

#include <bitset>

#include "support/base/random.hpp"

namespace shapefuzz {
namespace {

TEST(ByteRanges, AgreesWithASetOfBits) {
  constexpr std::uintptr_t size = 200, longest = 12;
  Random random(1);
  ByteRanges ranges;
  std::bitset<size + longest> bits;
  for (int step = 0; step < 5000; ++step) {
    const std::uintptr_t begin = random.below(size), end = begin + random.below(longest);
    bool overlaps = false;
    const bool adds = random.below(2) == 0;
    for (std::uintptr_t at = begin; at < end; ++at) {
      overlaps |= bits[at];
      bits[at] = adds;
    }
    ASSERT_EQ(ranges.overlaps({begin, end}), overlaps);
    adds ? ranges.add({begin, end}) : ranges.remove({begin, end});

    std::bitset<size + longest> listed;
    ranges.for_each([&](ByteRange range) {
      for (std::uintptr_t at = range.begin; at < range.end; ++at) listed.set(at);
    });
    ASSERT_EQ(listed, bits);
  }
}

}  // namespace
}  // namespace shapefuzz
