// MXNet's SequenceMask: overwrites the padding of each sequence with `value`.

#include "oracles/operators/sequences.hpp"

namespace shapefuzz {
namespace {

// Whether `value` can be an element of that type.
bool fits(double value, DType dtype) {
  return is_float(dtype) || (std::fabs(value) < 0x1p53 && value == std::trunc(value) &&
                             range_of(dtype).contains(std::llround(value)));
}

Expected mask(const Case& c, OutputTypes out, const Buffer<int64_t>& lengths) {
  Tensor padding = Tensor::unset(out[0].dtype, {});
  padding.set_real(0, c.real_attr("value"));
  const Values<Element> data(c.input(0));
  const int64_t time = time_axis_of(c);
  return tabulate(out[0], [&](const Index& at) {
    return at[time] < lengths[at[1 - time]] ? data[at] : Element{padding.element(0)};
  });
}

Operator sequence_mask() {
  Operator op = sequence_operator("SequenceMask", mask);
  op.attributes.push_back(real_attribute("value", 0));
  op.draw = [](Choices& choose, Draft& draft) {
    draft.attr("value", is_float(draft.dtype)
                            ? choose.one_of<double>({0, 1, -2.5, -10000, -INFINITY})
                            : choose.one_of<double>({0, 1}));
    draw_mxnet_sequences(choose, draft, choose.integer(0, 1));
  };
  op.reference = [masked = op.reference](const Case& c, OutputTypes out) -> Expected {
    if (!fits(c.real_attr("value"), out[0].dtype))
      return out_of_contract("the value is not one of the data's type");
    return masked(c, out);
  };
  return op;
}

const bool registered = register_operator(sequence_mask());

}  // namespace
}  // namespace shapefuzz
