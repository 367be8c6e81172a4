#include "fuzzers/regions/layout_features.hpp"

#include "fuzzers/generate/layouts.hpp"

namespace shapefuzz {
namespace {

using Scale = Feature::Scale;

// Returns the tensor's type and layout, without its values, or nothing if the case lacks it.
std::optional<Tensor> outline_at(const Contract& contract, const Case& c, TensorPlace place) {
  if (!place.is_output) {
    if (!c.has_input(place.index)) return std::nullopt;
    return Tensor::declared(c.input(place.index), c.input(place.index).layout);
  }
  const Buffer<TensorType> outputs = contract.op().infer(c).outputs;
  if (place.index >= outputs.size() || c.is_in_place(place.index)) return std::nullopt;
  return Tensor::declared(outputs[place.index], c.output_layout(place.index));
}

// Returns a function that gives a case with the tensor's layout replaced by `change(tensor)`.
auto with_layout(const Contract& contract, TensorPlace place,
                 std::function<Layout(const Tensor&)> change) {
  return [&contract, place, change = std::move(change)](const Case& c) {
    std::vector<Case> others = {c};
    if (const std::optional<Tensor> tensor = outline_at(contract, c, place)) {
      place.is_output ? others[0].set_output_layout(place.index, change(*tensor))
                      : void(others[0].input(place.index).layout = change(*tensor));
    }
    return others;
  };
}

}  // namespace

void add_layout_features(const Contract& contract, TensorPlace place,
                         std::vector<Feature>& features) {
  const View& view =
      place.is_output ? contract.output_view(place.index) : contract.input_view(place.index);
  const std::size_t count = described_inputs(contract);
  const std::string name = (place.is_output ? contract.output_name(place.index)
                                            : contract.input_name(place.index, count))
                               .str();
  const auto add = [&](std::string key, Scale scale, double complexity, auto read,
                       std::vector<std::string> words = {}) {
    const auto of = [&contract, place, read](const Case& c) -> int64_t {
      const std::optional<Tensor> tensor = outline_at(contract, c, place);
      return tensor ? read(c, *tensor) : no_value;
    };
    features.push_back({std::move(key), scale, complexity, of, std::move(words)});
  };

  if (view.gaps != View::Gaps::none) {
    const std::size_t first = features.size();
    add("strided(" + name + ")", Scale::flag, 2,
        [&view](const Case&, const Tensor& tensor) { return view.has_gaps(tensor, tensor.layout); },
        {name + " is not dense", name + " is dense"});
    if (place.is_output || place.index > 0) {
      const std::string other = contract.input_name(0, contract.op().inputs.size()).str();
      add(fmt::format("strides_differ({}, {})", other, name), Scale::flag, 6,
          [](const Case& c, const Tensor& tensor) {
            return tensor.strides() != c.input(0).strides();
          },
          {other + " and " + name + " differ in strides",
           other + " and " + name + " have the same strides"});
    }
    for (const int axis : {-1, 0}) {
      add(fmt::format("stride({}, {})", name, axis), Scale::size, 4,
          [axis](const Case&, const Tensor& tensor) {
            return tensor.rank() == 0 ? no_value
                                      : tensor.strides()[*normalize_axis(axis, tensor.rank())];
          });
    }
    const auto toggle_gaps = [&view](const Tensor& tensor) {
      return view.has_gaps(tensor, tensor.layout)
                 ? view.nearest(tensor, {.offset = tensor.layout.offset})
                 : layout_with_gaps(view, tensor, tensor.layout.offset);
    };
    for (Feature& feature : std::span(features).subspan(first))
      feature.with_other_settings = with_layout(contract, place, toggle_gaps);
  }
  if (view.unaligned || view.alignment > 0) {
    add("offset(" + name + ")", Scale::size, 3,
        [](const Case&, const Tensor& tensor) { return tensor.layout.offset; });
    features.back().with_other_settings =
        with_layout(contract, place, [&view](const Tensor& tensor) {
          return Layout{tensor.layout.strides,
                        tensor.layout.offset == 0 ? view.unit(tensor.dtype) : 0};
        });
  }
}

}  // namespace shapefuzz
