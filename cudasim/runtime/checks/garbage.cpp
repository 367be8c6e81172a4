#include "cudasim/runtime/checks/garbage.hpp"

#include <array>
#include <optional>

#include "cudasim/runtime/exec/block.hpp"

namespace shapefuzz::cudasim {
namespace {

struct GarbageStore {
  const Region* region;
  std::size_t offset;
  Taint taint;
  Site store;
  Launch launch;
  std::uint64_t block;
  int thread;

  bool overwritten() const { return region->set.any(offset, 1); }
};

std::optional<GarbageStore> in_tensor;
std::optional<GarbageStore> in_allocation;

void remember(const GarbageStore& store) {
  const Region& region = *store.region;
  const bool is_result = region.type == Region::Type::tensor && !region.is_scratch;
  if (!is_result && region.type != Region::Type::allocation) return;
  std::optional<GarbageStore>& first = is_result ? in_tensor : in_allocation;
  if (!first || first->overwritten()) first = store;
}

alignas(8) std::array<std::uint8_t, 8> real_bytes = {0xff, 0xff, 0xff, 0xff,
                                                     0xff, 0xff, 0xff, 0xff};

}  // namespace

void choose_unset_real(std::uint64_t schedule_number) {
  // Repeated, these bytes make NaN, a huge positive number and a huge negative one.
  constexpr std::array<std::uint8_t, 3> fills = {garbage_byte, 0x7b, 0xfb};
  real_bytes.fill(fills[schedule_number % fills.size()]);
}

const std::byte* unset_real() { return reinterpret_cast<const std::byte*>(real_bytes.data()); }

void note_garbage_stored(const Region& region, std::size_t offset, Taint taint, Site store) {
  remember({&region, offset, taint, store, current_launch, running_block->index(),
            running_block->thread()});
}

void note_copy(const Region& from, std::size_t from_offset, const Region& to, std::size_t to_offset,
               std::size_t bytes) {
  if (!holds_garbage(from) || in_allocation->offset - from_offset >= bytes) return;
  GarbageStore copied = *in_allocation;
  copied.region = &to;
  copied.offset += to_offset - from_offset;
  remember(copied);
}

bool holds_garbage(const Region& allocation) {
  return in_allocation && in_allocation->region == &allocation && !in_allocation->overwritten();
}

void forget_garbage_in(const Region& allocation) {
  if (in_allocation && in_allocation->region == &allocation) in_allocation.reset();
}

void forget_garbage_stored() { in_tensor = in_allocation = std::nullopt; }

void report_garbage_left() {
  const std::optional<GarbageStore>& left = in_tensor;
  if (!left || left->overwritten()) return;

  const auto source = static_cast<Garbage>(left->taint & 3);
  const bool shuffled = source == Garbage::inactive_lane;
  const char* origin = shuffled                          ? "shuffled from an inactive lane"
                       : source == Garbage::unset_shared ? "read from unset shared memory"
                                                         : "read from unset global memory";
  report(shuffled ? Kind::race : Kind::unset,
         Text("a value %s reached %s, stored by %s", origin, left->region->name,
              left->launch.describe_thread(left->block, left->thread).c_str()),
         left->launch.address_of(static_cast<Site>(left->taint) >> 2),
         left->launch.address_of(left->store));
}

}  // namespace shapefuzz::cudasim
