// Translates ONNX's means, matrix products, convolutions and pools into TFLite operators. The
// layouts are from ParseConv2D and its neighbours, in Arm NN's TfLiteParser.cpp: images are NHWC,
// and weights are OHWI or, for a depthwise convolution, 1HWO.

#include <algorithm>
#include <numeric>

#include "kernels/armnn/translations.hpp"

namespace kernels::arm_nn {
namespace {

using std::int32_t;
using Options = std::vector<lite::Option>;

const Dims first_axis_last = {1, 2, 3, 0};

// Appends an attribute's width and height, which are two fields in that order.
void add_pair(Planner& plan, Options& options, const char* attribute, lite::Symbol width,
              const char* height) {
  const Dims pair = plan.call.has(attribute) ? plan.attribute(attribute) : Dims{1, 1};
  plan.require(pair.size() == 2, "TFLite's windows have two axes");
  options.push_back({width, static_cast<int32_t>(pair[1])});
  options.push_back({{height, width.number + 1}, static_cast<int32_t>(pair[0])});
}

// Returns the options that convolutions and pools all start with. The only paddings are SAME (0),
// which is ONNX's SAME_UPPER, and VALID (1).
Options window_options(Planner& plan) {
  Options options = {{{"padding", 0}, static_cast<std::int8_t>(plan.chose("auto_pad", "VALID"))}};
  add_pair(plan, options, "strides", {"stride_w", 1}, "stride_h");
  return options;
}

Options dilated_window_options(Planner& plan, int field) {
  Options options = window_options(plan);
  add_pair(plan, options, "dilations", {"dilation_w_factor", field}, "dilation_h_factor");
  return options;
}

// Weights are [outputs, inputs]. Without keep_num_dims, the input is flattened to fit them.
Planner& fully_connected(Planner& plan, const Dims& order_of_weights) {
  plan.op({"FULLY_CONNECTED", 9}, {"FullyConnectedOptions", 8},
          {{{"keep_num_dims", 2}, std::int8_t{1}}});
  return plan.operand(0).weights(1, order_of_weights);
}

}  // namespace

// MEAN reduces only the axes that it lists, as with noop_with_empty_axes=1.
Plan mean(Planner& plan) {
  plan.require_rank_up_to(4, "Arm NN takes the mean of at most 4 axes");  // MeanLayer.cpp
  Dims axes = plan.attribute("axes");
  if (axes.empty() && plan.call.attr("noop_with_empty_axes") == 0) {
    axes.resize(plan.shape(0).size());
    std::iota(axes.begin(), axes.end(), 0);
  }
  plan.op({"MEAN", 40}, {"ReducerOptions", 27},
          {{{"keep_dims", 0}, plan.call.attr<std::int8_t>("keepdims")}});
  return plan.operand(0).list(axes).outputs();
}

Plan matmul(Planner& plan) { return fully_connected(plan, {1, 0}).outputs(); }

Plan gemm(Planner& plan) {
  plan.require(plan.shape(0).size() == 2, "FULLY_CONNECTED takes more than matrices");
  const bool is_transposed = plan.call.attr("transB") != 0;
  fully_connected(plan, is_transposed ? Dims() : Dims{1, 0});
  if (plan.has_input(2)) {
    const Dims bias = plan.shape(2);
    plan.require(plan.call.has_output_shapes() ? bias == Dims{plan.call.output(0).shape[1]}
                                               : bias.size() == 1,
                 "FULLY_CONNECTED's bias is not broadcast");
  }
  return plan.weights(2).outputs();
}

Plan convolution(Planner& plan) {
  plan.op({"CONV_2D", 3}, {"Conv2DOptions", 1}, dilated_window_options(plan, 4));
  return plan.operand(0, to_nhwc).weights(1, to_nhwc).weights(2).nhwc_output();
}

Plan depthwise_convolution(Planner& plan) {
  Options options = dilated_window_options(plan, 5);
  options.push_back({{"depth_multiplier", 3}, static_cast<int32_t>(plan.call["multiplier"])});
  plan.op({"DEPTHWISE_CONV_2D", 4}, {"DepthwiseConv2DOptions", 2}, std::move(options));
  return plan.operand(0, to_nhwc).weights(1, first_axis_last).weights(2).nhwc_output();
}

// TRANSPOSE_CONV is told the shape of its output, and works out the padding from that
// (transpose_conv.cc). Arm NN's parser gives it no bias, dilations or groups.
Plan transposed_convolution(Planner& plan) {
  plan.require(plan.call.has_output_shapes(), "TRANSPOSE_CONV needs the shape of its output");
  plan.require(plan.chose("auto_pad", "VALID") ||
                   std::ranges::all_of(plan.attribute("output_padding"),
                                       [](std::int64_t amount) { return amount == 0; }),
               "SAME has no output_padding");
  plan.require(plan.shape(0).size() == 4, "TFLite's windows have two axes");
  plan.op({"TRANSPOSE_CONV", 67}, {"TransposeConvOptions", 49}, window_options(plan));
  plan.list(permuted(Planner::dims_of(plan.call.output(0).shape), to_nhwc));
  return plan.weights(1, first_axis_last).operand(0, to_nhwc).nhwc_output();
}

// TFLite's pools have no dilations and no ceil_mode, and an average never counts padding
// (ParsePool).
Plan pool(Planner& plan, lite::Symbol code) {
  Options options = window_options(plan);
  add_pair(plan, options, "kernel_shape", {"filter_width", 3}, "filter_height");
  return plan.op(code, {"Pool2DOptions", 5}, std::move(options)).operand(0, to_nhwc).nhwc_output();
}

}  // namespace kernels::arm_nn
