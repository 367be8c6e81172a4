// Provides containers for the simulator's own state. Their memory does not come from malloc,
// because the engine counts calls of malloc to find a kernel's leaks.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory_resource>
#include <utility>
#include <vector>

namespace shapefuzz::cudasim {

std::pmr::memory_resource& uncounted_memory();

// Maps zeroed pages, which cost nothing until they are touched.
void* map_pages(std::size_t bytes, int protection);

template <class T>
struct Uncounted {
  using value_type = T;

  Uncounted() = default;
  template <class Other>
  Uncounted(const Uncounted<Other>& /*other*/) {}

  T* allocate(std::size_t count) {
    return std::pmr::polymorphic_allocator<T>(&uncounted_memory()).allocate(count);
  }
  void deallocate(T* items, std::size_t count) {
    std::pmr::polymorphic_allocator<T>(&uncounted_memory()).deallocate(items, count);
  }
  bool operator==(const Uncounted&) const = default;
};

template <class T>
using Vector = std::vector<T, Uncounted<T>>;

template <class Key, class Value>
using Map = std::map<Key, Value, std::less<>, Uncounted<std::pair<const Key, Value>>>;

}  // namespace shapefuzz::cudasim
