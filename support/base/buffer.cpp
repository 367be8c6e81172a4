#include "support/base/buffer.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace shapefuzz {
namespace {

#if __has_feature(address_sanitizer)
// When shapefuzz itself is built with ASan, reusing blocks would hide its own memory errors.
constexpr std::size_t max_kept_bytes = 0;
#else
// Larger blocks are rare, and keeping them would make a long search's memory grow.
constexpr std::size_t max_kept_bytes = std::size_t{1} << 26;
#endif
// For the same reason, only a few blocks of each size above this are kept.
constexpr std::size_t max_freely_kept_bytes = std::size_t{1} << 24;
constexpr int max_large_blocks = 2;

struct FreeBlock {
  FreeBlock* next;
  // The length of the list from this block on.
  int length;
};

// There is one list for each power of two. The array has no destructor, so it stays usable while
// the thread's last Buffers are destroyed.
thread_local std::array<FreeBlock*, 64> free_lists{};

int size_class(std::size_t bytes) { return std::bit_width(std::max<std::size_t>(bytes, 16) - 1); }

}  // namespace

void* take_block(std::size_t bytes) {
  if (bytes > max_kept_bytes || bytes == 0) return ::operator new(bytes);
  FreeBlock*& first = free_lists[size_class(bytes)];
  if (first == nullptr) return ::operator new(std::size_t{1} << size_class(bytes));
  return std::exchange(first, first->next);
}

void return_block(void* block, std::size_t bytes) {
  if (bytes > max_kept_bytes || bytes == 0) return ::operator delete(block);
  FreeBlock*& first = free_lists[size_class(bytes)];
  const int length = first == nullptr ? 0 : first->length;
  if (bytes > max_freely_kept_bytes && length == max_large_blocks) return ::operator delete(block);
  first = ::new (block) FreeBlock{first, length + 1};
}

}  // namespace shapefuzz
