// ggml's im2col. The weights give only the window's size and the result's type.

#include "ggml_host.hpp"
#include "im2col.cu"

using ggml_host::describe;

// Images and channels may have any strides, but each plane is dense.
SHAPEFUZZ_KERNEL(
    im2col_2d,
    "Im2Col2d(weights: f16|f32[c, kh, kw], x: f32[n, c, h * w] row_strided, strides=[sh, sw], pads=[ph, pw], dilations=[dh, dw])"
    " -> y: [n, (h + 2 * ph - dh * (kh - 1) - 1) / sh + 1, (w + 2 * pw - dw * (kw - 1) - 1) / sw + 1, c * kh * kw]"
    " where n > 0, c > 0, kh > 0, kw > 0, sh > 0, sw > 0, dh > 0, dw > 0, h + 2 * ph > dh * (kh - 1), w + 2 * pw > dw * (kw - 1)") {
  auto weights = describe(call, "weights");
  auto x = ggml_host::split(describe(call, "x"), 0, call["w"], call["h"]);
  ggml_host::run(call, ggml_cuda_op_im2col, describe(call, "y"), {&weights, &x},
                 {call["sw"], call["sh"], call["pw"], call["ph"], call["dw"], call["dh"], 1});
}

SHAPEFUZZ_KERNEL(
    im2col_1d,
    "Im2Col1d(weights: f16|f32[c, kw], x: f32[n, c, w] row_strided, strides=[sw], pads=[pw], dilations=[dw])"
    " -> y: [n, (w + 2 * pw - dw * (kw - 1) - 1) / sw + 1, c * kw]"
    " where n > 0, c > 0, kw > 0, sw > 0, dw > 0, w + 2 * pw > dw * (kw - 1)") {
  auto weights = describe(call, "weights"), x = describe(call, "x");
  ggml_host::run(call, ggml_cuda_op_im2col, describe(call, "y"), {&weights, &x},
                 {call["sw"], 0, call["pw"], 0, call["dw"], 0, 0});
}

namespace {

struct Axis {
  // Returns the input's index for one tap of a window, or -1 in the padding.
  int64_t source(int64_t window, int64_t tap) const {
    const int64_t index = window * stride + tap * dilation - pad;
    return index >= 0 && index < size ? index : -1;
  }
  int64_t windows() const { return (size + 2 * pad - dilation * (taps - 1) - 1) / stride + 1; }

  int64_t size = 1, taps = 1, stride = 1, pad = 0, dilation = 1;
};

void unfold(shapefuzz::ReferenceCall& call, const Axis& down) {
  const Axis across{call["w"], call["kw"], call["sw"], call["pw"], call["dw"]};
  const auto x = call.in("x");
  const auto y = call.out("y");
  const int64_t images = call["n"], channels = call["c"];
  int64_t position = 0;
  for (int64_t image = 0; image < images; ++image)
    for (int64_t i = 0; i < down.windows(); ++i)
      for (int64_t j = 0; j < across.windows(); ++j)
        for (int64_t channel = 0; channel < channels; ++channel)
          for (int64_t tap = 0; tap < down.taps * across.taps; ++tap, ++position) {
            const int64_t row = down.source(i, tap / across.taps);
            const int64_t col = across.source(j, tap % across.taps);
            if (row >= 0 && col >= 0) y[position] = x(image, channel, row * across.size + col);
          }
}

}  // namespace

SHAPEFUZZ_REFERENCE(Im2Col2d) {
  unfold(call, {call["h"], call["kh"], call["sh"], call["ph"], call["dh"]});
}

SHAPEFUZZ_REFERENCE(Im2Col1d) { unfold(call, {}); }
