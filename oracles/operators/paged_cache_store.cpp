// PagedCacheStore: writes each token's key and value to its slot of a paged cache, which is
// [page, slot, head, depth]. `slots` numbers the slots through all the pages, and -1 skips a token.
// The outputs are the two caches after the store.

#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

enum Input : std::uint8_t { key, value, key_cache, value_cache, slots };

void draw(Choices& choose, Draft& draft) {
  choose.plan_dims(5);
  const Shape pages = {choose.dim({.min = 1}), choose.one_of<int64_t>({2, 1, 4, 16, 3})};
  const int64_t tokens = choose.dim({.max = 2 * pages.elements()});
  const Shape key_row = choose.dims(2);
  const Shape value_row = choose.chance(15) ? key_row.with(1, choose.integer(1, 8)) : key_row;
  draft.input(Shape{tokens} + key_row);
  draft.input(Shape{tokens} + value_row);
  draft.input(pages + key_row);
  draft.input(pages + value_row);
  draft.input({tokens});
}

Inferred infer(const Case& c) {
  if (c.input(slots).rank() != 1 || c.input(key_cache).rank() != 4 ||
      c.input(value_cache).rank() != 4)
    return invalid("slots is not a list, or a cache is not of rank 4");
  if (c.input(key_cache).shape.slice(0, 3) != c.input(value_cache).shape.slice(0, 3))
    return invalid("the caches differ in their pages or heads");
  for (const auto [rows, cache] : {std::pair(key, key_cache), std::pair(value, value_cache)}) {
    if (c.input(rows).shape != c.input(slots).shape + c.input(cache).shape.from(2))
      return invalid("the keys or values do not suit the slots and the cache");
  }
  return Buffer<TensorType>{c.input(key_cache), c.input(value_cache)};
}

StructurePtr valid_slots(const Case& c) {
  return indices_keeping({.range = {0, c.input(key_cache).shape.slice(0, 2).elements() - 1},
                          .distinct = IndexPromises::Distinct::everywhere,
                          .filler = -1});
}

Tensor after_storing(const Tensor& rows, Tensor cache, const Tensor& slot_of) {
  cache.layout = {};
  const int64_t size = cache.shape.from(2).elements();
  for (int64_t token = 0; token < slot_of.size(); ++token) {
    const int64_t slot = slot_of.integer(token);
    for (int64_t i = 0; slot >= 0 && i < size; ++i)
      cache.copy_element(slot * size + i, rows, token * size + i);
  }
  return cache;
}

Expected reference(const Case& c, OutputTypes /*out*/) {
  if (!valid_slots(c)->admits(c.input(slots)))
    return out_of_contract("a slot is out of range, or is named twice");
  return Expected(after_storing(c.input(key), c.input(key_cache), c.input(slots))) +
         after_storing(c.input(value), c.input(value_cache), c.input(slots));
}

const bool registered = register_operator({
    .name = "PagedCacheStore",
    .inputs = {{"key", all_types},
               {"value", all_types},
               {"key_cache", all_types},
               {"value_cache", all_types},
               {"slots", index_types, TypeGroup::own}},
    .outputs = {"new_key_cache", "new_value_cache"},
    .required_outputs = 2,
    .draw = draw,
    .infer = infer,
    .domain =
        [](const Case& c, int input) {
          return Domain{.structure = input == slots ? valid_slots(c) : nullptr};
        },
    .reference = reference,
    .computes_values = false,
    .is_in_onnx = false,
});

}  // namespace
}  // namespace shapefuzz
