// Implements the parts of Block that make threads wait: barriers and warp operations.

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "cudasim/runtime/exec/block.hpp"

namespace shapefuzz::cudasim {

[[gnu::always_inline]] Block::Barrier& Block::open_barrier(const BarrierRequest& request,
                                                           int thread) {
  const int number = request.number % barrier_count;
  Barrier& barrier = barriers_[number];
  if ((open_barriers_ & bit(number)) == 0) {
    barrier.first = request;
    barrier.first_thread = thread;
    open_barriers_ |= bit(number);
  }
  return barrier;
}

[[gnu::noinline]] std::uint32_t Block::arrive_at_barrier(const BarrierRequest& request) {
  if (cluster_->owes_turn()) yield();
  if (request.threads != 0) return arrive_with_warp(request);
  Barrier& barrier = open_barrier(request, thread_);
  if (request.identity != barrier.first.identity && request.identity != 0 &&
      barrier.first.identity != 0 &&
      ((request.identity | barrier.first.identity) & barrier_may_differ) == 0) {
    report_other_barrier(barrier);
  }
  ++barrier.arrived;
  barrier.votes += request.predicate ? 1 : 0;
  barrier.waiting[warp_index()] |= lane_bit();
  try_release(request.number % barrier_count);
  wait();
  return barrier.result;
}

[[gnu::always_inline]] void Block::sync_threads(std::uint32_t identity,
                                                const void* return_address) {
  Barrier& barrier = barriers_[0];
  if (barrier.arrived == 0 || barrier.arrived + 1 >= live_threads_ ||
      barrier.first.identity != identity || barrier.first.threads != 0) [[unlikely]] {
    arrive_at_barrier({.identity = identity, .site = current_launch.site_of(return_address)});
    return;
  }
  ++barrier.arrived;
  barrier.waiting[warp_index()] |= lane_bit();
  wait();
}

// A barrier with a count of threads is reached by whole warps, each of which counts as 32.
[[gnu::noinline]] std::uint32_t Block::arrive_with_warp(const BarrierRequest& request) {
  const std::uint32_t number = request.number % barrier_count;
  warp_operation({.operation = WarpOperation::arrive_at_barrier,
                  .mask = ~0U,
                  .value = {request.predicate ? 1U : 0U},
                  .selector = request.waits ? number : number + barrier_count,
                  .bounds = request.threads,
                  .site = request.site});
  return barriers_[number].result;
}

void Block::count_warp(int warp, std::uint32_t lanes) {
  const int thread = warp * warp_size + std::countr_zero(lanes);
  const LaneRequest& first = requests_[thread];
  const bool waits = first.selector < barrier_count;
  Barrier& barrier =
      open_barrier({.number = first.selector, .threads = first.bounds, .site = first.site}, thread);
  for_each_bit(lanes, [&](int lane) { barrier.votes += requests_of(warp)[lane].value.bits; });
  const int waiting = waits ? std::popcount(lanes) : 0;
  barrier.arrived += waiting;
  barrier.absent += warp_size - waiting;
  if (waits) {
    barrier.waiting[warp] |= lanes;
  } else {
    order_warp(warp);
    ordering_.publish(thread, Ordering::now(), barrier.release);
    make_ready(warp, lanes);
  }
  try_release(first.selector % barrier_count);
}

void Block::note_bypass(std::uint64_t identities, Site site) {
  bypass_ = {bypass_.identities | identities, thread_, site};
}

// A barrier that lacks only threads that have ended is released.
void Block::try_release(int number) {
  const Barrier& barrier = barriers_[number];
  const std::uint32_t needed = barrier.first.threads;
  if (barrier.arrived >= live_threads_) {
    if (needed <= warp_count_ * warp_size + barrier.absent) release(number);
  } else if (needed != 0 && barrier.arrived + barrier.absent >= needed) {
    release(number);
  }
}

[[gnu::noinline]] void Block::order_some_warps(Barrier& barrier) {
  for (int warp = 0; warp < warp_count_; ++warp) {
    const std::uint32_t lanes = barrier.waiting[warp];
    if (lanes == 0) continue;
    ordering_.sync_lanes(warp, lanes, lanes == warps_[warp].live);
    ordering_.publish(warp * warp_size + std::countr_zero(lanes), Ordering::now(), barrier.release);
  }
  const View view = barrier.release.take();
  for (int warp = 0; warp < warp_count_; ++warp) {
    for_each_bit(barrier.waiting[warp],
                 [&](int lane) { ordering_.learn(warp * warp_size + lane, view); });
  }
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
  // A barrier comes after the threads that have ended only if it would have waited for them.
  if (first.threads == 0 || barrier.arrived + barrier.absent < first.threads ||
      barrier.arrived == volume(current_launch.block)) {
    ordering_.pass_barrier();
    bypass_ = {};
    if (barrier.absent != 0) barrier.release.clear();
  } else {
    order_some_warps(barrier);
  }
  for (int warp = 0; warp < warp_count_; ++warp) {
    make_ready(warp, std::exchange(barrier.waiting[warp], 0));
  }
  barrier.result = std::exchange(barrier.votes, 0);
  barrier.arrived = barrier.absent = 0;
  open_barriers_ &= ~bit(number);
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

void Block::sync_warp(Site site) { warp_operation({.mask = ~0U, .site = site}); }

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

  state.meeting &= ~lanes;
  if (request.operation == WarpOperation::arrive_at_barrier) return count_warp(warp, lanes);
  exchange(requests, lanes);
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
  own.bounds = schedule.keeps_branches_apart() ? cudasim_running.steps - steps_when_resumed_ : 0;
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

}  // namespace shapefuzz::cudasim
