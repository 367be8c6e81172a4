#include "fuzzers/generate/masks.hpp"

#include "core/tensor/dtypes.hpp"

namespace shapefuzz {
namespace {

enum class Pattern : std::uint8_t {
  // Top-k sampling and constrained decoding hide all but a few elements.
  few_at_the_end,
  few_at_the_start,
  few_together,
  few_scattered,
  padded_at_the_end,
  padded_at_the_start,
  causal,
  sliding_window,
};

// Draws a pattern, favouring `few_at_the_end`: a kernel that works in tiles is most often wrong
// when its first tiles are wholly hidden.
Pattern any_pattern(Random& random) {
  constexpr int last_only_percent = 40;
  return random.chance(last_only_percent)
             ? Pattern::few_at_the_end
             : static_cast<Pattern>(random.between(0, static_cast<int>(Pattern::sliding_window)));
}

// Draws a count from 1 to 16, which is usually small.
int64_t few(Random& random) { return random.between(1, int64_t{1} << random.between(0, 4)); }

// Returns the positions that stay live in one line. The caller clips them to the line. `diagonal`
// is the last position that a causal mask lets this line see.
IntegerRange live_run(Random& random, Pattern pattern, int64_t length, int64_t diagonal) {
  const int64_t anywhere = random.between(0, length - 1);
  switch (pattern) {
    case Pattern::few_at_the_end: return {length - few(random), length - 1};
    case Pattern::few_at_the_start: return {0, few(random) - 1};
    case Pattern::few_together: return {anywhere, anywhere + few(random) - 1};
    case Pattern::few_scattered: return {anywhere, anywhere};
    case Pattern::padded_at_the_end: return {0, anywhere};
    case Pattern::padded_at_the_start: return {anywhere, length - 1};
    case Pattern::causal: return {0, diagonal};
    case Pattern::sliding_window: return {diagonal - length / 4, diagonal};
  }
}

}  // namespace

std::optional<int> draw_mask_percent(Choices& choose, std::initializer_list<int> percents) {
  Buffer<int> weights;
  // A mask that is all true or all false can hide faults, so it is not drawn for evidence.
  for (const int percent : percents)
    weights.push_back(choose.purpose() == Purpose::evidence && percent % 100 == 0 ? 0 : 1);
  // Against five or six percentages of weight 1, this gives about two masks in five a pattern.
  constexpr int weight_of_shapes = 4;
  weights.push_back(weight_of_shapes);
  const int index = choose.weighted(weights);
  return index < std::ssize(percents) ? std::optional(percents.begin()[index]) : std::nullopt;
}

Buffer<std::uint8_t> draw_live(Random& random, const Shape& shape, int axis) {
  Buffer<std::uint8_t> live(shape.elements(), shape.rank() == 0 ? 1 : 0);
  if (shape.rank() == 0 || live.empty()) return live;
  if (axis < 0) axis += shape.rank();
  SHAPEFUZZ_ASSERT(axis >= 0 && axis < shape.rank());
  const int64_t length = shape[axis];
  const int64_t stride = shape.from(axis + 1).elements();
  const int64_t queries = axis > 0 ? shape[axis - 1] : 1;
  // Half of the masks assume a key-value cache, with which the last query sees every key.
  const int64_t cached = random.chance(50) ? std::max<int64_t>(length - queries, 0) : 0;
  const Pattern shared = any_pattern(random);
  const bool do_lines_differ = random.chance(30);

  for (int64_t line = 0; line < std::ssize(live) / length; ++line) {
    const int64_t outer = line / stride;
    const int64_t first = outer * length * stride + line % stride;
    const Pattern pattern = do_lines_differ ? any_pattern(random) : shared;
    const int64_t diagonal = std::min(outer % queries + cached, length - 1);
    for (int64_t runs = pattern == Pattern::few_scattered ? few(random) : 1; runs > 0; --runs) {
      const IntegerRange run =
          live_run(random, pattern, length, diagonal) & IntegerRange{0, length - 1};
      for (int64_t place = run.low; place <= run.high; ++place) live[first + place * stride] = 1;
    }
  }
  return live;
}

}  // namespace shapefuzz
