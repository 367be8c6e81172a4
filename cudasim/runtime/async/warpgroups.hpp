// Follows the wgmma instructions of a block's warpgroups: their fences, groups and waits.
//
// A wgmma is carried out once all 128 threads have reached it. Each gets a ticket, which counts the
// warpgroup's wgmmas from 1. Lowered code keeps that beside the registers of the result, and asks
// before it uses one whether the wgmma has been waited for: see lower/product_registers.cpp.
#pragma once

#include <array>
#include <cstdint>

#include "cudasim/matrix.hpp"
#include "cudasim/runtime/checks/memory_hooks.hpp"
#include "cudasim/runtime/checks/view.hpp"
#include "cudasim/runtime/exec/waits.hpp"

namespace shapefuzz::cudasim {

using Ticket = std::uint32_t;

// Every function is for the running thread.
class Warpgroups {
 public:
  void begin_block();
  void fence(Site site);
  Ticket multiply(const Accessor& by, WarpgroupOperands& operands);
  void commit(Site site);
  // Waits for all groups but the newest `pending`.
  void wait(std::uint32_t pending, Site site);

  // Reports a race if a result of that wgmma may not be ready.
  void check_use(Ticket ticket);
  // Returns a number for a value that is loaded now, which grows with each fence.
  std::uint32_t load_stamp() { return own_progress().fences + 1; }
  // Reports a race if a register that a wgmma takes has been touched since the last fence. It holds
  // the result of the wgmma `held`, or a value that was computed from results and loads of which
  // these are the latest. Any may be zero.
  void check_fenced(Ticket held, Ticket computed_from, std::uint32_t stamp);

 private:
  struct Group {
    Ticket last;
    View done;
  };
  struct Progress {
    std::uint32_t fences = 0;
    Ticket completed = 0;
    Ticket completed_at_fence = 0;
    Ticket last_used = 0;
    Vector<Group> groups;
  };
  struct Warpgroup {
    Vector<Site> sites;  // Of its wgmmas so far.
    // What a thread learns by waiting for them all.
    View done;
    int arrived = 0;
    Threads waiters = {};
    std::array<WarpgroupOperands*, warpgroup_size> operands = {};
  };

  Progress& own_progress();
  Warpgroup& own_warpgroup();
  void carry_out(Warpgroup& warpgroup, const Accessor& by);

  Vector<Progress> threads_;
  Vector<Warpgroup> warpgroups_;
};

}  // namespace shapefuzz::cudasim
