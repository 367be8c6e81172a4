#include "cudasim/runtime/checks/garbage.hpp"

#include <array>
#include <optional>

#include "cudasim/runtime/exec/block.hpp"

namespace shapefuzz::cudasim {
namespace {

struct GarbageStore {
  const Region* tensor;
  std::size_t offset;
  Taint taint;
  Site store;
  Launch launch;
  std::uint64_t block;
  int thread;

  bool overwritten() const { return tensor->set.any(offset, 1); }
};

std::optional<GarbageStore> first_store;

alignas(8) std::array<std::uint8_t, 8> real_bytes = {0xff, 0xff, 0xff, 0xff,
                                                     0xff, 0xff, 0xff, 0xff};

}  // namespace

void choose_unset_real(std::uint64_t schedule_number) {
  // Repeated, these bytes make NaN, a huge positive number and a huge negative one.
  constexpr std::array<std::uint8_t, 3> fills = {garbage_byte, 0x7b, 0xfb};
  real_bytes.fill(fills[schedule_number % fills.size()]);
}

const std::byte* unset_real() { return reinterpret_cast<const std::byte*>(real_bytes.data()); }

void note_garbage_stored(const Region& tensor, std::size_t offset, Taint taint, Site store) {
  if (first_store && !first_store->overwritten()) return;
  first_store = {&tensor,
                 offset,
                 taint,
                 store,
                 current_launch,
                 running_block->index(),
                 running_block->thread()};
}

void forget_garbage_stored() { first_store.reset(); }

void report_garbage_left() {
  const std::optional<GarbageStore>& left = first_store;
  if (!left || left->overwritten()) return;

  const auto source = static_cast<Garbage>(left->taint & 3);
  const bool shuffled = source == Garbage::inactive_lane;
  const char* origin = shuffled                          ? "shuffled from an inactive lane"
                       : source == Garbage::unset_shared ? "read from unset shared memory"
                                                         : "read from unset global memory";
  report(shuffled ? Kind::race : Kind::unset,
         Text("a value %s reached %s, stored by %s", origin, left->tensor->name,
              left->launch.describe_thread(left->block, left->thread).c_str()),
         left->launch.address_of(static_cast<Site>(left->taint) >> 2),
         left->launch.address_of(left->store));
}

}  // namespace shapefuzz::cudasim
