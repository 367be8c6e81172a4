// VarlenAttention, attention over a ragged batch, as in FlashAttention's varlen functions. The
// tokens of all sequences lie end to end in [token, head, depth]. `q_offsets` and `k_offsets` say
// where each sequence starts, and end with the total. Without `k_offsets`, keys start where queries
// do. A causal mask or a window lines up a sequence's last query with its last key.

#include "oracles/operators/sequence_attention.hpp"

namespace shapefuzz::attention {
namespace {

constexpr int q_offsets = 3;
constexpr int k_offsets = 4;

void draw_ragged(Choices& choose, Draft& draft) {
  choose.plan_dims(5);
  const int64_t keys = choose.dim();
  const bool has_own_keys = choose.chance(60);
  const int64_t queries = has_own_keys ? choose.dim() : keys;
  const int64_t batch = choose.dim({.min = 1, .max = 8});
  const Sizes n = draw_heads(choose, draft);
  draft.attr("is_causal", int64_t{choose.chance(50)});
  draw_window_size(choose, draft, "right_window_size");
  draft.input({queries, n.query_heads, n.depth});
  draft.input({keys, n.heads, n.depth});
  draft.input({keys, n.heads, n.value_depth});
  draft.input({batch + 1});
  if (has_own_keys) draft.input({batch + 1});
}

Inferred infer_ragged(const Case& c) {
  if (c.input(query).rank() != 3 || c.input(key).rank() != 3 || c.input(value).rank() != 3)
    return invalid("q, k and v are not all of rank 3");
  const Tensor& offsets = c.input(q_offsets);
  if (offsets.rank() != 1 || offsets.size() == 0 ||
      (c.has_input(k_offsets) && c.input(k_offsets).shape != offsets.shape))
    return invalid("the offsets are not lists of one length");
  if (!c.has_input(k_offsets) && c.input(key).dim(0) != c.input(query).dim(0))
    return invalid("q and k share their offsets, but differ in their tokens");
  Inferred inferred = infer_from_heads(c);
  inferred.validity = inferred.validity & check_flags(c, {"is_causal"});
  if (offsets.size() == 1 && c.input(query).dim(0) + c.input(key).dim(0) > 0)
    inferred.validity = inferred.validity & out_of_contract("there are tokens, but no sequence");
  return inferred;
}

Domain domain_ragged(const Case& c, int input) {
  if (input < q_offsets) return domain_of_floats(input);
  return {.structure = offsets_to(c.input(input == q_offsets ? query : key).dim(0))};
}

const auto formula = on_floats([](const Case& c, const auto& in, OutputTypes out) {
  const Buffer<int64_t> query_starts = c.integers(q_offsets);
  const Buffer<int64_t> key_starts = c.integers(c.has_input(k_offsets) ? k_offsets : q_offsets);
  Buffer<Sequence> sequences;
  for (std::size_t index = 0; index + 1 < query_starts.size(); ++index) {
    Sequence sequence = {query_starts[index], query_starts[index + 1] - query_starts[index]};
    for (int64_t row = key_starts[index]; row < key_starts[index + 1]; ++row)
      sequence.key_rows.push_back(row);
    sequences.push_back(std::move(sequence));
  }
  return attend_to_sequences(c, in, out, sequences);
});

Expected reference(const Case& c, OutputTypes out) {
  for (const int input : {q_offsets, k_offsets}) {
    if (c.has_input(input) && !domain_ragged(c, input).structure->admits(c.input(input)))
      return out_of_contract("the offsets do not rise from 0 to the number of tokens");
  }
  return evaluate(*formula, c, out);
}

const bool registered = register_operator({
    .name = "VarlenAttention",
    .inputs = {{"q", float_types},
               {"k", float_types},
               {"v", float_types},
               {"q_offsets", index_types, TypeGroup::second},
               {"k_offsets", index_types, TypeGroup::second, true}},
    .attributes = {integer_attribute("is_causal", 0),
                   {"scale", AttributeType::real},
                   real_attribute("softcap", 0),
                   integer_attribute("left_window_size", -1),
                   integer_attribute("right_window_size", -1)},
    .outputs = {"y", "lse"},
    .draw = draw_ragged,
    .infer = infer_ragged,
    .domain = domain_ragged,
    .formula = formula,
    .reference = reference,
    .work =
        [](const Case& c) { return work_of_pairs(c, c.input(query).dim(0) * c.input(key).dim(0)); },
    .is_in_onnx = false,
});

}  // namespace
}  // namespace shapefuzz::attention
