// Defines a kernel as the simulator runs it: a flat list of steps, with jumps for loops and
// branches. Each value has a fixed place in the running program's frame of lanes.
#pragma once

#include <limits>

#include "tritonsim/simulator.hpp"

namespace shapefuzz::tritonsim {

class Memory;
struct Kernel;

struct Value {
  // Numbers the kernel's values. Two values that are the same lanes in another shape share it.
  int id = -1;
  std::int64_t first_lane = 0;
  std::int64_t lanes = 0;
  Type type;

  explicit operator bool() const { return id >= 0; }
};

// One running program of a grid.
struct Program {
  const Kernel* kernel = nullptr;
  const LaunchSetup* setup = nullptr;
  Memory* memory = nullptr;
  std::vector<Lane> frame;

  // Its place in the grid, as one number and along each axis.
  std::int64_t number = 0;
  std::array<std::int64_t, 3> id{};
  std::size_t next_step = 0;
  // Set by a loop that is waiting for another program, to let the others run.
  bool is_waiting = false;
  // Whether it also lets the others run as it leaves such a loop.
  bool takes_turns = false;
  // The function of a reduction runs on many lanes at once, and this says how many are in use.
  std::int64_t width = std::numeric_limits<std::int64_t>::max();
  // The lanes that have been computed, as a measure of work.
  std::int64_t work = 0;

  // For each value, the line of an int32 overflow that went into it. It is empty until there is
  // one.
  std::vector<const Site*> overflows;

  // Memory counts time in accesses. This program has passed a barrier since its own accesses up to
  // `barrier_time`. It has acquired what others released up to `acquired_time`, and has waited for
  // all that they did up to `polled_time`.
  std::uint32_t barrier_time = 0;
  std::uint32_t acquired_time = 0;
  std::uint32_t polled_time = 0;

  Lane* operator[](const Value& value) { return frame.data() + value.first_lane; }
  std::int64_t count(const Value& value) const { return std::min(value.lanes, width); }
  const Site& site() const;

  // Runs steps until `end` is next, or until the program waits.
  void run_until(std::size_t end);
  void note_overflow(const Value& result);
  [[noreturn]] void fault(DeviceFault::Kind kind, const std::string& message) const;
};

struct Step {
  std::function<void(Program&)> run;
  Site site;
  // The ids of the values that it reads, and of those that it computes from them.
  std::vector<int> reads;
  std::vector<int> writes;
  std::int64_t lanes = 1;
};

struct Kernel {
  std::string name;
  Site site;
  std::vector<Definition> parameters;
  std::vector<Value> arguments;
  std::vector<Step> steps;
  std::int64_t frame_size = 0;
  int value_count = 0;

  // For each value, whether it may be the pointer of a store. Only such memory can have races.
  std::vector<bool> may_be_stored_to;
  // For each value, whether an address, a mask, a branch or an assertion may depend on it.
  std::vector<bool> may_steer;
  bool uses_addresses = false;
  // Races are followed in units of the kernel's narrowest access.
  int narrowest_access = sizeof(Lane);
};

inline const Site& Program::site() const { return kernel->steps[next_step - 1].site; }

}  // namespace shapefuzz::tritonsim
