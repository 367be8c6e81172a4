// Runs the programs of a grid. Each runs to its end, unless it waits for another in a loop. It is
// then set aside, and resumed in turn with the others that wait.

#include <fmt/core.h>

#include <deque>
#include <numeric>
#include <utility>

#include "tritonsim/memory.hpp"

namespace shapefuzz::tritonsim {
namespace {

// CUDA's limits on a grid.
constexpr std::array<std::int64_t, 3> max_grid = {(std::int64_t{1} << 31) - 1, 65535, 65535};
// This many lanes take about as long as one step of the CUDA simulator, which a search counts in.
constexpr std::int64_t lanes_per_step = 16;
// Programs that take turns at a lock cost the square of their number.
constexpr std::int64_t max_programs_taking_turns = 16;

const Site* volatile current_site = nullptr;
// A frame is kept between launches, since a new one would cost more than a small launch does.
std::vector<Lane> spare_frame;

void check_grid(const Kernel& kernel, const LaunchSetup& setup) {
  for (int axis = 0; axis < 3; ++axis) {
    if (setup.grid[axis] <= max_grid[axis]) continue;
    throw Fault{DeviceFault::Kind::launch,
                fmt::format("the grid of {} has {} programs along axis {}, and the limit is {}",
                            kernel.name, setup.grid[axis], axis, max_grid[axis]),
                kernel.site};
  }
}

// Returns the number of the nth program to start. A schedule other than 0 starts anywhere, and
// moves in steps that reach every program once.
auto program_order(std::uint64_t schedule, std::int64_t count) {
  std::uint64_t step = schedule == 0 ? 1 : schedule % 2 == 1 ? count - 1 : schedule / 2 % count;
  while (std::gcd(step, count) != 1) ++step;
  const std::uint64_t first = schedule % 2 == 1 ? count - 1 : schedule / 4 % count;
  return [=](std::int64_t n) {
    return static_cast<std::int64_t>((first + static_cast<__uint128_t>(n) * step) % count);
  };
}

Program start_program(const Kernel& kernel, const LaunchSetup& setup, Memory& memory,
                      std::int64_t number) {
  const auto [x, y, z] = setup.grid;
  Program program{&kernel, &setup,
                  &memory, std::move(spare_frame),
                  number,  {number % x, number / x % y, number / x / y}};
  program.takes_turns = setup.call.schedule != 0 && setup.call.large == nullptr &&
                        x * y * z <= max_programs_taking_turns;
  if (program.frame.size() < kernel.frame_size) program.frame.resize(kernel.frame_size);
  std::size_t tensors = 0, numbers = 0;
  for (const Value& argument : kernel.arguments) {
    const DType dtype = argument.type.dtype;
    *program[argument] = argument.type.is_pointer ? Memory::pointer_to(tensors++)
                         : is_float(dtype)
                             ? lane_of(FloatRounding(dtype)(setup.numbers[numbers++].real))
                             : lane_of(IntegerWidth(dtype).wrap(setup.numbers[numbers++].integer));
  }
  return program;
}

}  // namespace

void Program::run_until(std::size_t end) {
  while (next_step != end && !is_waiting) {
    const Step& step = kernel->steps[next_step++];
    current_site = &step.site;
    if (!overflows.empty()) {
      const Site* overflow = nullptr;
      for (const int read : step.reads) overflow = overflow == nullptr ? overflows[read] : overflow;
      for (const int written : step.writes) overflows[written] = overflow;
    }
    step.run(*this);
    work += step.lanes;
  }
}

void Program::note_overflow(const Value& result) {
  overflows.resize(kernel->value_count);
  if (overflows[result.id] == nullptr) overflows[result.id] = &site();
}

void Program::fault(DeviceFault::Kind kind, const std::string& message) const {
  throw Fault{kind, fmt::format("{}, in program ({}, {}, {})", message, id[0], id[1], id[2]),
              site()};
}

const Site* running_site() { return current_site; }

void launch(const Kernel& kernel, const LaunchSetup& setup) {
  // Triton's launcher skips an empty grid.
  if (std::ranges::min(setup.grid) <= 0) return;
  check_grid(kernel, setup);
  const std::int64_t count = setup.grid[0] * setup.grid[1] * setup.grid[2];
  LaunchProgress progress{.threads = count, .may_be_given_up = true};
  setup.call.monitor->launching(progress);

  struct ClearsSite {
    ~ClearsSite() { current_site = nullptr; }
  } const clears_site;
  Memory memory(kernel, setup);
  std::deque<Program> waiting;
  const auto run = [&](Program program) {
    program.is_waiting = false;
    program.run_until(kernel.steps.size());
    if (program.is_waiting && setup.call.large != nullptr)
      setup.call.monitor->give_up("the programs of a large launch wait for each other");
    if (program.is_waiting) return waiting.push_back(std::move(program));
    spare_frame = std::move(program.frame);
    progress.steps += program.work / lanes_per_step + 1;
    setup.call.monitor->launching(progress);
  };
  LargeRun* large = setup.call.large;
  if (large == nullptr) {
    const auto nth = program_order(setup.call.schedule, count);
    for (std::int64_t n = 0; n < count; ++n) run(start_program(kernel, setup, memory, nth(n)));
  } else {
    large->begin_launch(count);
    for (std::uint64_t chosen = large->next_block(0); chosen != LargeRun::no_block;
         chosen = large->next_block(progress.steps))
      run(start_program(kernel, setup, memory, static_cast<std::int64_t>(chosen)));
  }
  for (; !waiting.empty(); waiting.pop_front()) run(std::move(waiting.front()));
  if (large != nullptr) large->end_launch();
}

}  // namespace shapefuzz::tritonsim
