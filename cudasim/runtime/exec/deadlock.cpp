// Reports a deadlock, and says which threads of the block wait for what.

#include <cstring>

#include "cudasim/runtime/exec/block.hpp"

namespace shapefuzz::cudasim {

Block::Waiting Block::waiting_of(int thread) {
  const Warp& warp = warps_[thread / warp_size];
  const std::uint32_t lane = bit(thread % warp_size);
  if ((warp.meeting & lane) != 0) {
    const LaneRequest& request = requests_[thread];
    return {Text("for the other lanes in the mask 0x%08x of a warp operation", request.mask),
            request.site};
  }
  for (int number = 0; number < barrier_count; ++number) {
    const Barrier& barrier = barriers_[number];
    if ((barrier.waiting[thread / warp_size] & lane) == 0) continue;
    return {Text("at barrier %d, which has %u of its %u threads", number,
                 barrier.arrived + barrier.absent,
                 barrier.first.threads == 0 ? live_threads_ : barrier.first.threads),
            barrier.first.site};
  }
  const Wait& wait = waits_[thread];
  switch (wait.what) {
    case Wait::For::mbarrier: return {async_.mbarriers.describe(wait.mbarrier), wait.site};
    case Wait::For::cluster: return {Text("at the cluster's barrier"), wait.site};
    case Wait::For::grid: return {Text("at the grid's barrier"), wait.site};
    case Wait::For::warpgroup: return {Text("in a wgmma for the rest of the warpgroup"), wait.site};
    case Wait::For::registers:
      return {Text("in setmaxnreg for registers that no warp gives up"), wait.site};
  }
}

void Block::report_endless_spin() {
  running_block = this;
  thread_ = latest_poll_.thread;
  report(Kind::hang, Text("it waits in a loop for a word that no other thread is left to change"),
         current_launch.address_of(latest_poll_.site));
}

void Block::report_deadlock() {
  constexpr int max_groups_named = 4;
  const auto is_live = [&](int thread) {
    return thread < warp_count_ * warp_size &&
           (warps_[thread / warp_size].live & bit(thread % warp_size)) != 0;
  };
  Text message("deadlock:");
  const void* site = nullptr;
  const void* other_site = nullptr;
  running_block = this;
  for (int first = 0, groups = 0; first < max_block_threads && groups < max_groups_named; ++first) {
    if (!is_live(first)) continue;
    const Waiting waiting = waiting_of(first);
    int last = first;
    while (is_live(last + 1) &&
           std::strcmp(waiting_of(last + 1).what.c_str(), waiting.what.c_str()) == 0)
      ++last;
    const Text who =
        first == last ? Text("thread %d waits", first) : Text("threads %d to %d wait", first, last);
    message = Text("%s%s %s %s", message.c_str(), groups++ == 0 ? "" : ";", who.c_str(),
                   waiting.what.c_str());
    const void* address = current_launch.address_of(waiting.site);
    if (site == nullptr) {
      site = address;
      thread_ = first;
    } else if (other_site == nullptr && address != site) {
      other_site = address;
    }
    first = last;
  }
  report(Kind::divergence, message, site, other_site);
}

}  // namespace shapefuzz::cudasim
