// ONNX ScatterElements and ScatterND: write `updates` to the places that `indices` name, in a copy
// of `data`. With a `reduction`, each update is combined with what its place holds. Without one,
// any of the updates to a place may stay. A mean counts what the place holds as one of its terms.

#include "oracles/framework/compare.hpp"
#include "oracles/operators/addressing.hpp"

namespace shapefuzz {
namespace {

bool is_quantized(DType dtype) { return is_small_float(dtype) || is_packed(dtype); }

Inferred infer(const Case& c, const Addressing& addressing) {
  Inferred selected = addressing.selected(c);
  if (selected.outputs.empty()) return selected;
  if (c.input(2).shape != selected.outputs[0].shape)
    return invalid("the updates do not have the shape of what is indexed");
  const Name reduction = c.text_attr("reduction");
  if (c.input(0).dtype == DType::boolean && (reduction == "add" || reduction == "mul"))
    return {c.input(0), out_of_contract("booleans are added or multiplied")};
  if (c.input(0).dtype == DType::boolean && reduction == "mean")
    return invalid("booleans are averaged");
  if (is_quantized(c.input(0).dtype) && reduction != "none")
    return {c.input(0), out_of_contract("a small float or a 4-bit integer is reduced")};
  return {c.input(0), selected.validity};
}

Domain domain(const Case& c, int input, const Addressing& addressing) {
  if (input == 1) return addressing.domain(c, input);
  const Name reduction = c.text_attr("reduction");
  const DType dtype = c.input(0).dtype;
  if (reduction == "mul")
    return {.defined = is_float(dtype) ? std::nullopt : std::optional(RealRange{-3, 3}),
            .factors = input == 2 ? c.input(2).size() : 0};
  if ((reduction != "add" && reduction != "mean") || is_float(dtype)) return {};
  const double most = std::max(
      static_cast<double>(range_of(dtype).high) / static_cast<double>(c.input(2).size() + 1), 1.0);
  return {.defined = RealRange{-most, most}};
}

template <class T>
Values<T> multiply_at(const Values<T>& data, const Buffer<int64_t>& places,
                      const Values<T>& updates) {
  Buffer<Product<T>> products(data.size());
  for (int64_t at = 0; at < data.size(); ++at) products[at] *= data[at];
  for (int64_t i = 0; i < updates.size(); ++i) products[places[i]] *= updates[i];
  return compute_flat(data.shape(), [&](int64_t at) { return products[at].result(); });
}

template <class T>
T combine(Name reduction, const T& held, const T& update) {
  if (reduction == "none") return update;
  if (reduction == "add" || reduction == "mean") return held + update;
  const T extreme = reduction == "max" ? max(held, update) : min(held, update);
  // ONNX does not say whether NaN wins here, and atomic instructions differ.
  return undecided_if(std::isnan(extreme.value()), extreme);
}

template <class T>
Values<T> scattered(const Case& c, const Inputs<T>& in, const Buffer<int64_t>& places) {
  const Name reduction = c.text_attr("reduction");
  if (reduction == "mul") return multiply_at(in[0], places, in[2]);
  Values<T> y = in[0].copy();
  for (int64_t i = 0; i < in[2].size(); ++i)
    y.set(places[i], combine(reduction, y[places[i]], in[2][i]));
  if (reduction != "mean") return y;
  Buffer<int64_t> counts(y.size(), 1);
  for (const int64_t place : places) ++counts[place];
  return compute_flat(
      y.shape(), [&](int64_t at) { return counts[at] == 1 ? y[at] : mean(y[at], counts[at]); });
}

// Copies the updates bit for bit, and allows any of those that share a place.
Expected overwrite(const Case& c, const Buffer<int64_t>& places) {
  Tensor y = c.input(0);
  y.layout = {};
  Buffer<std::uint8_t> is_written(y.size(), 0);
  bool has_repeats = false;
  for (int64_t i = 0; i < places.size(); ++i) {
    has_repeats |= std::exchange(is_written[places[i]], 1) != 0;
    y.copy_element(places[i], c.input(2), i);
  }
  Expected expected = std::move(y);
  if (!has_repeats) return expected;
  expected.stores_may_race = true;
  expected.also_allowed = [places, updates = c.input(2)](std::span<const Tensor> actual, int) {
    ElementFlags flags(actual[0].size(), 0);
    for (int64_t i = 0; i < places.size(); ++i)
      flags[places[i]] |= are_same(actual[0], places[i], updates, i);
    return flags;
  };
  return expected;
}

Operator scatter(Name name, Addressing addressing, DTypeSet index_dtypes,
                 Shape (*draw)(Choices&, Draft&)) {
  const auto formula = on_numbers([addressing](const Case& c, const auto& in, OutputTypes) {
    return scattered(c, in, addressing.places(c));
  });
  return {
      .name = name,
      .inputs = {{"data", all_types},
                 {"indices", index_dtypes, TypeGroup::own},
                 {"updates", all_types}},
      .attributes = {word_attribute("reduction", {"none", "add", "mul", "max", "min", "mean"})},
      .draw =
          [draw](Choices& choose, Draft& draft) {
            draft.attr("reduction", draft.dtype == DType::boolean
                                        ? choose.one_of<Name>({"none", "max", "min"})
                                        : choose.one_of<Name>(
                                              {"none", "none", "add", "add", "mul", "max", "min"}));
            if (is_quantized(draft.dtype)) draft.attr("reduction", Name("none"));
            draft.input(draw(choose, draft));
          },
      .infer = [addressing](const Case& c) { return infer(c, addressing); },
      .domain = [addressing](const Case& c, int input) { return domain(c, input, addressing); },
      .formula = formula,
      .reference = [addressing, formula](const Case& c, OutputTypes out) -> Expected {
        if (!addressing.are_in_range(c)) return stray_index(c.input(2));
        if (c.text_attr("reduction") == "none") return overwrite(c, addressing.places(c));
        return evaluate(*formula, c, out);
      },
      .accumulates_in_place = true,
  };
}

Operator scatter_elements() {
  Operator op = scatter("ScatterElements", by_element, index_types, draw_elements);
  op.attributes.insert(op.attributes.begin(), axis_attribute("axis", 0));
  return op;
}

const bool registered = register_operators({
    scatter_elements(),
    scatter("ScatterND", by_tuple, {DType::i64},
            [](Choices& choose, Draft& draft) { return draw_tuples(choose, draft, false); }),
});

}  // namespace
}  // namespace shapefuzz
