// ONNX GatherElements and GatherND: copy the elements of `data` that `indices` select.
// addressing.hpp has an example of how each reads its indices.

#include "oracles/operators/addressing.hpp"

namespace shapefuzz {
namespace {

Operator gather(Name name, Addressing addressing, DTypeSet index_dtypes,
                const AttributeDefinition& attribute, void (*draw)(Choices&, Draft&)) {
  return {
      .name = name,
      .inputs = {{"data", all_types}, {"indices", index_dtypes, TypeGroup::own}},
      .attributes = {attribute},
      .draw = draw,
      .infer = addressing.selected,
      .domain = addressing.domain,
      .reference = [addressing](const Case& c, OutputTypes out) -> Expected {
        if (!addressing.are_in_range(c)) return stray_index(out[0]);
        const Buffer<int64_t> places = addressing.places(c);
        const Values<Element> data(c.input(0));
        return tabulate_flat(out[0], [&](int64_t at) { return data[places[at]]; });
      },
      .computes_values = false,
  };
}

const bool registered = register_operators({
    gather("GatherElements", by_element, index_types, axis_attribute("axis", 0),
           [](Choices& choose, Draft& draft) { draw_elements(choose, draft); }),
    gather("GatherND", by_tuple, {DType::i64}, integer_attribute("batch_dims", 0),
           [](Choices& choose, Draft& draft) { draw_tuples(choose, draft, true); }),
});

}  // namespace
}  // namespace shapefuzz
