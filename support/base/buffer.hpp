// Provides Buffer, a vector that recycles its memory, for the allocations that every case makes.
//
// In a worker, each malloc goes through ASan, which records a stack trace and quarantines the
// block. That costs more than running a small kernel. So a Buffer's block goes on a per-thread free
// list instead, for the next case to reuse.
#pragma once

#include <cstddef>
#include <new>
#include <utility>
#include <vector>

namespace shapefuzz {

// These allocate and free a block through the free lists. Both must be given the same size.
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

  // Leaves numbers uninitialized, since they are about to be overwritten.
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

// Unlike with std::vector, `Buffer<int>(n)` is not zeroed. Write `Buffer<int>(n, 0)` for zeros.
template <class T>
using Buffer = std::vector<T, RecyclingAllocator<T>>;

}  // namespace shapefuzz
