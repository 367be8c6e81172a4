// Registers ggml's convolutions and pools as targets. ggml pads both ends of an axis equally, has
// no bias, and supports only one group or one group per channel. Its parameters list the width
// first.

#include <fmt/format.h>

#include "kernels/ggml/backend.hpp"

namespace kernels::ggml {
namespace {

using Convolution1d = decltype(NAMED(ggml_conv_1d));
using Convolution2d = decltype(NAMED(ggml_conv_2d));

bool is_direct(Call& call) { return call.attr_text("convolution") == "direct"; }

Builder convolution_1d(Convolution1d function) {
  return [=](Graph& graph, Call& call) -> Results {
    const Node x = graph.as_activations(graph.input(0));
    return {
        graph.narrowed(graph.add(function, graph.input(1), x, call["sw"], call["pw"], call["dw"]))};
  };
}

Builder convolution_2d(Convolution2d by_im2col, Convolution2d direct) {
  return [=](Graph& graph, Call& call) -> Results {
    const Node x = graph.as_activations(graph.input(0));
    const Node y = graph.add(is_direct(call) ? direct : by_im2col, graph.input(1), x, call["sw"],
                             call["sh"], call["pw"], call["ph"], call["dw"], call["dh"]);
    // The result may have its channels innermost, if the input has, so it is copied even in f32.
    return {graph.add(NAMED(ggml_cast), y, type_of(call.dtype("x")))};
  };
}

// ggml has only 4 dims, so the first two axes of each tensor are merged.
Results convolution_3d(Graph& graph, Call& call) {
  const std::int64_t channels = call["c"];
  const Node x =
      graph.as_activations(graph.input(0, {call["w"], call["h"], call["z"], call["n"] * channels}));
  const Node kernel = graph.input(1, {call["kw"], call["kh"], call["kz"], call["o"] * channels});
  return {graph.narrowed(
      is_direct(call)
          ? graph.add(NAMED(ggml_conv_3d_direct), kernel, x, call["sw"], call["sh"], call["sz"],
                      call["pw"], call["ph"], call["pz"], call["dw"], call["dh"], call["dz"],
                      channels, call["n"], call["o"])
          : graph.add(NAMED(ggml_conv_3d), kernel, x, channels, call["sw"], call["sh"], call["sz"],
                      call["pw"], call["ph"], call["pz"], call["dw"], call["dh"], call["dz"]))};
}

// Both transposed convolutions assert that their data is f32.
Results transposed_1d(Graph& graph, Call& call) {
  const Node x = graph.widened(graph.input(0));
  return {
      graph.narrowed(graph.add(NAMED(ggml_conv_transpose_1d), graph.input(1), x, call["s"], 0, 1))};
}

Results transposed_2d(Graph& graph, Call& call) {
  const Node x = graph.widened(graph.input(0));
  return {
      graph.narrowed(graph.add(NAMED(ggml_conv_transpose_2d_p0), graph.input(1), x, call["s"]))};
}

Builder pool_1d(Named<ggml_op_pool> kind) {
  return [=](Graph& graph, Call& call) -> Results {
    return {graph.narrowed(
        graph.add(NAMED(ggml_pool_1d), graph.input(0), kind, call["kw"], call["sw"], call["pw"]))};
  };
}

Builder pool_2d(Named<ggml_op_pool> kind) {
  return [=](Graph& graph, Call& call) -> Results {
    return {graph.narrowed(graph.add(NAMED(ggml_pool_2d), graph.input(0), kind, call["kw"],
                                     call["kh"], call["sw"], call["sh"], call["pw"], call["ph"]))};
  };
}

// Formats `pattern` with each letter of `axes`, and joins the results: "hw" and "s{}" give "sh,
// sw".
std::string for_each_axis(std::string_view axes, const char* pattern) {
  std::vector<std::string> parts;
  for (const char axis : axes) parts.push_back(fmt::format(fmt::runtime(pattern), axis));
  return fmt::to_string(fmt::join(parts, ", "));
}

// These two return the end of a signature. The upper limits are not ggml's: they keep strides and
// padding small, so that large sizes go to the tensors' dims.
std::string convolving(std::string_view axes) {
  return fmt::format("strides=[{0}], pads=[{1}, {1}], dilations=[{2}]) -> y where {3}",
                     for_each_axis(axes, "s{}"), for_each_axis(axes, "p{}"),
                     for_each_axis(axes, "d{}"),
                     for_each_axis(axes,
                                   "{0} > 0, k{0} > 0, 0 < s{0} <= 6, p{0} <= 4, 0 < d{0} <= 3, "
                                   "{0} + 2 * p{0} > d{0} * (k{0} - 1)"));
}

std::string pooling(std::string_view axes) {
  return fmt::format(
      "kernel_shape=[{0}], strides=[{1}], pads=[{2}, {2}]) -> y where {3}",
      for_each_axis(axes, "k{}"), for_each_axis(axes, "s{}"), for_each_axis(axes, "p{}"),
      for_each_axis(axes, "{0} > 0, 0 < s{0} <= 6, p{0} < k{0}, {0} + 2 * p{0} >= k{0}"));
}

constexpr const char* both_ways = "convolution=im2col|direct, activations=f32|same seldom";

[[maybe_unused]] const bool has_window_operators = register_rows({
    // clang-format off
    {"Conv(x: f32|f16[n, c, h, w] strided, kernel: f32|f16[o, c, kh, kw], " + convolving("hw"),
     convolution_2d(NAMED(ggml_conv_2d), NAMED(ggml_conv_2d_direct)), "", both_ways},
    {"Conv(x: f32|f16[n, c, h, w] strided, kernel: f32|f16[c, 1, kh, kw] strided, group=c, " + convolving("hw") + ", c > 0",
     convolution_2d(NAMED(ggml_conv_2d_dw), NAMED(ggml_conv_2d_dw_direct)), "depthwise", both_ways},
    {"Conv(x: f32|f16[n, c, z, h, w], kernel: f32|f16[o, c, kz, kh, kw], " + convolving("zhw"),
     convolution_3d, "3d", both_ways},
    // In one dimension, im2col asserts that the kernel is f16.
    {"Conv(x: f16[n, c, w] strided, kernel: f16[o, c, kw], " + convolving("w"),
     convolution_1d(NAMED(ggml_conv_1d)), "1d", "activations=f32|same"},
    // ggml_conv_1d_dw reaches an assertion unless the batch is 1.
    {"Conv(x: f16[1, c, w], kernel: f16[c, 1, kw] strided, group=c, " + convolving("w") + ", c > 0",
     convolution_1d(NAMED(ggml_conv_1d_dw)), "depthwise_1d", "activations=f32|same"},
    {"ConvTranspose(x: f32|f16[n, c, h, w] strided, kernel: f32|f16[c, o, kh, kw] strided, strides=[s, s]) -> y "
     "where h > 0, w > 0, kh > 0, kw > 0, 0 < s <= 6", transposed_2d},
    // ggml_conv_transpose_1d asserts a batch of 1, no padding and no dilation.
    {"ConvTranspose(x: f32|f16[1, c, w] strided, kernel: f32|f16[c, o, kw] strided, strides=[s]) -> y "
     "where w > 0, kw > 0, 0 < s <= 6", transposed_1d, "1d"},
    {"MaxPool(x: f32|f16[n, c, h, w] strided, " + pooling("hw"), pool_2d(NAMED(GGML_OP_POOL_MAX))},
    {"MaxPool(x: f32|f16[n, c, w] strided, " + pooling("w"), pool_1d(NAMED(GGML_OP_POOL_MAX)), "1d"},
    // ggml's 2-D average counts the padding, and its 1-D average does not.
    {"AveragePool(x: f32|f16[n, c, h, w] strided, count_include_pad=1, " + pooling("hw"), pool_2d(NAMED(GGML_OP_POOL_AVG))},
    {"AveragePool(x: f32|f16[n, c, w] strided, " + pooling("w"), pool_1d(NAMED(GGML_OP_POOL_AVG)), "1d"},
    // clang-format on
});

}  // namespace
}  // namespace kernels::ggml
