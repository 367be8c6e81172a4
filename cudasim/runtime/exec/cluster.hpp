// Runs the blocks of one cluster together, and gives them their barrier and each other's shared
// memory. In a launch without clusters, every block is a cluster of its own.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <span>

#include "cudasim/runtime/exec/block.hpp"

namespace shapefuzz::cudasim {

// A byte of shared memory, by the address that its own block has for it.
struct SharedPlace {
  Block* block;
  std::uintptr_t address;
};

class Cluster {
 public:
  void begin(std::uint64_t index);
  // Runs the cluster, and returns whether it finished. One that keeps polling memory stops early,
  // since it may be waiting for another, and must be run again later.
  bool run();

  // Makes it stop early at its next barrier too, since it has used a word that another waits on.
  void owe_turn() { owes_turn_ = true; }
  bool owes_turn() const { return owes_turn_; }
  // Reports a hang if one of its threads spins on a word, and otherwise returns.
  void report_any_spin();

  const Extent& position() const { return position_; }
  int size() const { return size_; }
  bool has_block(std::uint32_t index) const;
  Flags& flags() { return flags_; }

  // The running thread calls the remaining functions.

  // Implements mapa. Both this and `locate` take an address in the running block, or in any other.
  std::uintptr_t address_in_block(std::uintptr_t address, std::uint32_t rank);
  SharedPlace locate(std::uintptr_t address);
  // Also reports a fault if the block may not be running.
  SharedPlace reach(std::uintptr_t address);

  void arrive(bool releases);
  void wait(Site site);
  bool counts_exits() const { return size_ > 1 || has_arrivals_; }
  void note_exit();

 private:
  // The part of the barrier's state that is kept for each block.
  struct Arrivals {
    Threads arrived = {};
    Threads waiting = {};
  };

  std::span<Block* const> blocks() const { return std::span(blocks_).first(size_); }
  bool run_ready_blocks();
  [[noreturn]] void report_deadlock();
  bool has_arrived() const;
  void try_release();

  int size_ = 0;
  Extent position_ = {};
  // A deque never moves its elements.
  std::deque<Block, Uncounted<Block>> storage_;
  std::array<Block*, max_cluster_blocks> blocks_ = {};
  Flags flags_;
  std::int64_t steps_at_last_stall_ = 0;
  int idle_rounds_ = 0;
  bool owes_turn_ = false;

  bool has_arrivals_ = false;
  std::uint32_t live_arrivals_ = 0;
  std::array<Arrivals, max_cluster_blocks> arrivals_;
  Release release_;
  View released_;
};

}  // namespace shapefuzz::cudasim
