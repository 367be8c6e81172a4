#include "cudasim/runtime/async/copy_groups.hpp"

#include <utility>

#include "cudasim/runtime/exec/block.hpp"

namespace shapefuzz::cudasim {
namespace {

Agent copy_agent() {
  return agent_of(running_block->ordering().block(), first_copy_agent + running_block->thread());
}

}  // namespace

std::uint32_t add_operation(const AsyncOperation& operation) {
  async_operations.push_back(operation);
  return async_operations.size() - 1;
}

void CopyGroups::begin_block() {
  for (Queue& queue : queues_) {
    queue.is_open = false;
    queue.commits = 0;
    queue.pending.clear();
  }
}

CopyGroups::Queue& CopyGroups::own_queue() {
  const std::size_t thread = running_block->thread();
  if (queues_.size() <= thread) queues_.resize(thread + 1);
  return queues_[thread];
}

std::uint32_t CopyGroups::open_operation() {
  Queue& queue = own_queue();
  if (!std::exchange(queue.is_open, true)) {
    // No mbarrier can track a bulk copy that has a group.
    const Time issued = kind_ == AsyncOperation::Kind::copy ? Ordering::now() : 0;
    queue.pending.push_back(
        {add_operation({.kind = kind_, .issued = issued, .agent = copy_agent()}), queue.commits});
  }
  return queue.pending.back().operation;
}

void CopyGroups::commit() {
  Queue& queue = own_queue();
  for (auto last = queue.pending.rbegin();
       last != queue.pending.rend() && last->group == queue.commits; ++last)
    async_operations[last->operation].is_committed = true;
  queue.is_open = false;
  ++queue.commits;
}

void CopyGroups::wait(std::uint32_t pending) {
  Queue& queue = own_queue();
  auto next = queue.pending.begin();
  for (; next != queue.pending.end() && next->group + pending < queue.commits; ++next)
    async_operations[next->operation].waited = Ordering::now();
  queue.pending.erase(queue.pending.begin(), next);
}

Fact CopyGroups::all_done() {
  own_queue().is_open = false;
  return {copy_agent(), Ordering::tick()};
}

extern "C" void cudasim_commit_group(AsyncGroups groups) {
  AsyncState& state = running_block->async();
  if (groups == AsyncGroups::products)
    return state.warpgroups.commit(current_launch.site_of(__builtin_return_address(0)));
  if (groups == AsyncGroups::copies) return state.copies.commit();
  state.bulk_reads.commit();
  state.bulk_writes.commit();
}

extern "C" void cudasim_wait_group(AsyncGroups groups, std::uint32_t pending) {
  AsyncState& state = running_block->async();
  switch (groups) {
    case AsyncGroups::copies: return state.copies.wait(pending);
    case AsyncGroups::bulk_copies: state.bulk_writes.wait(pending); [[fallthrough]];
    case AsyncGroups::bulk_reads: return state.bulk_reads.wait(pending);
    case AsyncGroups::products:
      return state.warpgroups.wait(pending, current_launch.site_of(__builtin_return_address(0)));
  }
}

}  // namespace shapefuzz::cudasim
