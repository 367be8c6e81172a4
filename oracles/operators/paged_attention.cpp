// PagedAttention, the decoding step of an LLM server. Each sequence has one query, and its keys and
// values lie in a cache of pages: [page, slot, head, depth]. Row s of `page_table` lists the pages
// of sequence s, and `lengths[s]` counts its keys. Slots that no sequence uses may hold anything.

#include "oracles/operators/sequence_attention.hpp"

namespace shapefuzz::attention {
namespace {

constexpr int page_table = 3;
constexpr int lengths = 4;

void draw_paged(Choices& choose, Draft& draft) {
  choose.plan_dims(6);
  const auto page_size = choose.one_of<int64_t>({2, 1, 4, 16, 3});
  const int64_t pages_each = choose.dim({.min = 1, .max = 64});
  const int64_t pages = choose.dim({.min = 1, .max = 256});
  const int64_t batch = choose.dim({.max = 8});
  const Sizes n = draw_heads(choose, draft);
  draft.input({batch, n.query_heads, n.depth});
  draft.input({pages, page_size, n.heads, n.depth});
  draft.input({pages, page_size, n.heads, n.value_depth});
  draft.input({batch, pages_each});
  draft.input({batch});
}

Inferred infer_paged(const Case& c) {
  const Tensor& q = c.input(query);
  if (q.rank() != 3 || c.input(key).rank() != 4 || c.input(value).rank() != 4)
    return invalid("q is not of rank 3, or a cache is not of rank 4");
  if (c.input(page_table).rank() != 2 || c.input(page_table).dim(0) != q.dim(0) ||
      c.input(lengths).shape != Shape{q.dim(0)})
    return invalid("there is not one row of pages and one length for each sequence");
  return infer_from_heads(c);
}

int64_t longest_sequence(const Case& c) { return c.input(page_table).dim(1) * c.input(key).dim(1); }

Domain domain_paged(const Case& c, int input) {
  if (input == lengths)
    return {.structure = indices_in({0, longest_sequence(c)}, {.mostly_nonzero = true})};
  if (input != page_table) return domain_of_floats(input);
  return {.structure = indices_in({0, c.input(key).dim(0) - 1}, {.mostly_distinct = true})};
}

// Returns nothing if a length, or a page that is used, is out of range.
std::optional<Buffer<Sequence>> sequences_of(const Case& c) {
  if (!all_within(c.input(lengths), {0, longest_sequence(c)})) return std::nullopt;
  const Tensor& table = c.input(page_table);
  const int64_t page_size = c.input(key).dim(1);
  Buffer<Sequence> sequences;
  for (int64_t index = 0; index < table.dim(0); ++index) {
    Sequence sequence = {index, 1};
    for (int64_t step = 0; step < c.input(lengths).integer(index); ++step) {
      const int64_t page = table.integer(index * table.dim(1) + step / page_size);
      if (page < 0 || page >= c.input(key).dim(0)) return std::nullopt;
      sequence.key_rows.push_back(page * page_size + step % page_size);
    }
    sequences.push_back(std::move(sequence));
  }
  return sequences;
}

ElementFlags unused_slots(const Case& c, int input) {
  if (input != key && input != value) return {};
  const std::optional<Buffer<Sequence>> sequences = sequences_of(c);
  if (!sequences) return {};
  ElementFlags flags(c.input(input).size(), 1);
  const int64_t slot_size = c.input(input).shape.from(2).elements();
  for (const Sequence& sequence : *sequences) {
    for (const int64_t row : sequence.key_rows)
      std::fill_n(flags.begin() + row * slot_size, slot_size, 0);
  }
  return flags;
}

const auto formula = on_floats([](const Case& c, const auto& in, OutputTypes out) {
  return attend_to_sequences(c, in, out, *sequences_of(c));
});

const bool registered = register_operator({
    .name = "PagedAttention",
    .inputs = {{"q", float_types},
               {"key_cache", float_types},
               {"value_cache", float_types},
               {"page_table", index_types, TypeGroup::own},
               {"lengths", index_types, TypeGroup::own}},
    .attributes = {{"scale", AttributeType::real},
                   real_attribute("softcap", 0),
                   integer_attribute("left_window_size", -1)},
    .outputs = {"y", "lse"},
    .draw = draw_paged,
    .infer = infer_paged,
    .domain = domain_paged,
    .formula = formula,
    .reference = [](const Case& c, OutputTypes out) -> Expected {
      if (!sequences_of(c)) return out_of_contract("a length or a page is out of range");
      return evaluate(*formula, c, out);
    },
    // With one query, each key is copied for a single use, which costs several multiply-adds.
    .work =
        [](const Case& c) {
          return work_of_pairs(c, 4 * c.input(query).dim(0) * longest_sequence(c));
        },
    .unused = unused_slots,
    .is_in_onnx = false,
});

}  // namespace
}  // namespace shapefuzz::attention
