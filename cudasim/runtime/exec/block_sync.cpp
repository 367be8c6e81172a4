// Implements the parts of Block that make threads wait: barriers and warp operations.

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "cudasim/runtime/exec/block.hpp"

namespace shapefuzz::cudasim {

[[gnu::always_inline]] std::uint32_t Block::arrive_at_barrier(const BarrierRequest& request) {
  const int number = request.number % barrier_count;
  Barrier& barrier = barriers_[number];
  if (barrier.arrived++ == 0) {
    barrier.first = request;
    barrier.first_thread = thread_;
    open_barriers_ |= bit(number);
  } else if (request.identity != barrier.first.identity && request.identity != 0 &&
             barrier.first.identity != 0 &&
             ((request.identity | barrier.first.identity) & barrier_may_differ) == 0) {
    report_other_barrier(barrier);
  }
  barrier.votes += request.predicate ? 1 : 0;
  if (request.waits) barrier.waiting[warp_index()] |= lane_bit();
  try_release(number);
  if (request.waits) wait();
  return barrier.result;
}

void Block::note_bypass(std::uint64_t identities, Site site) {
  bypass_ = {bypass_.identities | identities, thread_, site};
}

void Block::try_release(int number) {
  const Barrier& barrier = barriers_[number];
  if (barrier.arrived >= live_threads_ || barrier.arrived == barrier.first.threads) release(number);
}

[[gnu::noinline]] void Block::release(int number) {
  Barrier& barrier = barriers_[number];
  const BarrierRequest& first = barrier.first;
  // An identity of 0 wraps around here, and so fails the range test below.
  const std::uint32_t position = (first.identity & ~barrier_may_differ) - 1;
  if (position < 64 && (bypass_.identities >> position & 1) != 0) {
    thread_ = barrier.first_thread;
    report(Kind::divergence,
           Text("divergent barrier: %s went on without this one", describe(bypass_.thread).c_str()),
           current_launch.address_of(first.site), current_launch.address_of(bypass_.site));
  }
  for (int warp = 0; warp < warp_count_; ++warp) {
    make_ready(warp, std::exchange(barrier.waiting[warp], 0));
  }
  barrier.result = std::exchange(barrier.votes, 0);
  barrier.arrived = 0;
  open_barriers_ &= ~bit(number);
  bypass_ = {};
  ordering_.pass_barrier();
  draw_order();
}

[[gnu::always_inline]] Tainted Block::warp_operation(const LaneRequest& request) {
  if ((request.mask & lane_bit()) == 0) {
    report_outside_mask(request.mask);
  }
  LaneRequest& own = requests_[thread_];
  own = request;
  warps_[warp_index()].meeting |= lane_bit();
  try_exchange(warp_index(), thread_ % warp_size);
  wait();
  return own.result;
}

// Completes the warp operation that `lane` waits in, if every live lane of its mask has arrived.
void Block::try_exchange(int warp, int lane) {
  const std::uint32_t lanes = requests_of(warp)[lane].mask & warps_[warp].live;
  if ((lanes & ~warps_[warp].meeting) == 0) exchange_if_agreed(warp, lanes);
}

[[gnu::noinline]] void Block::exchange_if_agreed(int warp, std::uint32_t lanes) {
  Warp& state = warps_[warp];
  const auto requests = requests_of(warp);
  const LaneRequest& request = requests[std::countr_zero(lanes)];
  bool agreed = true;
  for_each_bit(lanes, [&](int other) {
    agreed &= requests[other].operation == request.operation &&
              (requests[other].mask & state.live) == lanes;
  });
  if (!agreed) return;

  exchange(requests, lanes);
  state.meeting &= ~lanes;
  make_ready(warp, lanes);
  ordering_.sync_lanes(warp, lanes, lanes == state.live);
}

// CUDA allows __activemask to return any subset of the lanes, but kernels expect the largest. So
// the lane waits until no other lane can still arrive.
std::uint32_t Block::active_lanes(std::uint32_t position) {
  LaneRequest& own = requests_[thread_];
  own.selector = position;
  // Lanes that have made different numbers of accesses since they last waited have taken different
  // branches. A GPU need not bring those together again, and some schedules do not.
  own.bounds = schedule.keeps_branches_apart() ? current_launch.steps - steps_when_resumed_ : 0;
  warps_[warp_index()].converging |= lane_bit();
  wait();
  return own.result.bits;
}

// Releases the lanes that wait at the earliest __activemask call. Lanes at later calls keep
// waiting, since the released ones may still catch up with them.
void Block::converge(int warp) {
  Warp& state = warps_[warp];
  const auto requests = requests_of(warp);
  const auto path_of = [&](int lane) {
    return std::uint64_t{requests[lane].selector} << 32 | requests[lane].bounds;
  };
  std::uint64_t earliest = std::numeric_limits<std::uint64_t>::max();
  for_each_bit(state.converging, [&](int lane) { earliest = std::min(earliest, path_of(lane)); });
  std::uint32_t lanes = 0;
  for_each_bit(state.converging, [&](int lane) {
    if (path_of(lane) == earliest) lanes |= bit(lane);
  });
  for_each_bit(lanes, [&](int lane) { requests[lane].result.bits = lanes; });
  state.converging &= ~lanes;
  make_ready(warp, lanes);
}

void Block::report_other_barrier(const Barrier& barrier) const {
  report(Kind::divergence,
         Text("divergent barrier: %s waits at another __syncthreads",
              describe(barrier.first_thread).c_str()),
         nullptr, current_launch.address_of(barrier.first.site));
}

void Block::report_outside_mask(std::uint32_t mask) {
  report(Kind::divergence,
         Text("the mask 0x%08x of a warp operation leaves out the lane that calls it", mask));
}

void Block::report_deadlock() {
  const Barrier* barrier =
      open_barriers_ == 0 ? nullptr : &barriers_[std::countr_zero(open_barriers_)];
  const void* barrier_site =
      barrier == nullptr ? nullptr : current_launch.address_of(barrier->first.site);
  for (int warp = 0; warp < warp_count_; ++warp) {
    if (warps_[warp].meeting == 0) continue;
    thread_ = warp * warp_size + std::countr_zero(warps_[warp].meeting);
    const LaneRequest& request = requests_[thread_];
    report(Kind::divergence,
           Text("deadlock: not every lane in the mask 0x%08x reaches this warp operation",
                request.mask),
           current_launch.address_of(request.site), barrier_site);
  }
  if (barrier != nullptr) thread_ = barrier->first_thread;
  report(Kind::divergence, Text("deadlock: the threads that this barrier needs wait at another"),
         barrier_site);
}

}  // namespace shapefuzz::cudasim
