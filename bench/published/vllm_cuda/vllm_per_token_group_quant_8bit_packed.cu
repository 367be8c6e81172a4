// vLLM's quantization in groups of 128, with scales that are powers of two, four to a word.

#include <algorithm>
#include <cmath>

#include <shapefuzz/torch.hpp>

#include "libtorch_stable/quantization/w8a8/fp8/per_token_group_quant.cu"
#include "stable.hpp"

// The words are stored by columns, and each column is padded to a multiple of four rows.
static void quantize(shapefuzz::Call& call, double least, double most) {
  const int64_t t = call["t"], words = (call["g"] + 3) / 4;
  auto q = shapefuzz::stable_tensor(call, "q");
  auto scales = stable(
      shapefuzz::tensor(call, "s").view(at::kInt).as_strided({t, words}, {1, (t + 3) / 4 * 4}));
  per_token_group_quant_8bit_packed(shapefuzz::stable_tensor(call, "x"), q, scales, 128,
                                    call.attr<float>("eps"), least, most);
}

// Fills q, and gives each group's exponent to `store`. All padding is zero.
template <class Call, class Store>
static void reference(Call& call, float most, Store store) {
  call.compute_in(shapefuzz::DType::f32);
  const auto x = call.in("x");
  for (int64_t row = 0; row < call["t"]; ++row) {
    for (int64_t group = 0; group < call["g"]; ++group) {
      float top = call.template attr<float>("eps");
      for (int64_t i = 128 * group; i < 128 * (group + 1); ++i)
        top = std::max<float>(top, std::abs(x(row, i).value()));
      const int power = std::ceil(std::log2(double(std::max(top / most, 1e-10f))));
      store(row, group, power + 127);
      for (int64_t i = 128 * group; i < 128 * (group + 1); ++i) {
        const double scaled = std::ldexp(x(row, i).value(), -power);
        if (most == 127)
          call.out_integers("q")(row, i) = int64_t(scaled);
        else
          call.out("q")(row, i) = scaled;
      }
    }
  }
}

#define INPUT "(x: f16|bf16[t, 128 * g] finite dense, eps=1e-10|0.01"

// q may have the padding rows too. The last column of words ends without padding.
#define PADDED(name, type)     \
  name INPUT                   \
      ", pad=pad) -> q: " type \
      "[t + pad, 128 * g], s: u8[4 * (t + (g - 1) / 4 * ((t + 3) / 4 * 4))] where t > 0, g > 0, t + pad <= (t + 3) / 4 * 4 typical g in 32|56"

SHAPEFUZZ_KERNEL(to_fp8, PADDED("ToFp8", "f8e4m3")) { quantize(call, -448, 448); }

// Nothing says how an integer is rounded.
SHAPEFUZZ_KERNEL(to_int8, PADDED("ToInt8", "i8") " with error(steps=1)") {
  quantize(call, -128, 127);
}

static void padded(shapefuzz::ReferenceCall& call, float most) {
  const int64_t rows = (call["t"] + 3) / 4 * 4;
  reference(call, most, [&](int64_t row, int64_t group, int exponent) {
    call.out_integers("s")[(group / 4 * rows + row) * 4 + group % 4] = exponent;
  });
}

SHAPEFUZZ_REFERENCE(ToFp8) { padded(call, 448); }
SHAPEFUZZ_REFERENCE(ToInt8) { padded(call, 127); }

// With no padding rows, the scales have a row for each token.
SHAPEFUZZ_KERNEL(
    whole_tiles,
    "Whole" INPUT
    ") -> q: f8e4m3[t, 128 * g], s: u8[t, (g + 3) / 4, 4] layout(1, 0, 2) where t > 0, g > 0, t % 4 == 0") {
  quantize(call, -448, 448);
}

SHAPEFUZZ_REFERENCE(Whole) {
  reference(call, 448, [&](int64_t row, int64_t group, int exponent) {
    call.out_integers("s")(row, group / 4, group % 4) = exponent;
  });
}
