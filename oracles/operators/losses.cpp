// ONNX NegativeLogLikelihoodLoss and SoftmaxCrossEntropyLoss. The input is [batch, class, ...], and
// each label picks one class. Its loss is minus that class's log-probability, times the class's
// weight. The first operator is given log-probabilities, and the second takes a LogSoftmax first.

#include "oracles/operators/softmax.hpp"
#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

enum Input : std::uint8_t { scores, labels, weights };

void draw(Choices& choose, Draft& draft) {
  const int places = choose.weighted({70, 15, 15});
  choose.plan_dims(places + 2);
  const int64_t classes = choose.dim({.min = 1});
  const Shape batch = choose.dims(places + 1);
  draft.attr("reduction", choose.one_of<Name>({"none", "none", "mean", "sum"}));
  if (choose.chance(40)) draft.attr("ignore_index", choose.one_of<int64_t>({-100, -1, 0, classes}));
  draft.input(Shape{batch[0], classes} + batch.from(1));
  draft.input(batch);
  if (choose.chance(40)) draft.input({classes});
}

Inferred infer(const Case& c) {
  const Tensor& x = c.input(scores);
  if (x.rank() < 2) return invalid("the rank is below 2");
  if (c.input(labels).shape != x.shape.without(1))
    return invalid("there is not one label for each line of scores");
  if (c.has_input(weights) && c.input(weights).shape != Shape{x.dim(1)})
    return invalid("there is not one weight for each class");
  return TensorType{x.dtype, c.text_attr("reduction") == "none" ? x.shape.without(1) : Shape()};
}

StructurePtr valid_labels(const Case& c) {
  IndexPromises promises{.range = {0, c.input(scores).dim(1) - 1}};
  if (c.has_attr("ignore_index")) promises.filler = c.attr("ignore_index");
  return indices_keeping(promises);
}

Domain domain(const Case& c, int input) {
  if (input == labels) return {.structure = valid_labels(c)};
  if (input == weights)
    return {.mostly_positive = true, .mostly_nonzero = true, .decidable = RealRange{-10, 10}};
  return {.decidable = RealRange{-100, 100}, .terms = c.input(scores).dim(1), .line_axis = 1};
}

template <class T>
Values<T> loss_of(const Case& c, const Values<T>& log_probabilities, const Values<T>& by_class) {
  const Tensor& label_at = c.input(labels);
  const int64_t classes = log_probabilities.dim(1);
  const int64_t places = log_probabilities.shape().from(2).elements();
  Values<T> losses(label_at.shape);
  T total;
  T total_weight;
  for (int64_t at = 0; at < losses.size(); ++at) {
    const int64_t label = label_at.integer(at);
    if (c.has_attr("ignore_index") && label == c.attr("ignore_index")) continue;
    const T picked = log_probabilities[(at / places * classes + label) * places + at % places];
    const T weight = c.has_input(weights) ? by_class[label] : T(1);
    losses.set(at, c.has_input(weights) ? -stored(picked) * weight : -picked);
    total += stored(losses[at]);
    total_weight += weight;
  }
  const Name reduction = c.text_attr("reduction");
  if (reduction == "none") return losses;
  // Libraries give NaN or 0 for the mean of no losses.
  const T y = reduction == "sum"
                  ? total
                  : undecided_if(total_weight.value() == 0, stored(total) / stored(total_weight));
  return compute_flat(Shape(), [&](int64_t) { return after_several_steps(y); });
}

Operator loss(Name name, Name input, const std::shared_ptr<const Formula>& formula) {
  return {
      .name = name,
      .inputs = {{input, float_types},
                 {"labels", index_types, TypeGroup::own},
                 {.name = "weights", .dtypes = float_types, .optional = true}},
      .attributes = {word_attribute("reduction", {"mean", "none", "sum"}), {"ignore_index"}},
      .outputs = {"loss"},
      .draw = draw,
      .infer = infer,
      .domain = domain,
      .formula = formula,
      .reference = [formula](const Case& c, OutputTypes out) -> Expected {
        if (!valid_labels(c)->admits(c.input(labels))) return invalid("a label is out of range");
        return evaluate(*formula, c, out);
      },
  };
}

Operator cross_entropy() {
  Operator op = loss("SoftmaxCrossEntropyLoss", "scores",
                     on_floats([]<class T>(const Case& c, const Inputs<T>& in, OutputTypes) {
                       Values<T> log_probabilities = linewise(log_softmax<T>, in[scores], 1);
                       Values<T> y = loss_of(c, log_probabilities, in[weights]);
                       return outputs_of(std::move(y), std::move(log_probabilities));
                     }));
  op.outputs = {"loss", "log_prob"};
  op.infer = [](const Case& c) {
    Inferred inferred = infer(c);
    if (!inferred.outputs.empty()) inferred.outputs.push_back(c.input(scores));
    return inferred;
  };
  return op;
}

const bool registered = register_operators({
    cross_entropy(),
    loss("NegativeLogLikelihoodLoss", "log_prob",
         on_floats([](const Case& c, const auto& in, OutputTypes) {
           return loss_of(c, in[scores], in[weights]);
         })),
});

}  // namespace
}  // namespace shapefuzz
