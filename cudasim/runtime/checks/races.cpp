#include "cudasim/runtime/checks/races.hpp"

#include <algorithm>

#include "cudasim/runtime/exec/cluster.hpp"

namespace shapefuzz::cudasim {
namespace {

using namespace access_flags;

// Returns whether two lanes of a warp share volatile memory with no __syncwarp. Such code relies on
// the lanes running in lockstep, which they have not done since compute capability 7.0. If the
// block has used a fence, the memory is taken to be a flag, which is legal.
bool assumes_lockstep(const Access& earlier, const Access& access, const Region& region) {
  return region.type == Region::Type::shared && ((earlier.flags | access.flags) & is_atomic) == 0 &&
         earlier.thread / warp_size == access.thread / warp_size &&
         running_block->ordering().last_fence(Scope::block) == 0;
}

// Returns whether each of two strong accesses has the other's thread within its scope.
bool share_a_scope(const Access& earlier, const Access& access) {
  const Scope scope = std::min(scope_of(earlier.flags), scope_of(access.flags));
  return scope == Scope::device || earlier.block_index() == access.block_index() ||
         (scope == Scope::cluster && running_block->cluster().has_block(earlier.block_index()));
}

// Returns the start of a phrase that goes on with a verb or a thread.
const char* operation_name(const Access& access) {
  using enum AsyncOperation::Kind;
  const AsyncOperation::Kind kind = access.operation().kind;
  return kind == copy                           ? "a cp.async"
         : kind == product                      ? "a wgmma"
         : (access.flags & in_async_proxy) == 0 ? "an asynchronous store"
                                                : "a bulk copy";
}

const char* wait_needed_for(const AsyncOperation& operation) {
  using enum AsyncOperation::Kind;
  if (operation.waited != 0) return "a barrier after that thread's wait for it";
  switch (operation.kind) {
    case copy:
      return operation.is_committed
                 ? "a cp.async.wait_group that covers its group"
                 : "cp.async.commit_group and then cp.async.wait_group, or a wait on an mbarrier "
                   "that tracks it";
    case signalling: return "a wait for the phase of the mbarrier that counts its bytes";
    case product:
      return "a wgmma.wait_group that covers it, and in other warpgroups a barrier after that";
    case bulk_read:
    case bulk_write:
      if (!operation.is_committed)
        return "cp.async.bulk.commit_group and then a wait for the group";
      return operation.kind == bulk_read
                 ? "a cp.async.bulk.wait_group that covers its group"
                 : "a cp.async.bulk.wait_group that covers its group, without .read";
  }
}

[[noreturn]] void report_race(const Access& earlier, const Access& access, const Region& region,
                              std::size_t offset, const Text& cause) {
  const Text thread = current_launch.describe_thread(earlier.block_index(), earlier.thread);
  const Text other =
      earlier.is_async() ? Text("%s of %s", operation_name(earlier), thread.c_str()) : thread;
  const Text own = Text("%s ", access.is_async() ? operation_name(access) : "");
  report(Kind::race,
         Text("%s%s byte %zu of %s, which %s %s, %s", access.is_async() ? own.c_str() : "",
              access.is_write ? "wrote" : "read", offset, region.title().c_str(), other.c_str(),
              earlier.is_write ? "wrote" : "read", cause.c_str()),
         nullptr, current_launch.address_of(earlier.site));
}

}  // namespace

[[gnu::noinline]] void check_conflict(const Access& earlier, Access access, const Region& region,
                                      std::size_t offset) {
  if (((earlier.flags | access.flags) & may_race) != 0) return;
  const bool are_strong =
      earlier.is_strong() && access.is_strong() && !assumes_lockstep(earlier, access, region);
  if (are_strong && share_a_scope(earlier, access)) return;
  if (earlier.is_write && access.is_write && current_call.stores_may_race) return;
  if (are_strong) {
    // Every atomic operation polls, which must not excuse it here.
    Access plain = earlier;
    plain.flags = 0;
    if (running_block->ordering().precedes(plain, access.thread)) return;
    report_race(earlier, access, region, offset,
                Text("and the scope of one of these atomic operations leaves out the other"));
  }
  if (running_block->ordering().precedes(earlier, access.thread)) return;
  report_race(earlier, access, region, offset,
              earlier.is_async() ? Text("and may not have finished. It needs %s",
                                        wait_needed_for(earlier.operation()))
                                 : Text("with nothing to order them"));
}

void check_proxy_fence(const Access& write, Access read, const Region& region, std::size_t offset) {
  if (((write.flags | read.flags) & may_race) != 0) return;
  const bool is_shared = region.type == Region::Type::shared;
  if (running_block->ordering().has_proxy_fence_since(write, is_shared, read.thread)) return;
  report_race(write, read, region, offset,
              Text("and may see the old value. It needs fence.proxy.async%s after that write",
                   is_shared ? "" : ", for global memory,"));
}

}  // namespace shapefuzz::cudasim
