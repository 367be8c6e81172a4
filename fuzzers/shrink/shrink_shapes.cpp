// This pass lowers dims. If the signature has symbols, it lowers those. For shapes written [...],
// it lowers equal dims together, drops axes and shortens list parameters.

#include "fuzzers/shrink/shrinker.hpp"

namespace shapefuzz {
namespace {

using Places = std::vector<DimPlace>;

// Tries `edit` keeping the start of each shortened axis, and then keeping its end, since the
// element that causes a failure is most often at one end.
template <class Edit>
bool attempt_either_end(Shrinker& shrinker, const Edit& edit) {
  if (shrinker.is_out_of_time()) return false;
  std::optional<Case> head = edit(Keep::head);
  if (!head || size_key_of(*head) > size_key_of(shrinker.best())) return false;
  std::optional<Case> tail = edit(Keep::tail);
  const bool ends_differ = head != tail;
  return shrinker.attempt(std::move(head)) || (ends_differ && shrinker.attempt(std::move(tail)));
}

// Applies `edit` to the values of the symbols, and tries the case resized to match.
template <class Edit>
bool attempt_symbols(Shrinker& shrinker, const Edit& edit) {
  Buffer<int64_t> symbols = shrinker.contract.symbol_values(shrinker.best());
  edit(symbols);
  const std::optional<Buffer<int64_t>> nearest = shrinker.contract.symbols().nearest(symbols);
  if (!nearest || *nearest == shrinker.contract.symbol_values(shrinker.best())) return false;
  return attempt_either_end(shrinker, [&](Keep keep) {
    return with_symbols(shrinker.contract, shrinker.best(), symbols, keep);
  });
}

void lower_symbols(Shrinker& shrinker, bool thorough) {
  const std::size_t count = shrinker.contract.signature().symbols.size();
  const auto value_of = [&](std::size_t symbol) {
    return shrinker.contract.symbol_values(shrinker.best())[symbol];
  };
  // Lowering all symbols at once often reaches the smallest case in one run.
  for (const int64_t ceiling : {0, 1, 2}) {
    attempt_symbols(shrinker, [&](Buffer<int64_t>& symbols) {
      for (int64_t& value : symbols) value = std::min(value, ceiling);
    });
  }
  for (std::size_t symbol = 0; symbol < count; ++symbol) {
    lower(value_of(symbol), thorough, [&](int64_t value) {
      return attempt_symbols(shrinker, [&](Buffer<int64_t>& symbols) { symbols[symbol] = value; });
    });
  }
  for (std::size_t first = 0; first < count && thorough; ++first) {
    for (std::size_t second = 0; second < count; ++second) {
      // Of two cases that mirror each other, prefer the one whose earlier symbol is smaller, so
      // that every run ends at the same case.
      if (first < second && value_of(first) > value_of(second)) {
        attempt_symbols(shrinker, [&](Buffer<int64_t>& symbols) {
          std::swap(symbols[first], symbols[second]);
        });
      }
      if (first == second || value_of(first) > value_of(second)) continue;
      // Lower both symbols together, for a failure that needs them equal or a fixed distance apart.
      const int64_t gap = value_of(second) - value_of(first);
      lower(value_of(first), false, [&](int64_t value) {
        return attempt_symbols(shrinker, [&](Buffer<int64_t>& symbols) {
          symbols[first] = value;
          symbols[second] = value + gap;
        });
      });
      // For a failure that depends on a product, move the whole product, less 1, into one symbol.
      // Later rounds can then lower it in steps of 1.
      if (value_of(first) < 2) continue;
      attempt_symbols(shrinker, [&](Buffer<int64_t>& symbols) {
        symbols[second] = symbols[second] * std::exchange(symbols[first], 1) - 1;
      });
    }
  }
}

// Returns the subsets of equal dims to try lowering together. Dims may be equal because the
// operator requires it or by chance, so the whole set comes first. Then come single dims, and pairs
// and triples from different inputs.
std::vector<Places> groups_of(const Places& places) {
  // The number of triples grows with the cube of the number of dims.
  constexpr std::size_t max_places_for_triples = 9;
  std::vector<Places> groups = {places};
  for (std::size_t a = 0; a < places.size() && places.size() > 1; ++a) {
    groups.push_back({places[a]});
    for (std::size_t b = a + 1; b < places.size() && places.size() > 2; ++b) {
      if (places[a].input == places[b].input) continue;
      groups.push_back({places[a], places[b]});
      for (std::size_t c = b + 1;
           c < places.size() && places.size() > 3 && places.size() <= max_places_for_triples; ++c) {
        if (places[b].input != places[c].input) groups.push_back({places[a], places[b], places[c]});
      }
    }
  }
  return groups;
}

void lower_dims(Shrinker& shrinker, bool thorough) {
  std::vector<int64_t> dims;
  for (const std::optional<Tensor>& input : shrinker.best().inputs) {
    if (input) dims.insert(dims.end(), input->shape.begin(), input->shape.end());
  }
  std::ranges::sort(dims, std::greater());
  dims.erase(std::unique(dims.begin(), dims.end()), dims.end());

  for (const int64_t dim : dims) {
    for (const Places& group : groups_of(places_of(shrinker.contract, shrinker.best(), dim))) {
      // Lowering an earlier group may already have changed some of this group's dims.
      const Places remaining = places_of(shrinker.contract, shrinker.best(), dim);
      const auto remains = [&](DimPlace place) {
        return std::ranges::find(remaining, place) != remaining.end();
      };
      if (group.empty() || !std::ranges::all_of(group, remains)) continue;
      lower(dim, thorough, [&](int64_t value) {
        return attempt_either_end(shrinker, [&](Keep keep) {
          return with_dims(shrinker.contract, shrinker.best(), group, value, keep);
        });
      });
    }
  }
}

// Whether an axis can be removed without changing the number of elements: it has size 1, or the
// tensor is empty even without it.
bool is_droppable(const Shrinker& shrinker, int input, int axis) {
  const Case& c = shrinker.best();
  if (!c.has_input(input) || is_parameter(shrinker.contract, c, input) ||
      shrinker.contract.is_derived(input) || axis < 0 || axis >= c.input(input).rank())
    return false;
  return c.input(input).shape.without(axis).elements() == c.input(input).size();
}

// Removes one axis, and returns whether that succeeded. The matching axes of later inputs are
// removed with it: first those aligned from the back, as in broadcasting, then those aligned from
// the front, and then none.
bool drop_an_axis(Shrinker& shrinker) {
  const auto count = static_cast<int>(shrinker.best().inputs.size());
  for (int input = 0; input < count; ++input) {
    for (int axis = 0; axis < max_rank; ++axis) {
      if (!is_droppable(shrinker, input, axis)) continue;
      const int from_back = shrinker.best().input(input).rank() - axis;
      Places at_front = {{input, axis}};
      Places at_back = at_front;
      for (int other = input + 1; other < count; ++other) {
        if (is_droppable(shrinker, other, axis)) at_front.push_back({other, axis});
        const int aligned =
            shrinker.best().has_input(other) ? shrinker.best().input(other).rank() - from_back : -1;
        if (is_droppable(shrinker, other, aligned)) at_back.push_back({other, aligned});
      }
      for (const Places& places : {at_back, at_front, Places{{input, axis}}}) {
        if (shrinker.attempt(without_axes(shrinker.contract, shrinker.best(), places))) return true;
      }
    }
  }
  return false;
}

// Removes one item from a list parameter, such as `axes`, and returns whether that succeeded.
bool shorten_a_list(Shrinker& shrinker) {
  for (int input = 0; input < shrinker.best().inputs.size(); ++input) {
    const Case& c = shrinker.best();
    if (!c.has_input(input) ||
        shrinker.contract.op().input_at(input, c.inputs.size()).parameter != Parameter::list)
      continue;
    for (int64_t item = 0; item < c.input(input).size(); ++item) {
      Buffer<int64_t> list = c.integers(input);
      list.erase(list.begin() + item);
      Case shorter = c;
      shorter.input(input) = Tensor::list(list, c.input(input).dtype);
      fit_dependents(shrinker.contract, c, shorter);
      if (shrinker.attempt(std::move(shorter))) return true;
    }
  }
  return false;
}

}  // namespace

void shrink_shapes(Shrinker& shrinker, bool thorough) {
  if (!shrinker.contract.signature().has_free_shapes()) return lower_symbols(shrinker, thorough);
  lower_dims(shrinker, thorough);
  while (drop_an_axis(shrinker) || shorten_a_list(shrinker)) {
  }
}

}  // namespace shapefuzz
