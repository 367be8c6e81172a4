// Translates ONNX's convolutions, pools and normalisations into MXNet's operators.

#include <algorithm>

#include "kernels/mxnet/translations.hpp"

namespace kernels::mxnet {
namespace {

using shapefuzz::Call;
using shapefuzz::Ints;

Ints spatial(Ints shape) { return {shape.data() + 2, shape.size() - 2}; }

// Passes the ONNX attribute `ours` as MXNet's parameter `theirs`. Declines an empty list, which
// would mean the default to MXNet.
void add_list(Invocation& invocation, Call& call, const char* ours, const char* theirs) {
  if (!call.has(ours)) return;
  if (call.attr_list(ours).empty()) call.unsupported("an empty list is MXNet's default");
  invocation.parameters.push_back(tuple(theirs, call.attr_list(ours)));
}

// Returns MXNet's `pad`, which has one entry for both ends of an axis.
Ints padding(Call& call) {
  const Ints pads = call.attr_list("pads");
  const Ints before(pads.data(), pads.size() / 2);
  if (!std::equal(before.begin(), before.end(), before.end(), pads.end()))
    call.unsupported("MXNet pads both ends of an axis alike");
  return before;
}

Invocation windows(const char* op, Call& call, Ints kernel) {
  Invocation invocation{op, {tuple("kernel", kernel)}};
  add_list(invocation, call, "strides", "stride");
  if (call.has("pads")) invocation.parameters.push_back(tuple("pad", padding(call)));
  return invocation;
}

Ints weight_shape(Call& call) {
  const Ints shape = call.shape("w");
  if (shape.size() < 2) call.unsupported("num_filter cannot be read from these weights");
  return shape;
}

Invocation filters(const char* op, Call& call, std::int64_t count) {
  Invocation invocation =
      windows(op, call,
              call.has("kernel_shape") ? call.attr_list("kernel_shape") : spatial(call.shape("w")));
  add_list(invocation, call, "dilations", "dilate");
  invocation.parameters.insert(
      invocation.parameters.end(),
      {integer("num_filter", count), integer("num_group", call.attr("group")),
       flag("no_bias", !call.has("bias"))});
  return invocation;
}

// Returns whether the last window starts in the padding. MXNet documents that a "full" pooling
// keeps such a window, and ONNX drops it.
bool has_window_in_padding(Call& call) {
  const Ints lengths = spatial(call.shape("x"));
  for (int axis = 0; axis < lengths.size(); ++axis) {
    const std::int64_t pad = call.has("pads") ? padding(call)[axis] : 0;
    const std::int64_t stride = call.has("strides") ? call.attr_list("strides")[axis] : 1;
    const std::int64_t room = lengths[axis] + 2 * pad - call.attr_list("kernel_shape")[axis];
    if ((room + stride - 1) / stride * stride >= lengths[axis] + pad) return true;
  }
  return false;
}

Invocation pooling(const char* type, Call& call) {
  Invocation invocation = windows("Pooling", call, call.attr_list("kernel_shape"));
  invocation.parameters.push_back(word("pool_type", type));
  if (call.attr("ceil_mode") == 0) return invocation;
  if (call.has_output_shapes() && has_window_in_padding(call))
    call.unsupported("MXNet keeps a last window that starts in the padding");
  invocation.parameters.push_back(word("pooling_convention", "full"));
  return invocation;
}

}  // namespace

Invocation convolution(Call& call) { return filters("Convolution", call, weight_shape(call)[0]); }

Invocation deconvolution(Call& call) {
  // "Computes 1D or 2D transposed convolution", says its documentation.
  if (call.shape("x").size() > 4) call.unsupported("Deconvolution is 1D or 2D");
  Invocation invocation =
      filters("Deconvolution", call, weight_shape(call)[1] * call.attr("group"));
  add_list(invocation, call, "output_padding", "adj");
  return invocation;
}

Invocation max_pooling(Call& call) { return pooling("max", call); }

Invocation average_pooling(Call& call) {
  Invocation invocation = pooling("avg", call);
  invocation.parameters.push_back(flag("count_include_pad", call.attr("count_include_pad") != 0));
  return invocation;
}

Invocation batch_norm(Call& call) {
  // "Assume the input has more than one dimension", says its documentation.
  if (call.shape("x").size() == 1) call.unsupported("BatchNorm needs an axis of channels");
  return {"BatchNorm", {real("eps", call.attr<double>("epsilon")), flag("fix_gamma", false)}};
}

// MXNet's LayerNorm normalises one axis, where ONNX's takes all from `axis` on. Its documentation
// requires gamma and beta to have that axis's length.
Invocation layer_norm(Call& call) {
  for (const char* name : {"scale", "bias"}) {
    if (call.has_output_shapes() &&
        (call.shape(name).size() != 1 || call.dim(name, 0) != call.dim("x", -1)))
      call.unsupported("LayerNorm does not broadcast gamma and beta");
  }
  return {"LayerNorm", {real("eps", call.attr<double>("epsilon"))}};
}

Invocation fully_connected(Call& call) {
  return {"FullyConnected", {integer("num_hidden", call["n"]), flag("no_bias", !call.has("c"))}};
}

}  // namespace kernels::mxnet
