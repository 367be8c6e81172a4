#include "cudasim/runtime/streams/footprint.hpp"

#include <algorithm>
#include <utility>

namespace shapefuzz::cudasim {
namespace {

auto start_of(const Touch& touch) { return std::pair(touch.region.serial, touch.begin); }
auto end_of(const Touch& touch) { return std::pair(touch.region.serial, touch.end); }

bool may_conflict(const Touch& a, const Touch& b) {
  if (a.is_write && b.is_write && current_call.stores_may_race) return false;
  return (a.is_write || b.is_write) && !(a.is_strong && b.is_strong);
}

}  // namespace

void Footprint::add(const Touch& touch) {
  if (!touches_.empty()) {
    Touch& last = touches_.back();
    if (end_of(last) == start_of(touch) && last.is_write == touch.is_write &&
        last.is_strong == touch.is_strong && last.site == touch.site) {
      last.end = touch.end;
      return;
    }
  }
  touches_.push_back(touch);
}

// A store that changed nothing is among a cell's reads, and counts as one here too.
void Footprint::add(std::span<const TouchedPage> pages, const Launch& launch) {
  for (const TouchedPage& page : pages) {
    std::size_t begin = page.offset;
    for (const Cell& cell : global_shadow.cells().subspan(page.first_cell, page.cell_count)) {
      const bool is_write = cell.write.time != 0;
      const Access& access = is_write ? cell.write : cell.reads[0];
      if (access.time != 0 && (access.flags & access_flags::may_race) == 0) {
        add({page.region, begin, begin + page.cell_bytes, is_write, access.is_strong(),
             launch.address_of(access.site)});
      }
      begin += page.cell_bytes;
    }
  }
}

void Footprint::sort() { std::ranges::sort(touches_, {}, start_of); }

std::optional<Conflict> Footprint::conflict_with(const Footprint& later) const {
  auto first = touches_.begin();
  for (const Touch& touch : later.touches_) {
    while (first != touches_.end() && end_of(*first) <= start_of(touch)) ++first;
    for (auto next = first; next != touches_.end() && start_of(*next) < end_of(touch); ++next) {
      if (end_of(*next) > start_of(touch) && may_conflict(*next, touch))
        return Conflict{*next, touch};
    }
  }
  return std::nullopt;
}

}  // namespace shapefuzz::cudasim
