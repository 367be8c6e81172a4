// Kernels with planted faults, each chosen to get another kind of rule. The released version and
// this one must both compile the file. A model wrote it.
//
// -DMOVED moves each fault to cases just outside its rule.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <shapefuzz/shapefuzz.hpp>

#ifdef MOVED
#define FAULT(released, moved) (moved)
#else
#define FAULT(released, moved) (released)
#endif

namespace {

using Call = shapefuzz::Call;

// Spoils every element of the output, whatever the right answer is.
float spoiled(float right, bool is_faulty) {
  if (!is_faulty) return right;
  return std::fabs(right) < 1000 ? right + 2000 : 0;
}

void negate(Call& call, bool is_faulty) {
  const float* x = call.in<float>("x");
  float* y = call.out<float>("y");
  for (int64_t i = 0, n = call.elements("x"); i < n; ++i) y[i] = spoiled(-x[i], is_faulty);
}

}  // namespace

// Symbols, shapes and the way that the call is made.

#define NEG(name, signature, released, moved) \
  SHAPEFUZZ_KERNEL(name, signature) { negate(call, FAULT(released, moved)); }
#define VECTOR "Neg(x: f32[n]) -> y"
#define MATRIX "Neg(x: f32[rows, cols]) -> y"
#define ANY_SHAPE "Neg(x: f32[...]) -> y"

NEG(symbol_at_least, VECTOR, call["n"] > 32, call["n"] == 32)
NEG(symbol_at_most, VECTOR, call["n"] <= 4, call["n"] == 5)
NEG(symbol_remainder, VECTOR, call["n"] > 16 && call["n"] % 8 != 0, call["n"] == 24)
NEG(symbol_product, "Neg(x: f32[a, b, c]) -> y", call["a"] * call["b"] > 24,
    call["a"] * call["b"] == 24)
NEG(symbol_difference, MATRIX, call["rows"] > call["cols"], call["rows"] == call["cols"])
NEG(symbol_divisor, MATRIX, call["cols"] > 0 && call["rows"] % call["cols"] != 0,
    call["rows"] == 2 * call["cols"])
NEG(shape_size, MATRIX, call.elements("x") > 64, call.elements("x") == 64)
NEG(shape_rank, ANY_SHAPE, call.shape("x").size() == 3, call.shape("x").size() == 2)
NEG(shape_dim, ANY_SHAPE, call.shape("x").size() > 0 && call.dim("x", -1) == 3,
    call.shape("x").size() > 0 && call.dim("x", -1) == 4)
NEG(call_integer_variant, VECTOR " varying threads=1|2|4", call.attr("threads") == 4,
    call.attr("threads") == 2)
NEG(call_word_variant, VECTOR " varying isa=plain|sse|avx",
    std::strcmp(call.attr_text("isa"), "sse") == 0, std::strcmp(call.attr_text("isa"), "avx") == 0)
NEG(call_in_place, VECTOR " with maybe_in_place", call.in<float>("x") == call.out<float>("y"),
    call.in<float>("x") != call.out<float>("y"))

SHAPEFUZZ_KERNEL(shape_empty, ANY_SHAPE) {
  if (call.elements("x") == FAULT(0, 1)) call.reject("too short");
  negate(call, false);
}

SHAPEFUZZ_KERNEL(symbol_alternatives, MATRIX) {
  negate(call, false);
  const bool overruns = call["rows"] == FAULT(3, 4) || call["cols"] == 5;
  if (overruns) call.out<float>("y")[call.elements("y")] = 0;
}

// Layouts.

namespace {

void negate_strided(Call& call, bool is_faulty) {
  for (int64_t i = 0; i < call["n"]; ++i)
    call.out<float>("y")[i] = spoiled(-call.in<float>("x")[i * call.stride("x", 0)], is_faulty);
}

}  // namespace

SHAPEFUZZ_KERNEL(layout_dense, "Neg(x: f32[n] strided) -> y where n > 1") {
  negate_strided(call, FAULT(call.stride("x", 0) != 1, call.stride("x", 0) == 1));
}

