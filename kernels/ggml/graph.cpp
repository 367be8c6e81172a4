#include "kernels/ggml/graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "kernels/ggml/blocks.hpp"

namespace kernels::ggml {
namespace {

constexpr Dims usual_order = {0, 1, 2, 3};

// Returns the strides in elements, in ggml's order. The case's stride along a dim of 1 is
// arbitrary, so it is replaced with the one that ggml would use.
Dims strides_of(const TensorView& tensor, const Dims& dims) {
  Dims strides{};
  std::int64_t whole = 1;
  for (int dim = 0; dim < GGML_MAX_DIMS; ++dim) {
    strides[dim] = dims[dim] == 1 ? whole : tensor.strides[tensor.shape.size() - 1 - dim];
    whole = std::max(whole, strides[dim] * dims[dim]);
  }
  return strides;
}

Dims reordered(const Dims& values, const Dims& order) {
  return {values[order[0]], values[order[1]], values[order[2]], values[order[3]]};
}

bool has_no_gaps(const Dims& dims, const Dims& strides) {
  return strides == Dims{1, dims[0], dims[0] * dims[1], dims[0] * dims[1] * dims[2]};
}

}  // namespace

Dims dims_of(Call& call, Ints shape) {
  if (shape.size() > GGML_MAX_DIMS) call.unsupported("a tensor has at most 4 dims");
  Dims dims = {1, 1, 1, 1};
  std::reverse_copy(shape.begin(), shape.end(), dims.begin());
  return dims;
}

Named<ggml_type> type_of(DType dtype) {
  // No signature takes a type that ggml lacks.
  static const std::map<DType, Named<ggml_type>> types = {
      {DType::f16, NAMED(GGML_TYPE_F16)}, {DType::bf16, NAMED(GGML_TYPE_BF16)},
      {DType::f32, NAMED(GGML_TYPE_F32)}, {DType::f64, NAMED(GGML_TYPE_F64)},
      {DType::i8, NAMED(GGML_TYPE_I8)},   {DType::i16, NAMED(GGML_TYPE_I16)},
      {DType::i32, NAMED(GGML_TYPE_I32)}, {DType::i64, NAMED(GGML_TYPE_I64)}};
  return types.at(dtype);
}

std::string name_of(Node node) {
  return node.number < 0 ? "nullptr" : "t" + std::to_string(node.number);
}

Node Graph::input(int index, const Dims& dims) {
  const TensorView& tensor = *call_.input(index);
  const Node node = add_4d(NAMED(ggml_new_tensor_4d), type_of(tensor.dtype), dims);
  inputs_.push_back({node.tensor, tensor.data});
  if (context_ == nullptr) source_ += name_of(node) + "->data = " + input_name(index) + ";\n";
  return node;
}

// Builds a strided input as ggml's users would: a view whose dims are in memory order, and then a
// permutation.
Node Graph::input(int index) {
  const TensorView& tensor = *call_.input(index);
  const Dims own_dims = dims_of(call_, tensor.shape);
  if (tensor.elements == 0) return input(index, own_dims);

  Dims own_strides = strides_of(tensor, own_dims);
  if (std::ranges::count(own_strides, 1) == 0) {
    const auto* spare = std::ranges::find(own_dims, 1);
    if (spare == own_dims.end()) call_.unsupported("a view needs a dim whose stride is 1");
    own_strides[spare - own_dims.begin()] = 1;
  }
  Dims order = usual_order;
  std::ranges::sort(order, {}, [&](std::int64_t dim) {
    return std::tuple(own_strides[dim], own_dims[dim], dim);
  });
  const Dims dims = reordered(own_dims, order);
  const Dims strides = reordered(own_strides, order);

  Node node;
  if (has_no_gaps(dims, strides)) {
    node = input(index, dims);
  } else {
    std::int64_t extent = 1;
    for (int dim = 0; dim < GGML_MAX_DIMS; ++dim) extent += (dims[dim] - 1) * strides[dim];
    const int size = size_of(tensor.dtype);
    node = add(NAMED(ggml_view_4d), input(index, {extent, 1, 1, 1}), dims[0], dims[1], dims[2],
               dims[3], strides[1] * size, strides[2] * size, strides[3] * size, 0);
  }
  return order == usual_order ? node : add_4d(NAMED(ggml_permute), node, order);
}

Block new_block(std::size_t bytes) {
  Block block(shapefuzz::allocate_guarded(bytes, GGML_MEM_ALIGN), shapefuzz::free_guarded);
  if (!block) shapefuzz::stop_run("there is no memory for a tensor of ggml's");
  return block;
}

Node Graph::blocks(int values, int scales) {
  static const std::map<DType, Named<ggml_type>> types = {{DType::i8, NAMED(GGML_TYPE_Q8_0)},
                                                          {DType::i4, NAMED(GGML_TYPE_Q4_0)},
                                                          {DType::f4e2m1, NAMED(GGML_TYPE_MXFP4)}};
  const TensorView& q = *call_.input(values);
  const TensorView& d = *call_.input(scales);
  const Node node = add_4d(NAMED(ggml_new_tensor_4d), types.at(q.dtype), dims_of(call_, q.shape));
  const int bits = info_of(q.dtype).bits;
  const int flip = q.dtype == DType::i4 ? 0x88 : 0;
  const std::size_t bytes = bytes_of(q) + bytes_of(d);
  if (context_ == nullptr) {
    heading_ = fmt::format("#include <cstring>\n\n{}\n", source_of_pack_blocks);
    source_ += fmt::format("{}->data = pack_blocks(allocate<char>({}), {}, {}, {}, {}, {}, {});\n",
                           name_of(node), bytes, input_name(values), bits, flip, input_name(scales),
                           size_of(d.dtype), d.elements);
  } else {
    void* to = packed_.emplace_back(new_block(bytes)).get();
    inputs_.push_back(
        {node.tensor, pack_blocks(to, q.data, bits, flip, d.data, size_of(d.dtype), d.elements)});
  }
  return node;
}

Node Graph::widened(Node node) {
  return call_.input(0)->dtype == DType::f32 ? node
                                             : add(NAMED(ggml_cast), node, NAMED(GGML_TYPE_F32));
}

Node Graph::as_activations(Node node) {
  return call_.attr_text("activations") == "f32" ? widened(node) : node;
}

Node Graph::narrowed(Node node) {
  const DType dtype = call_.output(0).dtype;
  return dtype == DType::f32 ? node : add(NAMED(ggml_cast), node, type_of(dtype));
}

Node Graph::without_dim(Node node, int dim) {
  Dims places = usual_order;
  std::rotate(places.begin() + dim, places.end() - 1, places.end());
  return add_4d(NAMED(ggml_permute), node, places);
}

}  // namespace kernels::ggml
