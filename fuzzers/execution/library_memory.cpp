#include "fuzzers/execution/library_memory.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <utility>

#include <shapefuzz/backend.hpp>

#include "fuzzers/execution/guarded_slot.hpp"

namespace shapefuzz {
namespace {

// Larger blocks are not guarded, because a slot holds on to the memory of its largest block.
constexpr std::size_t largest_block = std::size_t{1} << 26;

struct Block {
  std::size_t number;
  GuardedSlot slot;
  bool is_in_use = false;
};

// The blocks are never destroyed, since a library may free them in its own static destructors.
std::array<Block*, 64> blocks;
std::atomic<std::size_t> block_count = 0;

std::mutex lock;
std::atomic<bool> is_in_call = false;
bool starts_at_guard = false;
std::uint16_t current_poison = 0;
std::array<char, 256> first_damage;

std::span<Block*> made_blocks() { return std::span(blocks).first(block_count); }

Block* block_near(const void* address) {
  for (Block* block : made_blocks()) {
    if (block->slot.surrounds(address)) return block;
  }
  return nullptr;
}

Block* unused_block() {
  for (Block* block : made_blocks()) {
    if (!block->is_in_use) return block;
  }
  if (block_count == blocks.size()) return nullptr;
  blocks[block_count] = new Block{.number = block_count};
  return blocks[block_count++];
}

void check_canaries(Block& block) {
  const std::byte* damage = block.slot.find_damage();
  if (damage != nullptr && first_damage[0] == '\0')
    library_memory::describe_address(damage, first_damage);
}

}  // namespace

void* allocate_guarded(std::size_t bytes, std::size_t alignment, std::size_t readable_after) {
  const std::scoped_lock guard(lock);
  Block* block = is_in_call && bytes <= largest_block ? unused_block() : nullptr;
  if (block == nullptr) {
    void* memory = nullptr;
    const bool fits = bytes + readable_after >= bytes;
    return fits && posix_memalign(&memory, std::max(alignment, sizeof(void*)),
                                  bytes + readable_after) == 0
               ? memory
               : nullptr;
  }
  block->is_in_use = true;
  const std::span<std::byte> memory =
      block->slot.place({.bytes = bytes,
                         .alignment = alignment,
                         .readable_after = readable_after,
                         .against_lower_guard = starts_at_guard,
                         .canary = shared_canary(block->number, bytes, starts_at_guard)});
  fill_with(memory, current_poison);
  return memory.data();
}

void free_guarded(void* memory) {
  const std::scoped_lock guard(lock);
  Block* block = block_near(memory);
  if (block == nullptr) return std::free(memory);
  check_canaries(*block);
  block->is_in_use = false;
}

void library_memory::begin_call(bool against_lower_guard, std::uint16_t poison) {
  starts_at_guard = against_lower_guard;
  current_poison = poison;
  is_in_call = true;
}

std::optional<std::string> library_memory::end_call() {
  is_in_call = false;
  if (block_count == 0) return std::nullopt;
  const std::scoped_lock guard(lock);
  for (Block* block : made_blocks()) {
    if (block->is_in_use) check_canaries(*block);
  }
  if (first_damage[0] == '\0') return std::nullopt;
  return std::string("wrote ") + std::exchange(first_damage, {}).data();
}

bool library_memory::describe_address(const void* address, std::span<char> text) {
  const Block* block = block_near(address);
  if (block == nullptr) return false;
  std::array<char, 96> name{};
  std::snprintf(name.data(), name.size(), "a block of %zu bytes that the library allocated",
                block->slot.tensor().size());
  block->slot.describe_address(address, name.data(), 1, text);
  return true;
}

}  // namespace shapefuzz
