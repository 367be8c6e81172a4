#include "cudasim/runtime/memory/uncounted.hpp"

#include <sys/mman.h>

#include "cudasim/runtime/checks/report.hpp"

namespace shapefuzz::cudasim {
namespace {

class Pages final : public std::pmr::memory_resource {
  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
    return map_pages(bytes, PROT_READ | PROT_WRITE);
  }
  void do_deallocate(void* pages, std::size_t bytes, std::size_t /*alignment*/) override {
    munmap(pages, bytes);
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

}  // namespace

std::pmr::memory_resource& uncounted_memory() {
  [[clang::no_destroy]] static Pages pages;
  [[clang::no_destroy]] static std::pmr::unsynchronized_pool_resource pool(
      {.largest_required_pool_block = 2048}, &pages);
  return pool;
}

void* map_pages(std::size_t bytes, int protection) {
  void* pages =
      mmap(nullptr, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) report_missing("a launch that needs more memory than this machine has");
  return pages;
}

}  // namespace shapefuzz::cudasim
