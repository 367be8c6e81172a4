// Gives a guest's heap blocks a guard page each, in place of ASan, which an emulator makes too
// slow.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <mutex>

namespace shapefuzz::guest {

// Each block ends as near to the end of its own slot as its alignment allows. Slots are used in
// turn, so that a freed one stays closed for as long as possible.
class GuardedHeap {
 public:
  bool is_guarding = false;

  // Returns null if the block has to come from the ordinary heap.
  void* allocate(std::size_t size, std::size_t alignment) {
    if (!is_guarding || size > slot_bytes / 2 || alignment > page_bytes || alignment == 0)
      return nullptr;
    const std::lock_guard lock(mutex_);
    if (blocks_in_use_ == slot_count) return nullptr;
    while (blocks_[next_].is_in_use) next_ = (next_ + 1) % slot_count;
    const std::uint64_t end = end_of(next_), start = (end - size) / alignment * alignment;
    if (!map(start - margin_bytes, end, PROT_READ | PROT_WRITE)) return nullptr;
    std::memset(reinterpret_cast<void*>(start - margin_bytes), filling, end - start + margin_bytes);
    blocks_[next_] = {start, size, true};
    next_ = (next_ + 1) % slot_count;
    ++blocks_in_use_;
    return reinterpret_cast<void*>(start);
  }

  // Returns what the kernel has done wrong with the block, or null.
  const char* release(void* pointer) {
    const std::lock_guard lock(mutex_);
    const std::size_t slot = slot_of(reinterpret_cast<std::uint64_t>(pointer));
    Block& block = blocks_[slot];
    if (!block.is_in_use || reinterpret_cast<std::uint64_t>(pointer) != block.start)
      return "freed a heap block twice, or from its middle";
    if (!is_filling(block.start - margin_bytes, block.start))
      return "wrote before the start of a heap block";
    if (!is_filling(block.start + block.size, end_of(slot)))
      return "wrote past the end of a heap block";
    map(block.start - margin_bytes, end_of(slot), PROT_NONE);
    block.is_in_use = false;
    --blocks_in_use_;
    return nullptr;
  }

  static bool holds(const void* pointer) {
    return slot_of(reinterpret_cast<std::uint64_t>(pointer)) < slot_count;
  }
  std::size_t size_of(const void* pointer) const {
    return blocks_[slot_of(reinterpret_cast<std::uint64_t>(pointer))].size;
  }

  // Says what a fault at this address means, or returns null if it is not near a block.
  const char* mistake_at(std::uint64_t address) const {
    if (slot_of(address) >= slot_count) return nullptr;
    const Block& block = blocks_[slot_of(address)];
    return !block.is_in_use        ? "accessed a heap block after it was freed"
           : address < block.start ? "accessed memory before the start of a heap block"
                                   : "accessed memory past the end of a heap block";
  }

 private:
  struct Block {
    std::uint64_t start;
    std::size_t size;
    bool is_in_use;
  };

  // The guest has nothing else at these addresses.
  static constexpr std::uint64_t first_address = 0x2000'0000'0000;
  static constexpr std::size_t slot_bytes = std::size_t{1} << 28, slot_count = 1024;
  static constexpr std::size_t page_bytes = 4096, margin_bytes = 64;
  // As a float, this is NaN, so a result that depends on unset memory shows.
  static constexpr unsigned char filling = 0xff;

  static std::size_t slot_of(std::uint64_t address) {
    return (address - first_address) / slot_bytes;
  }
  static std::uint64_t end_of(std::size_t slot) {
    return first_address + slot * slot_bytes + slot_bytes / 4 * 3;
  }
  static bool is_filling(std::uint64_t from, std::uint64_t to) {
    return std::all_of(reinterpret_cast<const unsigned char*>(from),
                       reinterpret_cast<const unsigned char*>(to),
                       [](unsigned char byte) { return byte == filling; });
  }
  static bool map(std::uint64_t from, std::uint64_t to, int access) {
    from -= from % page_bytes;
    return mmap(reinterpret_cast<void*>(from), to - from, access,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED;
  }

  std::mutex mutex_;
  Block blocks_[slot_count] = {};
  std::size_t next_ = 0, blocks_in_use_ = 0;
};

inline constinit GuardedHeap heap;

}  // namespace shapefuzz::guest
