#include "cudasim/runtime/exec/cluster.hpp"

#include <algorithm>
#include <utility>

namespace shapefuzz::cudasim {
namespace {

// A cluster yields to others once its polling threads have been woken this many times.
constexpr int polling_rounds_per_run = 4;
// A test of an mbarrier does not say whether its thread will try again. So a deadlock is reported
// once the waiting threads have been woken this many times, and no thread has done anything else.
constexpr int max_idle_rounds = 500;

// A remote slot stands for a block and one of its variables: the dynamic one, and then the kernel's
// static ones in order.
constexpr std::uint64_t remote_slots_per_block =
    (shared_slot_count - first_remote_slot) / max_cluster_blocks;

std::uint64_t slot_of_variable(std::uint64_t number) {
  const KernelEntry& kernel = *current_launch.kernel;
  if (number > kernel.shared_count) return empty_slot;
  return number == 0 ? dynamic_slot : kernel.shared[number - 1].slot();
}

std::uintptr_t moved_to_slot(std::uintptr_t address, std::uint64_t slot) {
  return slot << shared_slot_bits | (address & low_bits(shared_slot_bits));
}

}  // namespace

void Cluster::begin(std::uint64_t index) {
  const Extent& shape = current_launch.cluster;
  size_ = volume(shape);
  position_ = coordinates(index, size_ == 1 ? current_launch.grid : current_launch.clusters());
  for (int rank = 0; rank < size_; ++rank) {
    if (blocks_[rank] == nullptr) blocks_[rank] = &storage_.emplace_back();
    Extent position = coordinates(rank, shape);
    for (int axis = 0; axis < 3; ++axis) position[axis] += position_[axis] * shape[axis];
    blocks_[rank]->begin(*this, rank, position);
  }
  if (!flags_.empty()) flags_.clear();
  idle_rounds_ = 0;
  owes_turn_ = false;
  if (!std::exchange(has_arrivals_, false) && size_ == 1) return;
  live_arrivals_ = 0;
  arrivals_ = {};
  release_.clear();
  released_ = {};
}

bool Cluster::run_ready_blocks() {
  std::uint32_t ready = 0;
  for (int rank = 0; rank < size_; ++rank) ready |= blocks_[rank]->is_ready() ? bit(rank) : 0;
  if (ready == 0) return false;
  const Rotation order = size_ == 1 ? Rotation() : schedule.draw();
  while (ready != 0) {
    const int rank = order.first_of(ready);
    ready &= ~bit(rank);
    blocks_[rank]->run();
  }
  return true;
}

bool Cluster::run() {
  for (int polling_rounds = 0;;) {
    while (run_ready_blocks()) {
    }
    if (std::ranges::none_of(blocks(), &Block::live_threads)) return true;
    Stall stall;
    for (const Block* block : blocks()) block->add_to(stall);
    const bool is_idle =
        std::exchange(steps_at_last_stall_, cudasim_running.steps) == cudasim_running.steps &&
        !stall.polls_for_more;
    idle_rounds_ = is_idle ? idle_rounds_ + 1 : 0;
    if (idle_rounds_ > max_idle_rounds) report_deadlock();
    if (stall.polls && std::exchange(owes_turn_, false)) return false;
    if (stall.polls && (!is_idle || stall.waits_for_grid) &&
        ++polling_rounds > polling_rounds_per_run) {
      for (const Block* block : blocks())
        current_launch.awaited_slot(block->polled_word()) = block->polled_word();
      return false;
    }
    for (Block* block : blocks()) block->wake_stalled();
    if (std::ranges::none_of(blocks(), &Block::is_ready)) report_deadlock();
  }
}

// A block that only waits for the others at the cluster's barrier is not where the cause is.
void Cluster::report_deadlock() {
  const auto stuck_elsewhere = [&](const Block* block) {
    std::uint32_t threads = block->live_threads();
    for (const std::uint32_t lanes : arrivals_[block->rank()].waiting)
      threads -= std::popcount(lanes);
    return std::pair(threads != 0, block->live_threads() != 0);
  };
  std::ranges::max(blocks(), {}, stuck_elsewhere)->report_deadlock();
}

void Cluster::report_any_spin() {
  const auto spins = [](const Block* block) {
    Stall stall;
    block->add_to(stall);
    return stall.polls_for_more;
  };
  if (const auto found = std::ranges::find_if(blocks(), spins); found != blocks().end())
    (*found)->report_endless_spin();
}

bool Cluster::has_block(std::uint32_t index) const {
  return std::ranges::any_of(blocks(),
                             [&](Block* block) { return block->ordering().block() == index; });
}

std::uintptr_t Cluster::address_in_block(std::uintptr_t address, std::uint32_t rank) {
  if (!SharedMemory::spans(address))
    report(Kind::memory, Text("mapped an address that is not of shared memory to another block"));
  const std::uintptr_t own = locate(address).address;
  for (std::uint64_t number = 0; number < remote_slots_per_block; ++number) {
    if (slot_of_variable(number) != own >> shared_slot_bits) continue;
    // Code may map an address to a block that is not there, as long as it does not use it.
    const std::uint64_t block = std::min<std::uint32_t>(rank, max_cluster_blocks - 1);
    return moved_to_slot(own, first_remote_slot + block * remote_slots_per_block + number);
  }
  if (current_launch.kernel->shared_count >= remote_slots_per_block)
    report_missing("clusters whose blocks have more than 31 shared variables");
  return own;
}

SharedPlace Cluster::locate(std::uintptr_t address) {
  if (!SharedMemory::spans(address) || !SharedMemory::is_remote(address))
    return {running_block, address};
  const std::uint64_t remote = (address >> shared_slot_bits) - first_remote_slot;
  const std::uint64_t rank = remote / remote_slots_per_block;
  const std::uint64_t slot = slot_of_variable(remote % remote_slots_per_block);
  if (slot == empty_slot) return {running_block, moved_to_slot(address, empty_slot)};
  if (rank >= size_)
    report(
        Kind::memory,
        Text("used the shared memory of a block whose rank is outside its cluster of %d", size_));
  return {blocks_[rank], moved_to_slot(address, slot)};
}

SharedPlace Cluster::reach(std::uintptr_t address) {
  const SharedPlace place = locate(address);
  if (place.block->has_run() && place.block->live_threads() != 0) return place;
  const Extent& at = place.block->position();
  report(
      Kind::race,
      Text(
          "used the shared memory of block (%u, %u, %u), which %s. It needs the cluster's barrier %s",
          at[0], at[1], at[2], place.block->has_run() ? "has ended" : "has not started",
          place.block->has_run() ? "or another wait before that block ends" : "first"));
}

bool Cluster::has_arrived() const {
  const int thread = running_block->thread();
  return (arrivals_[running_block->rank()].arrived[thread / warp_size] & bit(thread % warp_size)) !=
         0;
}

void Cluster::arrive(bool releases) {
  if (has_arrived())
    report(Kind::divergence,
           Text("arrived at the cluster's barrier again, without waiting for it"));
  const int thread = running_block->thread();
  const Ordering& ordering = running_block->ordering();
  has_arrivals_ = true;
  arrivals_[running_block->rank()].arrived[thread / warp_size] |= bit(thread % warp_size);
  ++live_arrivals_;
  ordering.publish(thread, releases ? Ordering::tick() : ordering.relaxed_limit(Scope::cluster),
                   release_);
  try_release();
}

void Cluster::wait(Site site) {
  while (has_arrived())
    running_block->suspend(arrivals_[running_block->rank()].waiting, {Wait::For::cluster, site});
  running_block->ordering().learn(running_block->thread(), released_);
}

// The barrier does not wait for a thread that has ended, and comes after all that it did.
void Cluster::note_exit() {
  if (has_arrived()) --live_arrivals_;
  running_block->ordering().publish(running_block->thread(), Ordering::tick(), release_);
  if (live_arrivals_ != 0) try_release();
}

void Cluster::try_release() {
  std::uint32_t live = 0;
  for (const Block* block : blocks()) live += block->live_threads();
  if (live_arrivals_ < live) return;
  ++cudasim_running.steps;
  live_arrivals_ = 0;
  released_ = released_.joined(release_.take());
  for (Block* block : blocks()) {
    arrivals_[block->rank()].arrived = {};
    block->resume(arrivals_[block->rank()].waiting);
  }
}

}  // namespace shapefuzz::cudasim
