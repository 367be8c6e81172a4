#include "cudasim/runtime/checks/view.hpp"

#include <algorithm>
#include <utility>

namespace shapefuzz::cudasim {

View View::holding(std::span<const Run> runs) {
  // Views come and go quickly, and may be too long for the pool of uncounted memory to reuse.
  [[clang::no_destroy]] static std::pmr::unsynchronized_pool_resource pool(
      {.largest_required_pool_block = 1 << 18}, &uncounted_memory());
  View view;
  view.runs_ = std::allocate_shared<std::pmr::vector<Run>>(std::pmr::polymorphic_allocator<>(&pool),
                                                           runs.begin(), runs.end());
  return view;
}

void View::append(Vector<Run>& runs, Run run) {
  if (run.time != (runs.empty() ? 0 : runs.back().time)) runs.push_back(run);
}

View View::of(std::span<const Fact> facts) {
  if (facts.empty()) return {};
  [[clang::no_destroy]] static Vector<Run> pieces, runs;
  pieces.clear();
  runs.clear();
  for (const Fact& fact : facts) {
    pieces.push_back({fact.first, 0});
    pieces.push_back({fact.first + fact.count, 0});
  }
  std::ranges::sort(pieces, {}, &Run::first);
  pieces.erase(std::unique(pieces.begin(), pieces.end()), pieces.end());
  for (const Fact& fact : facts) {
    auto piece = std::ranges::lower_bound(pieces, fact.first, {}, &Run::first);
    for (; piece->first < fact.first + fact.count; ++piece)
      piece->time = std::max(piece->time, fact.time);
  }
  for (const Run& piece : pieces) append(runs, piece);
  return holding(runs);
}

bool View::knows(Agent agent, Time time) const {
  if (!runs_) return false;
  const auto after = std::ranges::upper_bound(*runs_, agent, {}, &Run::first);
  return after != runs_->begin() && time < std::prev(after)->time;
}

View View::joined(const View& other) const {
  if (!other.runs_ || other.runs_ == runs_) return *this;
  if (!runs_) return other;
  // The lanes of a warp join the same two views, one after another, and should share the result.
  [[clang::no_destroy]] static View last_own, last_other, last_result;
  if (last_other.runs_ == other.runs_ && (last_own.runs_ == runs_ || last_result.runs_ == runs_))
    return last_result;

  [[clang::no_destroy]] static Vector<Run> runs;
  runs.clear();
  Time own_time = 0, other_time = 0;
  auto own = runs_->begin(), theirs = other.runs_->begin();
  while (own != runs_->end() || theirs != other.runs_->end()) {
    const Agent own_first = own == runs_->end() ? ~Agent{0} : own->first;
    const Agent their_first = theirs == other.runs_->end() ? ~Agent{0} : theirs->first;
    if (own_first <= their_first) own_time = own++->time;
    if (their_first <= own_first) other_time = theirs++->time;
    append(runs, {std::min(own_first, their_first), std::max(own_time, other_time)});
  }
  last_own = *this;
  last_other = other;
  last_result = std::ranges::equal(runs, *other.runs_) ? other
                : std::ranges::equal(runs, *runs_)     ? *this
                                                       : holding(runs);
  return last_result;
}

View View::coarsened(std::size_t max_runs) const {
  if (!runs_ || runs_->size() <= max_runs) return *this;
  [[clang::no_destroy]] static Vector<Run> runs;
  runs.clear();
  // The last run has the time 0, and is kept, so that the view still ends.
  const std::span inner(runs_->begin(), runs_->end() - 1);
  const std::size_t step = 2 * inner.size() / max_runs + 1;
  for (std::size_t at = 0; at < inner.size(); at += step) {
    const auto merged = inner.subspan(at, std::min(step, inner.size() - at));
    append(runs, {merged[0].first, std::ranges::max(merged, {}, &Run::time).time});
  }
  append(runs, runs_->back());
  return holding(runs);
}

void Release::add(const Fact& fact) {
  if (fact.time == 0) return;
  constexpr std::uint32_t lanes = 32;
  if (fact.count > 1 && std::exchange(recent_ranges_[fact.count > lanes], fact) == fact) return;
  facts_.push_back(fact);
}

View Release::take() {
  View all = view_.joined(View::of(facts_));
  clear();
  return all;
}

void Release::clear() {
  view_ = {};
  facts_.clear();
  recent_ranges_ = {};
}

}  // namespace shapefuzz::cudasim
