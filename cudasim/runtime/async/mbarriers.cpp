#include "cudasim/runtime/async/mbarriers.hpp"

#include <algorithm>
#include <cinttypes>
#include <cstring>
#include <utility>

#include "cudasim/runtime/exec/cluster.hpp"

namespace shapefuzz::cudasim {
namespace {

// The upper half of an initialized mbarrier's bytes. The lower half is its number.
constexpr std::uint64_t mbarrier_mark = 0x6d62'6172;
constexpr std::int64_t max_count = (1 << mbarrier_count_bits) - 1;

void store_word(const Accessor& by, std::uintptr_t address, std::uint64_t word) {
  write_by(by.aligned_to(sizeof word), address, sizeof word,
           {reinterpret_cast<const std::byte*>(&word)});
}

// A thread that finds the phase incomplete is suspended for a while, and then told so. It learns
// nothing unless it tries again, so code that tests only once is caught.
bool test_phase(Mbarrier& barrier, bool is_complete, Site site) {
  if (!is_complete) {
    running_block->suspend(barrier.waiters, {Wait::For::mbarrier, site, barrier.number});
    return false;
  }
  Ordering& ordering = running_block->ordering();
  const int thread = running_block->thread();
  std::uint32_t& early_lanes = barrier.too_early[thread / warp_size];
  const bool is_early = (early_lanes & bit(thread % warp_size)) != 0;
  early_lanes &= ~bit(thread % warp_size);
  if (is_early && !ordering.knows_all_of(barrier.completed, thread)) return false;
  running_block->end_wait();
  ordering.learn(thread, barrier.completed);
  return true;
}

}  // namespace

Agent Mbarrier::agent() const {
  return agent_of(owner->ordering().block(), first_mbarrier_agent + number);
}

std::uint32_t Mbarrier::begin_copy() const {
  return add_operation(
      {.kind = AsyncOperation::Kind::signalling, .issued = Ordering::now(), .agent = agent()});
}

void Mbarrier::end_copy(std::int64_t bytes) {
  arrivals.add({agent(), Ordering::tick()});
  tracks_copies = true;
  add_pending_bytes(-bytes);
}

void Mbarrier::arrive(std::int64_t count) {
  if (count > pending) {
    report(
        Kind::divergence,
        Text("an mbarrier got %" PRId64 " more arrivals than its phase expects", count - pending));
  }
  pending -= count;
  complete_if_due();
}

void Mbarrier::add_pending_bytes(std::int64_t bytes) {
  pending_bytes += bytes;
  if (std::abs(pending_bytes) > max_count) {
    report(Kind::undefined, Text("an mbarrier counts %" PRId64 " bytes, and the limit is %" PRId64,
                                 std::abs(pending_bytes), max_count));
  }
  complete_if_due();
}

void Mbarrier::complete_if_due() {
  ++cudasim_running.steps;
  if (pending != 0 || pending_bytes != 0) return;
  ++phase;
  pending = expected;
  too_early.fill(std::exchange(tracks_copies, false) && schedule.has_slow_copies() ? ~0U : 0);
  completed = completed.joined(arrivals.take());
  owner->resume(waiters);
}

Mbarrier& mbarrier_at(const Accessor& by, std::uintptr_t address) {
  std::uint64_t word = 0;
  const Accessor reader = {
      .thread = by.thread,
      .site = by.site,
      .flags = (by.flags & access_flags::may_race) | access_flags::unremembered};
  std::memcpy(&word, read_by(reader.aligned_to(sizeof word), address, sizeof word).bytes,
              sizeof word);
  // Looking at an mbarrier is no progress, so this takes back the read's step.
  --cudasim_running.steps;
  const SharedPlace place = running_block->cluster().locate(address);
  Mbarrier* found = word >> 32 == mbarrier_mark
                        ? place.block->async().mbarriers.find(word & low_bits(32), place.address)
                        : nullptr;
  if (found == nullptr) {
    report(
        Kind::race,
        Text(
            "used an mbarrier that has not been initialized, or was overwritten. It needs mbarrier.init and then a barrier"));
  }
  return *found;
}

std::uint32_t Mbarriers::initialize(std::uintptr_t address, std::int64_t count) {
  if (count < 1 || count > max_count)
    report(Kind::undefined, Text("an mbarrier cannot expect %" PRId64 " arrivals", count));
  if (!SharedMemory::spans(address))
    report(Kind::memory, Text("an mbarrier must be in shared memory"));
  const std::uint32_t number = std::ranges::find(all_, address, &Mbarrier::address) - all_.begin();
  if (number == all_.size()) all_.emplace_back();
  all_[number] = {.owner = running_block,
                  .number = number,
                  .address = address,
                  .expected = count,
                  .pending = count};
  return number;
}

Mbarrier* Mbarriers::find(std::uint32_t number, std::uintptr_t address) {
  return number < all_.size() && all_[number].address == address ? &all_[number] : nullptr;
}

Text Mbarriers::describe(std::uint32_t number) const {
  const Mbarrier& barrier = all_[number];
  const Region& region = *barrier.owner->shared().near(barrier.address);
  const Text bytes(" and has %" PRId64 " bytes too %s", std::abs(barrier.pending_bytes),
                   barrier.pending_bytes > 0 ? "few" : "many");
  return Text("for phase %u of the mbarrier at byte %zu of %s, which lacks %" PRId64 " of %" PRId64
              " arrivals%s",
              barrier.phase, barrier.address - region.address, region.title().c_str(),
              barrier.pending, barrier.expected, barrier.pending_bytes == 0 ? "" : bytes.c_str());
}

// `value` is a count, a token or a parity, as the operation needs. The scope that PTX names is not
// checked: CUTLASS arrives at other blocks' mbarriers with the default, which is its own block.
extern "C" std::uint64_t cudasim_async_mbarrier(std::uint32_t flags, MbarrierOperation operation,
                                                std::uintptr_t address, std::uint64_t value) {
  using enum MbarrierOperation;
  const Accessor by = accessor_at(__builtin_return_address(0), flags & access_flags::may_race);
  const auto count = static_cast<std::int64_t>(value & low_bits(32));
  AsyncState& state = running_block->async();
  if (operation == initialize) {
    const SharedPlace place = running_block->cluster().locate(address);
    store_word(by, address, mbarrier_mark << 32 | state.mbarriers.initialize(place.address, count));
    return 0;
  }
  Mbarrier& barrier = mbarrier_at(by, address);
  const Ordering& ordering = running_block->ordering();
  const std::uint64_t token = std::uint64_t{barrier.phase} << mbarrier_count_bits | barrier.pending;
  switch (operation) {
    case initialize: break;
    case invalidate: store_word(by, address, 0); break;
    case arrive_and_drop: barrier.expected -= count; [[fallthrough]];
    case arrive:
      ordering.publish(by.thread,
                       (flags & access_flags::is_release) != 0
                           ? Ordering::tick()
                           : ordering.relaxed_limit(Scope::block),
                       barrier.arrivals);
      barrier.arrive(count);
      break;
    case expect_bytes: barrier.add_pending_bytes(count); break;
    case complete_bytes:
      ordering.publish(by.thread, ordering.relaxed_limit(Scope::block), barrier.arrivals);
      barrier.add_pending_bytes(-count);
      break;
    case track_copies:
      // The copies come after all that their thread did before them.
      barrier.arrivals.add(state.copies.all_done());
      ordering.publish(by.thread, Ordering::now(), barrier.arrivals);
      barrier.tracks_copies = true;
      if (count != 0) barrier.arrive(count);
      break;
    case test_token:
      return test_phase(barrier, barrier.phase != value >> mbarrier_count_bits, by.site);
    case test_parity: return test_phase(barrier, barrier.phase % 2 != value % 2, by.site);
  }
  return token;
}

}  // namespace shapefuzz::cudasim
