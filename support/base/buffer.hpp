// A vector for the memory that every case needs.
//
// In a worker each malloc goes through ASan, which records a stack and quarantines the block, and
// costs more than a small kernel does. A Buffer's blocks are kept for the next case instead.
#pragma once

#include <cstddef>
#include <new>
#include <utility>
#include <vector>

namespace shapefuzz {

void* take_block(std::size_t bytes);
void return_block(void* block, std::size_t bytes);

template <class T>
struct RecyclingAllocator {
  using value_type = T;

  RecyclingAllocator() = default;
  template <class Other>
  RecyclingAllocator(const RecyclingAllocator<Other>&) {}

  // NOLINTBEGIN(bugprone-sizeof-expression): T may be a pointer.
  T* allocate(std::size_t count) { return static_cast<T*>(take_block(count * sizeof(T))); }
  void deallocate(T* block, std::size_t count) {
    return_block(static_cast<void*>(block), count * sizeof(T));
  }
  // NOLINTEND(bugprone-sizeof-expression)

  // Leaves numbers unset, since they are about to be overwritten.
  template <class U>
  void construct(U* place) {
    ::new (static_cast<void*>(place)) U;
  }
  template <class U, class... Args>
  void construct(U* place, Args&&... args) {
    ::new (static_cast<void*>(place)) U(std::forward<Args>(args)...);
  }

  friend bool operator==(RecyclingAllocator, RecyclingAllocator) { return true; }
};

// Unlike std::vector's, `Buffer<int>(n)` is not zeroed: write `Buffer<int>(n, 0)`.
template <class T>
using Buffer = std::vector<T, RecyclingAllocator<T>>;

}  // namespace shapefuzz
