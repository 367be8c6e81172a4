// Records which bytes of a region have been given a value.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "cudasim/runtime/memory/uncounted.hpp"

namespace shapefuzz::cudasim {

// A bitmap of the bytes that hold an initialized value. It is stored only as far as the last byte
// that has changed since `reset`.
class SetBytes {
 public:
  void reset(bool all_set) {
    words_.clear();
    beyond_ = all_set ? all_ones : 0;
  }

  [[gnu::always_inline]] bool any(std::size_t offset, std::size_t size) const {
    bool found = false;
    for_each_word(offset, size, [&](std::size_t word, std::uint64_t mask) {
      found |= ((word < words_.size() ? words_[word] : beyond_) & mask) != 0;
    });
    return found;
  }

  bool all(std::size_t offset, std::size_t size) const {
    bool are_all_set = true;
    for_each_word(offset, size, [&](std::size_t word, std::uint64_t mask) {
      are_all_set &= ((word < words_.size() ? words_[word] : beyond_) & mask) == mask;
    });
    return are_all_set;
  }

  [[gnu::always_inline]] void assign(std::size_t offset, std::size_t size, bool set) {
    for_each_word(offset, size, [&](std::size_t word, std::uint64_t mask) {
      if (word >= words_.size()) {
        if (set == (beyond_ != 0)) return;
        words_.resize(word + words_per_growth, beyond_);
      }
      words_[word] = set ? words_[word] | mask : words_[word] & ~mask;
    });
  }

 private:
  static constexpr std::uint64_t all_ones = ~std::uint64_t{0};
  static constexpr std::size_t words_per_growth = 16;

  [[gnu::always_inline]] static void for_each_word(std::size_t offset, std::size_t size,
                                                   auto visit) {
    if (size != 0 && offset % 64 + size <= 64) [[likely]]
      return visit(offset / 64, all_ones >> (64 - size) << (offset % 64));
    for (const std::size_t end = offset + size; offset < end;) {
      const std::size_t count = std::min(end - offset, 64 - offset % 64);
      visit(offset / 64, all_ones >> (64 - count) << (offset % 64));
      offset += count;
    }
  }

  Vector<std::uint64_t> words_;
  std::uint64_t beyond_ = all_ones;
};

}  // namespace shapefuzz::cudasim
