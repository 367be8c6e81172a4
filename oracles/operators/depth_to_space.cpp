// ONNX DepthToSpace: spreads channels over square blocks of an image. `mode` says whether the
// place in the block (DCR) or the output channel (CRD) varies more slowly among the channels.

#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  choose.plan_dims(5);
  const int64_t block = choose.dim({.min = 1, .max = 8});
  const Shape shape = choose.dims(4);
  draft.attr("blocksize", draft.may_be_invalid && choose.chance(20) ? 0 : block);
  draft.attr("mode", choose.one_of<Name>({"DCR", "CRD"}));
  draft.input(shape.with(1, shape[1] * block * block));
}

Inferred infer(const Case& c) {
  const Tensor& x = c.input(0);
  const int64_t block = c.attr("blocksize");
  if (x.rank() != 4) return invalid("the rank is not 4");
  if (block < 1 || x.dim(1) % block != 0 || x.dim(1) / block % block != 0)
    return invalid("the channels do not fill whole blocks");
  return TensorType{x.dtype,
                    {x.dim(0), x.dim(1) / block / block, Shape{x.dim(2), block}.elements(),
                     Shape{x.dim(3), block}.elements()}};
}

Expected reference(const Case& c, OutputTypes out) {
  const Tensor& x = c.input(0);
  if (x.size() == 0) return Tensor::unset(x.dtype, out[0].shape);
  const int64_t block = c.attr("blocksize");
  const int64_t depth = out[0].shape[1];
  return c.text_attr("mode") == "DCR"
             ? copy_transposed(x, out[0], {x.dim(0), block, block, depth, x.dim(2), x.dim(3)},
                               Shape{0, 3, 4, 1, 5, 2})
             : copy_transposed(x, out[0], {x.dim(0), depth, block, block, x.dim(2), x.dim(3)},
                               Shape{0, 1, 4, 2, 5, 3});
}

const bool registered = register_operator({
    .name = "DepthToSpace",
    .inputs = {{"input", all_types}},
    .attributes = {required({"blocksize"}), word_attribute("mode", {"DCR", "CRD"})},
    .draw = draw,
    .infer = infer,
    .reference = reference,
    .computes_values = false,
});

}  // namespace
}  // namespace shapefuzz
