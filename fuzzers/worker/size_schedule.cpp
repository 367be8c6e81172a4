#include "fuzzers/worker/size_schedule.hpp"

#include <set>

#include "core/signature/typical.hpp"

namespace shapefuzz {
namespace {

// A case may have `usual_elements` elements in its inputs and outputs, or a few times as many as
// the smallest case has if that is more. Checking 2 million elements takes some 300 MB.
constexpr int64_t usual_elements = 5'000'000;
constexpr int64_t elements_over_smallest = 4;
// A typical size may be larger, up to what a worker's memory holds.
constexpr int64_t max_typical_elements = 12'000'000;
// Work is limited in the same way. `max_work` is about a billion multiply-adds, which take a few
// seconds under ASan.
constexpr int64_t usual_work = 8'000'000;
constexpr int64_t work_over_smallest = 1024;
constexpr int64_t max_work = int64_t{1} << 28;
// Shapes may suit only some of a signature's attributes, which are drawn at random.
constexpr int attempts_per_step = 4;
// Models' dims are round numbers, for which kernels often have a path of their own. These are the
// commonest hidden sizes that every smaller power of two divides.
constexpr std::array<int64_t, 2> round_sizes = {1024, 4096};

constexpr int64_t next_count(int64_t tiles) { return tiles == 1 ? 2 : 2 * tiles - 1; }

// A size step, and the dims that it gave once the signature's conditions were applied.
struct Measured {
  SizeStep size_step;
  Buffer<int64_t> dims;
};

// Draws a case with these tile counts. Returns nothing if they give no case, or an empty one.
std::optional<Measured> measure(const Contract& contract, const Buffer<int64_t>& tiles,
                                const Buffer<int64_t>& values = {}) {
  Random random(0);
  Measured measured{{.tiles = tiles, .values = values}};
  for (int attempt = 0; attempt < attempts_per_step; ++attempt) {
    SizeStepSource source(random, measured.size_step);
    Choices choose(source, Purpose::evidence);
    const std::optional<Cost> cost = draw_cost(contract, choose);
    if (!cost || cost->is_empty) continue;
    measured.size_step.cost = *cost;
    measured.dims = dims_of(choose.recording());
    return measured;
  }
  return std::nullopt;
}

// Finds the smallest non-empty case. One tile of each symbol may be too few, as for a window of 3.
std::optional<Measured> find_smallest(const Contract& contract) {
  const std::size_t symbols = contract.signature().symbols.size();
  std::optional<Measured> best;
  for (int64_t count = 1; !best && count <= max_volume; count = next_count(count))
    best = measure(contract, Buffer<int64_t>(symbols, count));
  for (std::size_t dim_index = 0; best && dim_index < symbols; ++dim_index) {
    Buffer<int64_t> tiles = best->size_step.tiles;
    for (tiles[dim_index] = 1; tiles[dim_index] < best->size_step.tiles[dim_index];
         tiles[dim_index] = next_count(tiles[dim_index])) {
      if (std::optional<Measured> lower = measure(contract, tiles)) best = std::move(lower);
    }
  }
  return best;
}

// Raises one symbol to `count` tiles, which must make its value larger than `reached`. A condition
// such as `k <= n` may require raising a second symbol with it.
std::optional<Measured> raise(const Contract& contract, const SizeStep& smallest,
                              std::size_t dim_index, int64_t count, int64_t reached) {
  const std::size_t symbols = smallest.tiles.size();
  for (std::size_t offset = 0; offset < symbols; ++offset) {
    Buffer<int64_t> tiles = smallest.tiles;
    for (const std::size_t raised : {dim_index, (dim_index + offset) % symbols})
      tiles[raised] = std::max(tiles[raised], count);
    std::optional<Measured> measured = measure(contract, tiles);
    if (!measured || measured->dims[dim_index] <= reached) continue;
    measured->size_step.raised = static_cast<int>(dim_index);
    return measured;
  }
  return std::nullopt;
}

// Finds a small non-empty case in which some symbols have given values, and the rest are at least
// `first_least`.
std::optional<SizeStep> step_with(const Contract& contract, const TypicalSize& size,
                                  int64_t first_least = 1) {
  // The other symbols rarely need to be more than a few, as for a window that must fit.
  constexpr int64_t max_least = 65;
  const std::size_t count = contract.signature().symbols.size();
  for (int64_t least = first_least; least <= max_least; least = next_count(least)) {
    const std::optional<Buffer<int64_t>> symbols = size.complete(contract.symbols(), count, least);
    if (!symbols) break;
    Buffer<int64_t> values(count);
    Buffer<int64_t> tiles(count);
    for (int symbol = 0; symbol < count; ++symbol) {
      const std::size_t turn = contract.symbols().turn_of(symbol);
      values[turn] = (*symbols)[symbol];
      tiles[turn] = values[turn] / contract.symbols().range_of(symbol).tile;
    }
    const std::optional<Measured> measured = measure(contract, tiles, values);
    if (measured && measured->dims == values) return measured->size_step;
  }
  return std::nullopt;
}

}  // namespace

std::optional<SizeStep> SizeSchedule::step_at(const Contract& contract, int symbol,
                                              int64_t value) const {
  // Two rows show more than one does.
  for (const int64_t least : {2, 1}) {
    std::optional<SizeStep> step = step_with(contract, {{{symbol, value}}}, least);
    if (!step || !can_afford(step->cost)) continue;
    step->raised = contract.symbols().turn_of(symbol);
    return step;
  }
  return std::nullopt;
}

void SizeSchedule::add_named_sizes(const Contract& contract) {
  for (const TypicalSize& size : typical_sizes_of(contract.signature(), contract.symbols())) {
    const std::optional<SizeStep> step = step_with(contract, size);
    if (step && step->cost.work <= max_work && step->cost.elements <= max_typical_elements)
      (size.values.size() == 1 ? typical_steps_ : size_steps_).push_back(*step);
  }
  for (int symbol = 0; symbol < contract.signature().symbols.size(); ++symbol) {
    const auto add_each = [&](const auto& values, std::vector<SizeStep>& steps) {
      for (const int64_t value : values) {
        if (const auto step = step_at(contract, symbol, value)) steps.push_back(*step);
      }
    };
    add_each(contract.symbols().listed_for(symbol), size_steps_);
    if (contract.symbols().listed_for(symbol).empty()) add_each(round_sizes, round_steps_);
  }
}

int64_t SizeStepSource::answer(const Request& request) {
  if (request.kind != Request::Kind::dim) return RandomSource::answer(request);
  const std::size_t turn = size_step_.tiles.size() - 1 - request.dims_to_come;
  if (!size_step_.values.empty()) return size_step_.values[turn];
  const int64_t tiles = size_step_.tiles[turn];
  // If the tile comes only from a lower limit, the dim need not be a multiple of it. A remainder is
  // then added, since it is more likely to expose a fault.
  const bool has_remainder = tiles > 1 && request.range.step == 1 && request.range.tile > 1;
  return tiles * request.range.tile + (has_remainder ? 1 : 0);
}

SizeSchedule::SizeSchedule(const Contract& contract) {
  if (contract.signature().has_free_shapes()) return;
  const std::optional<Measured> smallest = find_smallest(contract);
  if (!smallest) return;
  const Cost& min_cost = smallest->size_step.cost;
  max_cost_ = {
      .work = std::max(std::clamp(work_over_smallest * min_cost.work, usual_work, max_work),
                       min_cost.work),
      .elements = std::max(usual_elements, elements_over_smallest * min_cost.elements)};

  std::set<Buffer<int64_t>> seen;
  const auto add = [&](const Measured& measured) {
    if (can_afford(measured.size_step.cost) && seen.insert(measured.dims).second)
      size_steps_.push_back(measured.size_step);
  };
  add(*smallest);
  for (std::size_t dim_index = 0; dim_index < smallest->dims.size(); ++dim_index) {
    int64_t reached = smallest->dims[dim_index];
    for (int64_t count = 2; count <= max_volume; count = next_count(count)) {
      const std::optional<Measured> higher =
          raise(contract, smallest->size_step, dim_index, count, reached);
      if (!higher) continue;
      if (reached == smallest->dims[dim_index])
        work_per_tile_ = std::max(work_per_tile_, higher->size_step.cost.work - min_cost.work);
      reached = higher->dims[dim_index];
      add(*higher);
    }
  }
  for (int64_t count = 2; count <= max_volume; count = next_count(count)) {
    if (const auto all = measure(contract, Buffer<int64_t>(smallest->dims.size(), count)))
      add(*all);
  }
  add_named_sizes(contract);
  std::ranges::sort(size_steps_.begin() + 1, size_steps_.end(), {}, [](const SizeStep& size_step) {
    return std::tie(size_step.cost.work, size_step.tiles);
  });
}

Buffer<int64_t> dims_of(const Recording& recording) {
  Buffer<int64_t> dims;
  for (const Choice& choice : recording) {
    if (choice.kind == Request::Kind::dim) dims.push_back(choice.value);
  }
  return dims;
}

}  // namespace shapefuzz
