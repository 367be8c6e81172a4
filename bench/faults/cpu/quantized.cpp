// Quantized kernels: int8 with zero points, 4-bit and fp8 weights, and scales for each block.

#include <shapefuzz/float_bits.hpp>

#include "bench/faults/cpu/numbers.hpp"

namespace pairs {

using shapefuzz::DType;

// NaN becomes `low`.
float clamped(float value, float low, float high) {
  return value > low ? (value < high ? value : high) : low;
}

int nibble_at(const uint8_t* bytes, int64_t position) {
  return bytes[position / 2] >> (position % 2 * 4) & 15;
}

// The fault: ties are rounded away from zero, where ONNX rounds them to even.
FAULT_PAIR(quantize_ties, rounding, numerical, "x[1] scale[] zero[]",
           "QuantizeLinear(x: f32[n], scale: f32[], zero: i8[]) -> y") {
  const float inverse = 1 / *call.in<float>("scale");
  const float zero = *call.in<int8_t>("zero");
  const float* x = call.in<float>("x");
  auto* y = call.out<int8_t>("y");
  for (int64_t i = 0, n = call["n"]; i < n; ++i) {
    const float steps = is_faulty ? std::round(x[i] * inverse) : std::nearbyint(x[i] * inverse);
    y[i] = static_cast<int8_t>(clamped(steps + zero, -128, 127));
  }
}

// The fault: nothing is saturated, so a number above 448 becomes NaN.
FAULT_PAIR(quantize_fp8_overflow, saturation, numerical, "x[1] scale[]",
           "QuantizeLinear(x: f32[n] no_nan, scale: f32[], output_dtype=f8e4m3) -> y") {
  const float scale = *call.in<float>("scale");
  const float* x = call.in<float>("x");
  auto* y = call.out<uint8_t>("y");
  for (int64_t i = 0, n = call["n"]; i < n; ++i)
    y[i] = shapefuzz::float_bits(DType::f8e4m3,
                                 is_faulty ? x[i] / scale : clamped(x[i] / scale, -448, 448));
}

// The fault: each row is taken to start at a whole byte, which is not so if the width is odd.
FAULT_PAIR(
    dequantize_odd_rows, packing, structural, "x[2, 1] scale[2, 1]",
    "DequantizeLinear(x: i4[rows, cols], scale: f16[rows, (cols + 15) / 16], axis=1, block_size=16) -> y") {
  const int64_t cols = call["cols"], blocks = ceil_div(cols, 16);
  const auto* x = call.in<uint8_t>("x");
  const Half* scale = call.in<Half>("scale");
  Half* y = call.out<Half>("y");
  for (int64_t row = 0, rows = call["rows"]; row < rows; ++row) {
    const int64_t first = is_faulty ? row * (cols / 2) * 2 : row * cols;
    for (int64_t col = 0; col < cols; ++col) {
      const int value = (nibble_at(x, first + col) ^ 8) - 8;
      y[row * cols + col] = Half(static_cast<float>(value) * float(scale[row * blocks + col / 16]));
    }
  }
}

// The fault: the range is not widened to hold 0, so data of one sign gets the wrong scale.
FAULT_PAIR(dynamic_quantize_range, boundary, numerical, "x[1]",
           "DynamicQuantizeLinear(x: f32[n]) -> y, scale, zero where n > 0") {
  const int64_t n = call["n"];
  const float* x = call.in<float>("x");
  float low = is_faulty ? x[0] : 0;
  float high = low;
  for (int64_t i = 0; i < n; ++i) {
    low = std::fmin(low, x[i]);
    high = std::fmax(high, x[i]);
  }
  const float scale = high == low ? 1 : (high - low) / 255;
  const float zero = std::nearbyint(clamped(-low / scale, 0, 255));
  auto* y = call.out<uint8_t>("y");
  for (int64_t i = 0; i < n; ++i)
    y[i] = static_cast<uint8_t>(clamped(std::nearbyint(x[i] / scale) + zero, 0, 255));
  *call.out<float>("scale") = scale;
  *call.out<uint8_t>("zero") = static_cast<uint8_t>(zero);
}

// The fault: pairs of products are added with saturation to 16 bits, as by x86's pmaddubsw.
FAULT_PAIR(matmul_integer_pairs, saturation, numerical, "a[1, 2] b[2, 1]",
           "MatMulInteger(a: u8[m, 2 * k], b: i8[2 * k, n]) -> y where k <= 16384") {
  const int64_t depth = 2 * call["k"], n = call["n"];
  const auto* a = call.in<uint8_t>("a");
  const auto* b = call.in<int8_t>("b");
  auto* y = call.out<int32_t>("y");
  for (int64_t at = 0, size = call["m"] * n; at < size; ++at) {
    const uint8_t* row = a + at / n * depth;
    int64_t sum = 0;
    for (int64_t i = 0; i < depth; i += 2) {
      const int64_t pair = row[i] * b[i * n + at % n] + row[i + 1] * b[(i + 1) * n + at % n];
      sum += is_faulty ? larger(smaller(pair, 32767), -32768) : pair;
    }
    y[at] = static_cast<int32_t>(sum);
  }
}

// The fault: the zero points are expanded out of the sum, and their own product is left out.
FAULT_PAIR(
    qlinear_matmul_zero_points, zero_point, structural,
    "a[1, 1] sa[] za[] b[1, 1] sb[1] zb[1] sy[] zy[]",
    "QLinearMatMul(a: u8[m, k], sa: f32[], za: u8[], b: i8[k, n], sb: f32[n], zb: i8[n], sy: f32[], zy: u8[]) -> y") {
  const int64_t k = call["k"], n = call["n"], za = *call.in<uint8_t>("za");
  const auto* a = call.in<uint8_t>("a");
  const auto* b = call.in<int8_t>("b");
  const auto* zb = call.in<int8_t>("zb");
  const float* sb = call.in<float>("sb");
  const float sa = *call.in<float>("sa"), sy = *call.in<float>("sy"), zy = *call.in<uint8_t>("zy");
  auto* y = call.out<uint8_t>("y");
  for (int64_t at = 0, size = call["m"] * n; at < size; ++at) {
    const int64_t row = at / n, col = at % n;
    int64_t products = 0, row_sum = 0, col_sum = 0;
    for (int64_t i = 0; i < k; ++i) {
      products += int64_t{a[row * k + i]} * b[i * n + col];
      row_sum += a[row * k + i];
      col_sum += b[i * n + col];
    }
    const int64_t sum =
        products - za * col_sum - zb[col] * row_sum + (is_faulty ? 0 : k * za * zb[col]);
    y[at] = static_cast<uint8_t>(
        clamped(std::nearbyint(static_cast<float>(sum) * (sa * sb[col] / sy)) + zy, 0, 255));
  }
}

// The fault: padding is filled with 0, and not with the zero point that stands for 0.
FAULT_PAIR(
    qlinear_conv_padding, zero_point, structural,
    "x[1, 1, 1] sx[] zx[] w[1, 1, 3] sw[] zw[] sy[] zy[] bias[1]",
    "QLinearConv(x: i8[1, c, len], sx: f32[], zx: i8[], w: i8[o, c, 3], sw: f32[], zw: i8[] in 0..=0, "
    "sy: f32[], zy: i8[], bias: i32[o], pads=[1, 1]) -> y where c > 0, len > 0") {
  const int64_t channels = call["c"], length = call["len"], zx = int64_t{*call.in<int8_t>("zx")};
  const auto* x = call.in<int8_t>("x");
  const auto* w = call.in<int8_t>("w");
  const auto* bias = call.in<int32_t>("bias");
  const float multiplier = *call.in<float>("sx") * *call.in<float>("sw") / *call.in<float>("sy");
  const float zy = *call.in<int8_t>("zy");
  auto* y = call.out<int8_t>("y");
  for (int64_t at = 0, size = call["o"] * length; at < size; ++at) {
    int64_t sum = bias[at / length];
    for (int64_t tap = 0; tap < channels * 3; ++tap) {
      const int64_t place = at % length + tap % 3 - 1;
      const int64_t padding = is_faulty ? 0 : zx;
      const int64_t value = place < 0 || place >= length ? padding : x[tap / 3 * length + place];
      sum += (value - zx) * w[at / length * channels * 3 + tap];
    }
    y[at] = static_cast<int8_t>(
        std::nearbyint(clamped(static_cast<float>(sum) * multiplier + zy, -128, 127)));
  }
}

// The fault: the fixed-point multipliers have 6 bits of fraction, which is off by several steps.
FAULT_PAIR(
    qlinear_add_fixed_point, precision, numerical, "a[1] sa[] za[] b[1] sb[] zb[] sy[] zy[]",
    "QLinearAdd(a: i8[n], sa: f32[] in 0.01..1, za: i8[], b: i8[n], sb: f32[] in 0.01..1, zb: i8[], "
    "sy: f32[] in 0.1..10, zy: i8[]) -> y with error(steps=1)") {
  constexpr int shift = is_faulty ? 6 : 20;
  const float unit = (1 << shift) / *call.in<float>("sy");
  const int64_t ma = std::lrint(*call.in<float>("sa") * unit),
                mb = std::lrint(*call.in<float>("sb") * unit);
  const int64_t constant =
      (1 << (shift - 1)) - ma * *call.in<int8_t>("za") - mb * *call.in<int8_t>("zb");
  const int64_t zy = int64_t{*call.in<int8_t>("zy")};
  const auto* a = call.in<int8_t>("a");
  const auto* b = call.in<int8_t>("b");
  auto* y = call.out<int8_t>("y");
  for (int64_t i = 0, n = call["n"]; i < n; ++i)
    y[i] = static_cast<int8_t>(
        larger(smaller(((constant + a[i] * ma + b[i] * mb) >> shift) + zy, 127), -128));
}

// The fault: every block of a row uses the zero point of the first.
FAULT_PAIR(
    w4_matmul_zero_points, zero_point, structural, "a[1, 16] b[1, 16] scale[1, 2] zero[1, 2]",
    "BlockScaledMatMul(a: f32[m, 8 * g], b: u4[n, 8 * g], scale: f16[n, g], zero: u4[n, g], block_size=8) -> y") {
  const int64_t n = call["n"], groups = call["g"];
  const auto* b = call.in<uint8_t>("b");
  const auto* zero = call.in<uint8_t>("zero");
  const Half* scale = call.in<Half>("scale");
  const float* all = call.in<float>("a");
  float* y = call.out<float>("y");
  for (int64_t at = 0, size = call["m"] * n; at < size; ++at) {
    const float* a = all + at / n * groups * 8;
    float sum = 0;
    for (int64_t group = 0; group < groups; ++group) {
      const int64_t block = at % n * groups + group;
      float products = 0, inputs = 0;
      for (int64_t i = 0; i < 8; ++i) {
        products += a[group * 8 + i] * static_cast<float>(nibble_at(b, block * 8 + i));
        inputs += a[group * 8 + i];
      }
      const int offset = nibble_at(zero, is_faulty ? block - group : block);
      sum += (products - inputs * static_cast<float>(offset)) * float(scale[block]);
    }
    y[at] = sum;
  }
}

// The fault: the exponent of a scale is given a bias of 126.
FAULT_PAIR(
    mxfp4_matmul_exponent_bias, encoding, numerical, "a[1, 32] b[1, 32] scale[1, 1]",
    "BlockScaledMatMul(a: bf16[m, 32 * g], b: f4e2m1[n, 32 * g], scale: f8e8m0[n, g]) -> y") {
  constexpr float sizes[] = {0, 0.5, 1, 1.5, 2, 3, 4, 6};
  const int64_t n = call["n"], depth = 32 * call["g"];
  const BFloat16* a = call.in<BFloat16>("a");
  const auto* b = call.in<uint8_t>("b");
  const auto* scale = call.in<uint8_t>("scale");
  auto* y = call.out<BFloat16>("y");
  for (int64_t at = 0, size = call["m"] * n; at < size; ++at) {
    float sum = 0;
    for (int64_t i = 0; i < depth; ++i) {
      const int64_t position = at % n * depth + i;
      const int code = nibble_at(b, position);
      const BFloat16 weight = std::ldexp(code < 8 ? sizes[code] : -sizes[code - 8],
                                         scale[position / 32] - (is_faulty ? 126 : 127));
      sum += a[at / n * depth + i] * weight;
    }
    y[at] = sum;
  }
}

// The fault: a partial last block of the depth is given the scales of the block before it.
FAULT_PAIR(
    fp8_matmul_last_block, vector_tail, structural, "a[1, 17] b[1, 17] sb[1, 2] a_scale[1, 2]",
    "BlockScaledMatMul(a: f8e4m3[m, k], b: f8e4m3[n, k], sb: f32[(n + 15) / 16, (k + 15) / 16], "
    "a_scale: f32[m, (k + 15) / 16], block_size=16, block_rows=16) -> y") {
  const int64_t n = call["n"], k = call["k"], blocks = ceil_div(k, 16);
  const auto* a = call.in<uint8_t>("a");
  const auto* b = call.in<uint8_t>("b");
  const float* sa = call.in<float>("a_scale");
  const float* sb = call.in<float>("sb");
  float* y = call.out<float>("y");
  for (int64_t at = 0, size = call["m"] * n; at < size; ++at) {
    const int64_t row = at / n, col = at % n;
    float sum = 0;
    for (int64_t block = 0; block < blocks; ++block) {
      float part = 0;
      for (int64_t i = block * 16; i < smaller(block * 16 + 16, k); ++i) {
        part += static_cast<float>(shapefuzz::float_value(DType::f8e4m3, a[row * k + i]) *
                                   shapefuzz::float_value(DType::f8e4m3, b[col * k + i]));
      }
      const int64_t scaled_as = is_faulty ? smaller(block, larger(k / 16 - 1, 0)) : block;
      sum += part * (sa[row * blocks + scaled_as] * sb[col / 16 * blocks + scaled_as]);
    }
    y[at] = sum;
  }
}

}  // namespace pairs