SHAPEFUZZ_KERNEL(layout_stride, "Neg(x: f32[n] strided) -> y where n > 1") {
  negate_strided(call, call.stride("x", 0) == FAULT(2, 3));
}

SHAPEFUZZ_KERNEL(layout_offset, "Neg(x: f32[n] unaligned) -> y") {
  const bool is_aligned = reinterpret_cast<uintptr_t>(call.in<float>("x")) % 16 == 0;
  negate(call, FAULT(!is_aligned, is_aligned));
}

SHAPEFUZZ_KERNEL(layout_two_inputs, "Add(a: f32[n] strided, b: f32[n] strided) -> y where n > 1") {
  const int64_t a_step = call.stride("a", 0);
  const int64_t b_step = call.stride("b", 0);
  for (int64_t i = 0; i < call["n"]; ++i) {
    const float sum = call.in<float>("a")[i * a_step] + call.in<float>("b")[i * b_step];
    call.out<float>("y")[i] = spoiled(sum, FAULT(a_step != b_step, a_step == b_step));
  }
}

// Types. There is a kernel for each, since the released rules name a type by its number.

namespace {

template <class Bits>
void copy_bits(Call& call, bool is_faulty) {
  // This bit is the highest of a float's exponent, and a bool has only its lowest.
  const Bits flipped = sizeof(Bits) == 1 ? 1 : Bits{1} << (8 * sizeof(Bits) - 2);
  for (int64_t i = 0; i < call["n"]; ++i)
    call.out<Bits>("y")[i] = call.in<Bits>("x")[i] ^ (is_faulty ? flipped : 0);
}

void copy(Call& call, bool is_faulty) {
  const auto dtype = call.dtype("x");
  if (dtype == "f64" || dtype == "i64") return copy_bits<uint64_t>(call, is_faulty);
  if (dtype == "f32" || dtype == "i32") return copy_bits<uint32_t>(call, is_faulty);
  if (dtype == "f16" || dtype == "bf16" || dtype == "i16")
    return copy_bits<uint16_t>(call, is_faulty);
  copy_bits<uint8_t>(call, is_faulty);
}

}  // namespace

#define COPY(name, dtypes, released, moved)                              \
  SHAPEFUZZ_KERNEL(name, "Transpose(x: " dtypes "[n], perm=[0]) -> y") { \
    const auto dtype = call.dtype("x");                                  \
    copy(call, FAULT(released, moved));                                  \
  }
#define EVERY_DTYPE "f16|bf16|f32|f64|i8|i16|i32|i64|u8|bool"

COPY(dtype_f16, EVERY_DTYPE, dtype == "f16", dtype == "bf16")
COPY(dtype_bf16, EVERY_DTYPE, dtype == "bf16", dtype == "f32")
COPY(dtype_f32, EVERY_DTYPE, dtype == "f32", dtype == "f64")
COPY(dtype_f64, EVERY_DTYPE, dtype == "f64", dtype == "i8")
COPY(dtype_i8, EVERY_DTYPE, dtype == "i8", dtype == "i16")
COPY(dtype_i16, EVERY_DTYPE, dtype == "i16", dtype == "i32")
COPY(dtype_i32, EVERY_DTYPE, dtype == "i32", dtype == "i64")
COPY(dtype_i64, EVERY_DTYPE, dtype == "i64", dtype == "u8")
COPY(dtype_u8, EVERY_DTYPE, dtype == "u8", dtype == "bool")
COPY(dtype_bool, EVERY_DTYPE, dtype == "bool", dtype == "u8")
COPY(dtype_all_but_one, "f16|f32|f64", !(dtype == "f32"), dtype == "f32")
COPY(dtype_floats, "f16|f32|i8|i32", dtype == "f16" || dtype == "f32", dtype == "i32")

// Indices.

