// ONNX GlobalAveragePool: the mean of each channel of each instance.

#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

int64_t places_of(const Case& c) { return c.input(0).shape.from(2).elements(); }

Inferred infer(const Case& c) {
  const Tensor& x = c.input(0);
  if (x.rank() < 2) return invalid("the rank is below 2");
  const TensorType y{x.dtype, x.shape.slice(0, 2) + Shape::filled(x.rank() - 2, 1)};
  if (x.rank() == 2) return {y, out_of_contract("there is no spatial axis")};
  const bool lacks_terms = places_of(c) == 0 && y.shape.elements() > 0;
  return {y, lacks_terms ? unspecified("nothing has no mean") : Validity()};
}

const bool registered = register_operator({
    .name = "GlobalAveragePool",
    .inputs = {{"x", float_types}},
    .draw =
        [](Choices& choose, Draft& draft) {
          const int places = choose.weighted({25, 60, 15}) + 1;
          choose.plan_dims(places + 2);
          Shape shape = choose.dims(2);
          for (int axis = 0; axis < places; ++axis)
            shape.push_back(choose.dim({.min = choose.chance(2) ? 0 : 1}));
          draft.input(shape);
        },
    .infer = infer,
    .domain = [](const Case& c, int) { return Domain{.terms = places_of(c)}; },
    .formula = on_floats([]<class T>(const Case& c, const Inputs<T>& in, OutputTypes out) {
      return compute_flat(out[0].shape, [&, places = places_of(c)](int64_t channel) {
        return mean(sum_of<T>(in[0].along({channel * places, 1, places})), places);
      });
    }),
});

}  // namespace
}  // namespace shapefuzz
