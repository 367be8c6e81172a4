// Finds races by keeping, for each unit of memory, the time of an earlier access of each kind.
//
// Two programs' accesses are ordered if the first program has released since its access, and the
// second has acquired a release that is no older than it. Two accesses of one program are ordered
// if they are in the same lane, or a barrier lies between them. Both rules order more than a GPU
// does, so they may miss a race, but do not invent one.

#include <fmt/core.h>

#include "tritonsim/memory.hpp"

namespace shapefuzz::tritonsim {

bool Memory::is_from_unordered_program(const Program& program, std::uint32_t time) const {
  if (time <= program.polled_time || accesses_[time].program == program.number) return false;
  if (time > program.acquired_time) return true;
  const auto release = releases_.find(accesses_[time].program);
  return release == releases_.end() || release->second < time;
}

void Memory::check_order(const Program& program, const Place& place, std::uint32_t time,
                         bool is_same_lane) {
  if (time == 0) return;
  const Access &earlier = accesses_[time], &later = accesses_.back();
  const bool is_own = earlier.program == program.number;
  // The threads of a single warp run in step, so only their lanes of one store can collide.
  const bool is_in_step = setup_.warps == 1 && time != now();
  if (is_own ? is_same_lane || is_in_step || time <= program.barrier_time
             : !is_from_unordered_program(program, time))
    return;
  if (setup_.call.stores_may_race && earlier.kind == Access::Kind::store &&
      later.kind == earlier.kind)
    return;

  if (setup_.may_race(*earlier.site) || setup_.may_race(*later.site)) return;

  constexpr const char* names[] = {"load", "store", "atomic operation"};
  const Tensor& tensor = tensor_of(place.pointer);
  throw Fault{
      DeviceFault::Kind::race,
      fmt::format("the {} at {} + {} races with {}'s {}{}", names[static_cast<int>(later.kind)],
                  tensor.name, offset_of(place.pointer) / tensor.element_size,
                  is_own ? "another thread" : "another program",
                  names[static_cast<int>(earlier.kind)],
                  is_own && time != now() ? ", with no tl.debug_barrier() between them" : ""),
      *later.site, *earlier.site};
}

void Memory::note_load(const Program& program, const Place& place, int size, std::int64_t lane) {
  for (Cell& cell : std::span(place.cells, size >> unit_bits_)) {
    if (!cell.was_silent) check_order(program, place, cell.stored, cell.store_lane == lane);
    check_order(program, place, cell.atomic, true);
    // Another program's load is the one that this program's store would race with.
    if (is_from_unordered_program(program, cell.loaded)) continue;
    cell.loaded = now();
    cell.load_lane = lane;
  }
}

// A store of the value that is already there cannot change what any other access sees.
void Memory::note_store(const Program& program, const Place& place, int size, std::int64_t lane,
                        bool changes) {
  for (Cell& cell : std::span(place.cells, size >> unit_bits_)) {
    if (changes && (cell.stored | cell.loaded | cell.atomic) != 0) {
      check_order(program, place, cell.stored, cell.store_lane == lane);
      check_order(program, place, cell.loaded, cell.load_lane == lane);
      check_order(program, place, cell.atomic, true);
    }
    // This lane now knows the value whichever store came last, and a later load is judged by that.
    cell.was_silent = !changes && (cell.stored == 0 || cell.was_silent || cell.stored == now());
    cell.stored = now();
    cell.store_lane = lane;
  }
}

void Memory::note_atomic(Program& program, const Place& place, int size, bool changes,
                         bool acquires, bool releases) {
  for (Cell& cell : std::span(place.cells, size >> unit_bits_)) {
    if (changes || !cell.was_silent) check_order(program, place, cell.stored, true);
    if (changes) check_order(program, place, cell.loaded, true);
    if (changes && !is_from_unordered_program(program, cell.atomic)) cell.atomic = now();
  }
  Cell& first = *place.cells;
  if (acquires) program.acquired_time = std::max(program.acquired_time, first.released);
  if (releases) first.released = releases_[program.number] = now();
}

}  // namespace shapefuzz::tritonsim