namespace {

template <class Index, class Test>
void gather(Call& call, const Test& is_faulty) {
  const int64_t n = call["n"];
  for (int64_t i = 0; i < call["k"]; ++i) {
    const int64_t id = call.in<Index>("ids")[i];
    call.out<float>("y")[i] = spoiled(call.in<float>("x")[(id + n) % n], is_faulty(id));
  }
}

}  // namespace

#define GATHER(ids) "Gather(x: f32[n], ids: " ids ", axis=0) -> y where n > 1"

SHAPEFUZZ_KERNEL(dtype_of_second_input, GATHER("i32|i64[k] in 0..n")) {
  if (call.dtype("ids") == "i32") {
    gather<int32_t>(call, [](int64_t) { return FAULT(true, false); });
  } else {
    gather<int64_t>(call, [](int64_t) { return FAULT(false, true); });
  }
}

SHAPEFUZZ_KERNEL(index_lowest, GATHER("i64[k] in -n..n")) {
  gather<int64_t>(call, [&](int64_t id) { return id == FAULT(0, 1) - call["n"]; });
}

SHAPEFUZZ_KERNEL(index_highest, GATHER("i64[k] in 0..n")) {
  gather<int64_t>(call, [&](int64_t id) { return id == call["n"] - FAULT(1, 2); });
}

SHAPEFUZZ_KERNEL(index_beyond_symbol, GATHER("i64[k] in 0..n")) {
  gather<int64_t>(call, [&](int64_t id) { return FAULT(id >= call["k"], id == call["k"] - 1); });
}

// Attributes and optional inputs.

namespace {

// A softmax along any axis.
void softmax(Call& call, bool is_faulty) {
  const auto rank = static_cast<int64_t>(call.shape("x").size());
  const int64_t axis = (call.attr("axis") + rank) % rank;
  const int64_t length = call.dim("x", axis);
  int64_t step = 1;
  for (int64_t after = axis + 1; after < rank; ++after) step *= call.dim("x", after);
  for (int64_t line = 0; length > 0 && line < call.elements("x") / length; ++line) {
    const int64_t start = line / step * step * length + line % step;
    const float* x = call.in<float>("x") + start;
    double sum = 0;
    for (int64_t i = 0; i < length; ++i) sum += std::exp(double{x[i * step]});
    for (int64_t i = 0; i < length; ++i) {
      call.out<float>("y")[start + i * step] =
          spoiled(static_cast<float>(std::exp(double{x[i * step]}) / sum), is_faulty);
    }
  }
}

}  // namespace

SHAPEFUZZ_KERNEL(attribute_integer, "Softmax(x: f32[rows, cols] in -8..8, axis=0|1) -> y") {
  softmax(call, call.attr("axis") == FAULT(1, 0));
}

SHAPEFUZZ_KERNEL(attribute_last_axis, "Softmax(x: f32[...] in -8..8, axis=*) -> y") {
  const auto rank = static_cast<int64_t>(call.shape("x").size());
  const bool is_last = (call.attr("axis") + rank) % rank == rank - 1;
  softmax(call, FAULT(!is_last, is_last));
}

SHAPEFUZZ_KERNEL(attribute_real, "LeakyRelu(x: f32[n], alpha=0.5|0.25) -> y") {
  const auto alpha = call.attr<float>("alpha");
  for (int64_t i = 0; i < call["n"]; ++i) {
    const float x = call.in<float>("x")[i];
    call.out<float>("y")[i] = spoiled(x < 0 ? alpha * x : x, alpha == FAULT(0.25F, 0.5F));
  }
}

SHAPEFUZZ_KERNEL(attribute_word,
                 "Pad(x: f32[n], pads=[0, 0], mode=constant|edge|wrap) -> y where n > 0") {
  copy(call, std::strcmp(call.attr_text("mode"), FAULT("edge", "wrap")) == 0);
}

