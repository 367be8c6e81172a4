#include "fuzzers/execution/guarded_slot.hpp"

#include <gtest/gtest.h>
#include <sys/mman.h>

namespace shapefuzz {
namespace {

bool is_resident(std::byte* page) {
  unsigned char state = 0;
  EXPECT_EQ(mincore(page, 1, &state), 0);
  return (state & 1) != 0;
}

TEST(GuardedSlot, KeepsItsPagesUnlessATensorWasHuge) {
  for (const std::size_t mebibytes : {4, 40}) {
    GuardedSlot slot;
    const std::span<std::byte> tensor =
        slot.place({.bytes = mebibytes << 20, .against_lower_guard = true});
    fill_with(tensor, nan_poison);
    slot.place({.bytes = 8});
    EXPECT_EQ(is_resident(tensor.data()), mebibytes == 4);
    EXPECT_EQ(slot.find_damage(), nullptr);
  }
}

}  // namespace
}  // namespace shapefuzz
