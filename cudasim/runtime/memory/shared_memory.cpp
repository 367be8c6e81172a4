#include "cudasim/runtime/memory/shared_memory.hpp"

#include <cstring>
#include <span>

namespace shapefuzz::cudasim {

void SharedMemory::begin_block(const Launch& launch) {
  const auto for_each_variable = [&](auto visit) {
    visit(SharedVariable{"dynamic memory", shared_address(dynamic_slot),
                         launch.dynamic_shared_bytes});
    for (const auto& variable : std::span(launch.kernel->shared, launch.kernel->shared_count)) {
      visit(variable);
    }
  };
  const auto chunks_of = [](const SharedVariable& variable) {
    return (variable.bytes + sizeof(Chunk) - 1) / sizeof(Chunk);
  };

  std::size_t chunks = 0;
  for_each_variable([&](const SharedVariable& variable) {
    chunks += chunks_of(variable);
    if (variable.slot() >= slots_.size()) slots_.resize(variable.slot() + 1);
  });
  if (chunks >= storage_.size()) storage_.resize(chunks + 1);
  std::memset(storage_.data(), garbage_byte, chunks * sizeof(Chunk));

  for (Region& region : slots_) {
    region.type = Region::Type::none;
    region.bytes = 0;
  }
  Chunk* next = storage_.data();
  for_each_variable([&](const SharedVariable& variable) {
    Region& region = slots_[variable.slot()];
    region.type = Region::Type::shared;
    region.name = variable.name;
    region.address = variable.address;
    region.shadow = &shadow_;
    region.bytes = variable.bytes;
    region.storage = next->bytes.data();
    region.set.reset(false);
    next += chunks_of(variable);
  });
  shadow_.clear();
}

// With scores of variables their places may overlap. The largest is then the likeliest matrix.
std::uintptr_t SharedMemory::address_in_window(std::uint64_t low_bits) const {
  const Region* found = nullptr;
  const auto offset_in = [&](const Region& region) {
    return (low_bits - region.address) % shared_window_bytes;
  };
  for (const Region& region : slots_) {
    if (offset_in(region) < region.bytes && (found == nullptr || region.bytes > found->bytes))
      found = &region;
  }
  if (found == nullptr)
    report(Kind::memory, Text("a matrix descriptor points outside every shared variable"));
  return found->address + offset_in(*found);
}

}  // namespace shapefuzz::cudasim