SHAPEFUZZ_KERNEL(attribute_list,
                 "MaxPool(x: f32[1, 1, n] finite, kernel_shape=[1], strides=[1]|[2]|[3]) -> y "
                 "where n > 0") {
  const int64_t step = call.attr_list("strides")[0];
  for (int64_t i = 0; i * step < call["n"]; ++i)
    call.out<float>("y")[i] = spoiled(call.in<float>("x")[i * step], step == FAULT(3, 2));
}

SHAPEFUZZ_KERNEL(attribute_optional_input, "Clip(x: f32[n] finite, low?: f32[] finite) -> y") {
  const bool has_low = call.has("low");
  for (int64_t i = 0; i < call["n"]; ++i) {
    const float x = call.in<float>("x")[i];
    call.out<float>("y")[i] =
        spoiled(has_low ? std::max(x, *call.in<float>("low")) : x, FAULT(has_low, !has_low));
  }
}

// Values of single elements, and of whole rows.

#define ELEMENT(name, released, moved)                               \
  SHAPEFUZZ_KERNEL(name, VECTOR) {                                   \
    for (int64_t i = 0; i < call["n"]; ++i) {                        \
      const float x = call.in<float>("x")[i];                        \
      call.out<float>("y")[i] = spoiled(-x, FAULT(released, moved)); \
    }                                                                \
  }

ELEMENT(value_nan, std::isnan(x), std::isinf(x))
ELEMENT(value_infinity, std::isinf(x), std::isnan(x))
ELEMENT(value_minus_infinity, x == -INFINITY, x == INFINITY)
ELEMENT(value_negative, x < 0, x > 0)
ELEMENT(value_half, std::fabs(x - std::trunc(x)) == 0.5F, std::fabs(x) == 1)
ELEMENT(value_subnormal, std::fpclassify(x) == FP_SUBNORMAL, x > 1e-37F && x < 1e-10F)
ELEMENT(value_large, x >= 1000, x > 20 && x < 400)
ELEMENT(value_band, x >= 20 && x <= 40, x > 100 && x < 400)
ELEMENT(value_band_of_magnitudes, std::fabs(x) >= 20 && std::fabs(x) <= 40,
        std::fabs(x) > 100 && std::fabs(x) < 400)

#define INTEGER(name, released, moved)                                 \
  SHAPEFUZZ_KERNEL(name, "Neg(x: i32[n] in -9999..9999) -> y") {       \
    for (int64_t i = 0; i < call["n"]; ++i) {                          \
      const int32_t x = call.in<int32_t>("x")[i];                      \
      call.out<int32_t>("y")[i] = FAULT(released, moved) ? 20000 : -x; \
    }                                                                  \
  }

INTEGER(value_zero, x == 0, x == 1)
INTEGER(value_maximum, x >= 100, x > 4 && x < 40)
INTEGER(value_minimum, x <= -100, x<-4 && x> - 40)
INTEGER(value_significant_bits, x != 0 && std::abs(x) / (x & -x) >= 256, x == 3)

#define ROW(name, released, moved)                                                   \
  SHAPEFUZZ_KERNEL(name, "Neg(x: f32[rows, cols] finite) -> y where cols > 1") {     \
    for (int64_t at = 0, cols = call["cols"]; at < call.elements("x"); at += cols) { \
      const float* x = call.in<float>("x") + at;                                     \
      [[maybe_unused]] const double low = *std::min_element(x, x + cols);            \
      const double high = *std::max_element(x, x + cols);                            \
      for (int64_t i = 0; i < cols; ++i)                                             \
        call.out<float>("y")[at + i] = spoiled(-x[i], FAULT(released, moved));       \
    }                                                                                \
  }

ROW(row_negative, high < 0, low > 0)
ROW(row_maximum, high <= -100, high > -40 && high < -1)
ROW(row_span, high - low >= 100, high - low > 10 && high - low < 40)

// A fault that needs an earlier call in the same process.

SHAPEFUZZ_KERNEL(stale_length, VECTOR " where 0 < n <= 4") {
  static const int64_t first_length = call["n"];
  negate(call, call["n"] != first_length);
}
