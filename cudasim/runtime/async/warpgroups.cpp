#include "cudasim/runtime/async/warpgroups.hpp"

#include "cudasim/runtime/async/shared_matrix.hpp"
#include "cudasim/runtime/exec/block.hpp"
#include "cudasim/runtime/math/warpgroup_product.hpp"

namespace shapefuzz::cudasim {

void Warpgroups::begin_block() {
  threads_.clear();
  warpgroups_.clear();
}

// Both vectors get their whole size at once, since suspended threads hold references into them.
Warpgroups::Progress& Warpgroups::own_progress() {
  if (threads_.empty()) threads_.resize(volume(current_launch.block));
  return threads_[running_block->thread()];
}

Warpgroups::Warpgroup& Warpgroups::own_warpgroup() {
  if (warpgroups_.empty())
    warpgroups_.resize((volume(current_launch.block) - 1) / warpgroup_size + 1);
  return warpgroups_[running_block->thread() / warpgroup_size];
}

void Warpgroups::fence(Site site) {
  running_block->sync_warp(site);
  Progress& progress = own_progress();
  ++progress.fences;
  progress.completed_at_fence = progress.completed;
}

Ticket Warpgroups::multiply(const Accessor& by, WarpgroupOperands& operands) {
  if (own_progress().fences == 0 && (by.flags & access_flags::may_race) == 0)
    report(Kind::race, Text("the first wgmma of a warpgroup needs a wgmma.fence before it"));
  Warpgroup& warpgroup = own_warpgroup();
  const Ticket ticket = warpgroup.sites.size() + 1;
  warpgroup.operands[by.thread % warpgroup_size] = &operands;
  if (++warpgroup.arrived == warpgroup_size) carry_out(warpgroup, by);
  while (warpgroup.sites.size() < ticket)
    running_block->suspend(warpgroup.waiters, {Wait::For::warpgroup, by.site});
  return ticket;
}

void Warpgroups::carry_out(Warpgroup& warpgroup, const Accessor& by) {
  const int first_thread = by.thread / warpgroup_size * warpgroup_size;
  const Agent agent =
      agent_of(running_block->ordering().block(), first_product_agent + by.thread / warpgroup_size);
  for (int warp = 0; warp < warpgroup_warps; ++warp)
    running_block->order_warp(first_thread / warp_size + warp);
  const Accessor reader = {
      .operation = add_operation(
          {.kind = AsyncOperation::Kind::product, .issued = Ordering::now(), .agent = agent}),
      .thread = first_thread,
      .site = by.site,
      .flags = by.flags | access_flags::in_async_proxy};

  // These are static because, as locals, they would enlarge every fiber's stack.
  static FactorRows a, b;
  const WarpgroupOperands& first = *warpgroup.operands[0];
  if (first.has_a_in_registers != 0) {
    gather_rows(warpgroup.operands, a);
  } else {
    read_shared_matrix(reader, first.product.a(), first.a, true, a);
  }
  read_shared_matrix(reader, first.product.b(), first.b, false, b);
  multiply_rows(a, b, warpgroup.operands);
  // This many multiply-adds take about as long as an access.
  constexpr int products_per_step = 64;
  cudasim_running.steps += first.product.m * first.product.n * first.product.k / products_per_step;

  // A wgmma cannot finish before all four warps have started it. CUTLASS relies on that, and lets
  // one thread release a stage for its whole warpgroup.
  [[clang::no_destroy]] static Release release;
  for (int warp = 0; warp < warpgroup_warps; ++warp)
    running_block->ordering().publish(first_thread + warp * warp_size, Ordering::now(), release);
  release.add({agent, Ordering::tick()});
  warpgroup.done = release.take();
  warpgroup.sites.push_back(by.site);
  warpgroup.arrived = 0;
  running_block->resume(warpgroup.waiters);
}

void Warpgroups::commit(Site site) {
  running_block->sync_warp(site);
  const Warpgroup& warpgroup = own_warpgroup();
  own_progress().groups.push_back({static_cast<Ticket>(warpgroup.sites.size()), warpgroup.done});
}

void Warpgroups::wait(std::uint32_t pending, Site site) {
  running_block->sync_warp(site);
  Progress& progress = own_progress();
  if (progress.groups.size() <= pending) return;
  const auto end = progress.groups.end() - pending;
  progress.completed = end[-1].last;
  running_block->ordering().learn(running_block->thread(), end[-1].done);
  progress.groups.erase(progress.groups.begin(), end);
}

void Warpgroups::check_use(Ticket ticket) {
  Progress& progress = own_progress();
  if (ticket != 0) progress.last_used = ticket;
  if (ticket <= progress.completed) return;
  const bool is_committed = !progress.groups.empty() && progress.groups.back().last >= ticket;
  report(Kind::race,
         Text("used an accumulator of a wgmma that may not have finished. It needs %s",
              is_committed ? "a wgmma.wait_group that covers its group"
                           : "wgmma.commit_group and then wgmma.wait_group"),
         nullptr, current_launch.address_of(own_warpgroup().sites[ticket - 1]));
}

void Warpgroups::check_fenced(Ticket held, Ticket computed_from, std::uint32_t stamp) {
  const Progress& progress = own_progress();
  const bool was_written = computed_from > progress.completed_at_fence || stamp > progress.fences;
  const bool was_read = held == progress.last_used && held > progress.completed_at_fence;
  if (!was_written && !was_read) return;
  report(
      Kind::race,
      Text(
          "a wgmma takes a register that was %s since the last wgmma.fence. It needs another fence after that",
          was_written ? "written" : "read"));
}

extern "C" {

void cudasim_product_fence() {
  running_block->async().warpgroups.fence(current_launch.site_of(__builtin_return_address(0)));
}

Ticket cudasim_async_product(std::uint32_t flags, WarpgroupOperands* operands) {
  return running_block->async().warpgroups.multiply(accessor_at(__builtin_return_address(0), flags),
                                                    *operands);
}

void cudasim_product_check_use(Ticket ticket) {
  running_block->async().warpgroups.check_use(ticket);
}

// A compiler may move a load of global memory past a fence, so only others count.
std::uint32_t cudasim_product_load_stamp(std::uintptr_t address) {
  return SharedMemory::spans(address) ? running_block->async().warpgroups.load_stamp() : 0;
}

void cudasim_product_check_fenced(Ticket held, Ticket computed_from, std::uint32_t stamp) {
  running_block->async().warpgroups.check_fenced(held, computed_from, stamp);
}
}

}  // namespace shapefuzz::cudasim
