// Registers PyTorch's matrix products and attention as targets.

#include "kernels/torch/table.hpp"

namespace kernels::pytorch {
namespace {

void matmul(Program& p) { p.finish("matmul", {p.in(0), p.in(1)}); }

void gemm(Program& p) {
  const auto operand = [&](int input, const char* is_transposed) {
    return p.flag(is_transposed) ? p.aten("t", {p.in(input)}) : p.in(input);
  };
  const auto factor = [&](const char* name) -> Argument {
    const auto value = p.call.attr<double>(name);
    if (is_float(p.dtype())) return value;
    p.decline_if(value != std::trunc(value) || std::fabs(value) >= 0x1p31,
                 "torch.addmm scales integers by integers");
    return static_cast<int64_t>(value);
  };
  const Value a = operand(0, "transA");
  const Value b = operand(1, "transB");
  if (!p.has(2) && p.call.attr<double>("alpha") == 1) return p.finish("mm", {a, b});
  p.finish("addmm", {p.has(2) ? p.in(2) : p.aten("new_zeros", {a, DimList()}), a, b},
           {{"beta", p.has(2) ? factor("beta") : 0}, {"alpha", factor("alpha")}});
}

enum Input : std::uint8_t { query, key, value, mask, past_key, past_value };

// With rank 3, the heads lie side by side in the last axis.
int64_t heads_of(const Program& p, Input input) {
  if (p.rank(input) == 4) return p.dim(input, 1);
  const char* name = input == query ? "q_num_heads" : "kv_num_heads";
  p.decline_if(!p.call.has(name) || p.call.attr(name) < 1, "PyTorch is given heads as an axis");
  return p.call.attr(name);
}

Value by_head(Program& p, Input input) {
  if (p.rank(input) == 4) return p.in(input);
  const int64_t heads = heads_of(p, input);
  const Value split =
      p.aten("unflatten.int", {p.in(input), 2, DimList{heads, p.dim(input, 2) / heads}});
  return p.aten("transpose.int", {split, 1, 2});
}

Value with_cache(Program& p, Input fresh, Input past) {
  if (!p.has(past)) return by_head(p, fresh);
  p.decline_if(p.rank(past) != 4, "PyTorch is not given the cache");
  return p.aten("cat", {Values{p.in(past), by_head(p, fresh)}, 2});
}

// Builds an explicit causal mask. PyTorch documents that is_causal cannot be combined with a mask,
// and that its diagonal starts at the first key, which is wrong when there are cached keys.
Value causal_mask(Program& p) {
  const int64_t cached = p.has(past_key) ? p.dim(past_key, 2) : 0;
  const Value all = p.aten("ones", {DimList{p.dim(query, -2), cached + p.dim(key, -2)}},
                           {{"dtype", DType::boolean}, {"device", SameDevice()}});
  const Value seen = p.aten("tril", {all, cached});
  if (!p.has(mask)) return seen;
  if (p.dtype(mask) == DType::boolean) return p.aten("logical_and", {seen, p.in(mask)});
  return p.aten("where.ScalarOther", {seen, p.in(mask), -double{INFINITY}});
}

// Declines a case that PyTorch cannot take or reads differently from ONNX. The rules on types are
// from the documentation of scaled_dot_product_attention.
void decline_other_meanings(const Program& p) {
  const auto is_broadcast = [](int64_t a, int64_t b) { return a != b && (a == 1 || b == 1); };
  for (const Input input : {query, key, value}) {
    p.decline_if(p.rank(input) != p.rank(query) || p.rank(input) < 3 || p.rank(input) > 4,
                 "PyTorch takes any number of batch axes");
    p.decline_if(is_broadcast(p.dim(input, 0), p.dim(query, 0)), "PyTorch broadcasts the batch");
  }
  p.decline_if(p.dtype(value) != p.dtype(query), "q, k and v must have one type");
  p.decline_if(p.has(mask) && p.dtype(mask) != DType::boolean && p.dtype(mask) != p.dtype(query),
               "a float mask has the type of q");
  p.decline_if(heads_of(p, key) != heads_of(p, value), "k and v may differ in their heads");
  p.decline_if(p.has(past_key) != p.has(past_value), "PyTorch is not given the cache");
}

void attention(Program& p) {
  decline_other_meanings(p);
  const bool builds_mask = p.flag("is_causal") && (p.has(mask) || p.has(past_key));
  Keywords keywords;
  if (builds_mask || p.has(mask))
    keywords.emplace_back("attn_mask", builds_mask ? causal_mask(p) : p.in(mask));
  if (p.flag("is_causal") && !builds_mask) keywords.emplace_back("is_causal", true);
  if (p.call.has("scale")) keywords.emplace_back("scale", p.call.attr<double>("scale"));
  if (heads_of(p, query) != heads_of(p, key)) keywords.emplace_back("enable_gqa", true);
  const Value y =
      p.aten("scaled_dot_product_attention",
             {by_head(p, query), with_cache(p, key, past_key), with_cache(p, value, past_value)},
             keywords);
  p.answer({p.rank(query) == 4
                ? y
                : p.aten("flatten.using_ints", {p.aten("transpose.int", {y, 1, 2}), 2})});
}

// scaled_dot_product_attention has no softcap, and only the first output.
[[maybe_unused]] const bool has_product_operators = register_rows({
    // clang-format off
    {"Attention(q: float[...], k: float[...], v: float[...], attn_mask?: float|bool[...], past_key?: float[...], past_value?: float[...], is_causal=*, q_num_heads=*, kv_num_heads=*, scale=*) -> y", attention, flash},
    {"Gemm(*)", gemm, takes_out | onednn},
    {"MatMul(*)", matmul, takes_out | onednn},
    {"Attention(q: float[...], k: float[...], v: float[...], is_causal=*, q_num_heads=*, kv_num_heads=*, scale=*) -> y backward(dy) -> dq, dk, dv", attention, flash},
    {"MatMul(a: float[...], b: float[...]) -> y backward(dy) -> da, db", matmul, onednn},
    // clang-format on
});

}  // namespace
}  // namespace kernels::pytorch
