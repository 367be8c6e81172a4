#include "cudasim/runtime/checks/flags.hpp"

#include <algorithm>

#include "cudasim/runtime/exec/cluster.hpp"

namespace shapefuzz::cudasim {
namespace {

// Every thread of a grid may add to one counter. Beyond about half this many, their times are
// merged, so that each addition takes a bounded time.
constexpr std::size_t max_runs_of_a_flag = 128;

Flags& flags_for(Scope scope) {
  return scope == Scope::block     ? running_block->flags()
         : scope == Scope::cluster ? running_block->cluster().flags()
                                   : device_flags;
}

std::uintptr_t word_at(const Region& region, std::size_t offset) {
  return reinterpret_cast<std::uintptr_t>(region.storage + offset) / 4;
}

}  // namespace

void release_at(const Region& region, std::size_t offset, std::size_t size, std::uint32_t flags) {
  const Ordering& ordering = running_block->ordering();
  const bool releases = (flags & access_flags::is_release) != 0;
  if (!releases && ordering.last_fence(Scope::block) == 0) return;
  // Other clusters get the same storage for their shared memory later.
  const Scope widest = std::min(
      scope_of(flags), region.type == Region::Type::shared ? Scope::cluster : Scope::device);
  Time published = 0;
  for (const Scope scope : {Scope::device, Scope::cluster, Scope::block}) {
    if (scope > widest) continue;
    const Time limit = releases ? Ordering::tick() : ordering.last_fence(scope);
    if (limit <= published) continue;
    [[clang::no_destroy]] static Release release;
    ordering.publish(running_block->thread(), limit, release);
    const View view = release.take();
    for (auto word = word_at(region, offset); word <= word_at(region, offset + size - 1); ++word) {
      View& left = flags_for(scope)[word];
      left = left.joined(view).coarsened(max_runs_of_a_flag);
    }
    if (releases) return;
    published = limit;
  }
}

void acquire_at(const Region& region, std::size_t offset, std::size_t size) {
  running_block->ordering().poll(running_block->thread());
  for (const Scope scope : {Scope::device, Scope::cluster, Scope::block}) {
    const Flags& flags = flags_for(scope);
    if (flags.empty()) continue;
    auto flag = flags.lower_bound(word_at(region, offset));
    for (; flag != flags.end() && flag->first <= word_at(region, offset + size - 1); ++flag)
      running_block->ordering().learn(running_block->thread(), flag->second);
  }
}

}  // namespace shapefuzz::cudasim
