// BlockScaledMatMul, the product with quantized weights that LLM servers run: y = a w^T, where w is
// [n, k] and w = (b - b_zero_point) * b_scale. One scale covers `block_size` elements of each of
// `block_rows` rows of b, and the last blocks may be partial. If `a` is quantized too, `a_scale`
// has a scale for each block of each of its rows.
//
// This covers AWQ and GPTQ (u4 with zero points), ggml's Q4_0 and Q8_0, OCP's MX formats (scales in
// f8e8m0, blocks of 32) and fp8 weights in tiles of 128 by 128.

#include "oracles/operators/matmul.hpp"
#include "oracles/operators/quantization.hpp"
#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

enum Input : std::uint8_t { a, b, b_scale, b_zero_point, a_scale };

constexpr DTypeSet output_types = {DType::f32, DType::f16, DType::bf16};

void draw(Choices& choose, Draft& draft) {
  const Shape sizes = choose.dims(3);
  const int64_t m = sizes[0], k = sizes[1], n = sizes[2];
  const auto block_size = choose.one_of<int64_t>({32, 2, 16, 128});
  const int64_t block_rows = choose.chance(20) ? block_size : 1;
  const Shape scales = {block_count(n, block_rows), block_count(k, block_size)};
  draft.attr("block_size", block_size);
  draft.attr("block_rows", block_rows);
  draft.input({m, k});
  draft.input({n, k});
  draft.input(scales);
  choose.chance(40) ? draft.input(scales) : draft.leave_out();
  if (!output_types.contains(draft.dtype)) draft.input({m, scales[1]});
}

Inferred infer(const Case& c) {
  const Tensor& left = c.input(a);
  const Tensor& right = c.input(b);
  if (left.rank() != 2 || right.rank() != 2) return invalid("an operand is not a matrix");
  if (left.dim(1) != right.dim(1)) return invalid("the inner dims differ");
  if (c.attr("block_size") < 1 || c.attr("block_rows") < 1) return invalid("a block is empty");
  const int64_t blocks = block_count(left.dim(1), c.attr("block_size"));
  const Shape scales = {block_count(right.dim(0), c.attr("block_rows")), blocks};
  if (c.input(b_scale).shape != scales ||
      (c.has_input(b_zero_point) && c.input(b_zero_point).shape != scales) ||
      (c.has_input(a_scale) && c.input(a_scale).shape != Shape{left.dim(0), blocks}))
    return invalid("there is not one scale and zero point for each block");
  const DType usual = output_types.contains(left.dtype) ? left.dtype : DType::f32;
  const std::optional<DType> dtype =
      c.has_attr("output_dtype") ? dtype_of_onnx_number(c.attr("output_dtype")) : usual;
  if (!dtype || !output_types.contains(*dtype)) return invalid("the output's type is not a float");
  return TensorType{*dtype, {left.dim(0), right.dim(0)}};
}

Domain domain(const Case& c, int input) {
  if (input == b_scale || input == a_scale) return scale_domain();
  if (!is_float(c.input(input).dtype)) return {.is_quantized = true};
  if (input == b_zero_point) return {.defined = RealRange{0, 0}};
  return {.decidable = RealRange{-16, 16}, .terms = c.input(a).dim(1)};
}

// A kernel may apply the scales to each block's sum, which moves the point at which it overflows.
Arithmetic arithmetic_of(const Case& c, Arithmetic allowed) {
  for (const Input input : {b_scale, a_scale}) {
    if (!c.has_input(input)) continue;
    const Tensor& scales = c.input(input);
    double smallest = 1;
    double largest = 1;
    for (int64_t at = 0; at < scales.size(); ++at) {
      smallest = std::min(smallest, scales.real(at));
      largest = std::max(largest, scales.real(at));
    }
    allowed = scaling_at_any_stage(scaling_at_any_stage(allowed, smallest), largest);
  }
  return allowed;
}

const auto formula = on_floats([]<class T>(const Case& c, const Inputs<T>& in, OutputTypes) {
  const int64_t block_size = c.attr("block_size");
  const int64_t block_rows = c.attr("block_rows");
  // A kernel may sum a * b and a * zero_point apart, and subtract once for each block. Those sums
  // round and overflow by the size of the zero point, even where b equals it.
  const auto terms = static_cast<double>(std::min(block_size, in[a].dim(1)));
  const double apart = 2 * arithmetic().roundoff * terms;
  const double room = 512 * terms;
  const Values<T> left = compute(in[a].shape(), [&](const Index& at) {
    const T x =
        undecided_if(c.has_input(b_zero_point) && !is_surely_finite(in[a][at] * room), in[a][at]);
    return c.has_input(a_scale) ? stored(x * in[a_scale][Index{at[0], at[1] / block_size}]) : x;
  });
  const Values<T> right = compute({in[b].dim(1), in[b].dim(0)}, [&](const Index& at) {
    const Index block = {at[1] / block_rows, at[0] / block_size};
    const T zero = in[b_zero_point][block];
    const T centred =
        in[b][Index{at[1], at[0]}] - zero + T::within(0, apart * std::fabs(zero.value()));
    return stored(centred * stored(in[b_scale][block]));
  });
  return elementwise(
      [](const T& sum) { return undecided_if(std::isinf(sum.value()), after_several_steps(sum)); },
      matmul(left, right));
});

const bool registered = register_operator(with_scales(
    {.name = "BlockScaledMatMul",
     .inputs = {{"a", output_types | quantized_types},
                {"b", quantized_types, TypeGroup::second},
                {"b_scale", scale_types, TypeGroup::own},
                {"b_zero_point", quantized_types, TypeGroup::second, true},
                {"a_scale", scale_types, TypeGroup::own, true}},
     .attributes = {integer_attribute("block_size", 32), integer_attribute("block_rows", 1),
                    dtype_attribute("output_dtype")},
     .draw = draw,
     .infer = infer,
     .domain = domain,
     .arithmetic = arithmetic_of,
     .steps_per_output = [](const Case& c) { return c.input(a).dim(1); },
     .is_in_onnx = false},
    {b_scale, a_scale}, formula));

}  // namespace
}  // namespace shapefuzz
