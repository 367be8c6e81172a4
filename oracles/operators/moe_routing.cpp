// MoERouting: picks the `k` best experts of a mixture for each token. `logits` is [token, expert].
// The scores are their softmax or sigmoid, and the outputs are the k highest scores, best first,
// with their experts. With `renormalize`, each token's weights are divided by their sum. Experts
// whose scores may round alike can come in any order, but none may come twice.

#include "oracles/operators/ranking.hpp"
#include "oracles/operators/softmax.hpp"
#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  choose.plan_dims(2);
  const int64_t experts = choose.dim({.min = 1, .max = 512});
  draft.attr("k", draft.may_be_invalid && choose.chance(20)
                      ? experts + 1
                      : choose.integer(1, std::min<int64_t>(experts, 8)));
  draft.attr("scoring", choose.one_of<Name>({"softmax", "softmax", "sigmoid"}));
  draft.attr("renormalize", choose.integer(0, 1));
  draft.input({choose.dim(), experts});
}

Inferred infer(const Case& c) {
  const Tensor& logits = c.input(0);
  if (logits.rank() != 2) return invalid("the logits are not a matrix");
  if (c.attr("k") < 1 || c.attr("k") > logits.dim(1)) return invalid("k is out of range");
  const Shape shape = {logits.dim(0), c.attr("k")};
  return {{{logits.dtype == DType::f64 ? DType::f64 : DType::f32, shape}, {DType::i32, shape}},
          check_flags(c, {"renormalize"})};
}

template <class T>
Buffer<T> scores_of(const Case& c, const Values<T>& logits, int64_t token) {
  Buffer<T> scores = logits.along({token * logits.dim(1), 1, logits.dim(1)});
  if (c.text_attr("scoring") == "softmax") return softmax<T>(scores);
  for (T& score : scores) score = stored(sigmoid(score));
  return scores;
}

const auto formula = on_floats([]<class T>(const Case& c, const Inputs<T>& in, OutputTypes out) {
  const int64_t k = c.attr("k");
  Values<T> weights(out[0].shape);
  Values<T> experts(out[0].shape);
  for (int64_t token = 0; token < in[0].dim(0); ++token) {
    const Buffer<Ranked<T>> places = first_places(scores_of(c, in[0], token), k);
    T sum;
    for (const Ranked<T>& place : places) sum += place.value;
    for (int64_t place = 0; place < k; ++place) {
      const T& score = places[place].value;
      weights.set(token * k + place, c.attr("renormalize") != 0 ? score / stored(sum) : score);
      experts.set(token * k + place, places[place].index);
    }
  }
  return outputs_of(std::move(weights), std::move(experts));
});

// The scores of every token, and the experts that may stand in each place.
class Rankings {
 public:
  explicit Rankings(const Case& c) : k_(c.attr("k")), experts_(c.input(0).dim(1)) {
    const Values<Real> logits(c.input(0));
    for (int64_t token = 0; token < logits.dim(0); ++token) {
      const Buffer<Real> scores = scores_of(c, logits, token);
      for (const Ranked<Real>& place : first_places(scores, k_)) {
        for (const Real& score : scores) may_stand_.push_back(may_tie(place.value, score) ? 1 : 0);
      }
    }
  }

  // Returns one right answer, which has the lowest experts that each place allows.
  Tensor usual(const TensorType& type) const {
    Tensor chosen = Tensor::list(Buffer<int64_t>(type.shape.elements(), -1), type.dtype);
    chosen.shape = type.shape;
    for (int64_t at = 0; at < chosen.size(); ++at) {
      for (int64_t expert = 0; expert < experts_; ++expert) {
        chosen.set_integer(at, expert);
        if (is_right(chosen, at)) break;
      }
    }
    return chosen;
  }

  ElementFlags operator()(std::span<const Tensor> actual, int output) const {
    ElementFlags flags(actual[output].size(), 0);
    for (int64_t at = 0; output == 1 && at < actual[1].size(); ++at)
      flags[at] = is_right(actual[1], at);
    return flags;
  }

 private:
  bool is_right(const Tensor& chosen, int64_t at) const {
    const int64_t expert = chosen.integer(at);
    if (expert < 0 || expert >= experts_ || may_stand_[at * experts_ + expert] == 0) return false;
    // Both places of a repeated expert are wrong, since either may hold the usual answer.
    for (int64_t other = at - at % k_; other < at - at % k_ + k_; ++other) {
      if (other != at && chosen.integer(other) == expert) return false;
    }
    return true;
  }

  int64_t k_;
  int64_t experts_;
  // By token, place and expert.
  ElementFlags may_stand_;
};

Expected reference(const Case& c, OutputTypes out) {
  const Rankings rankings(c);
  Expected expected =
      tabulate(out[0], formula->on_reals(c, Inputs<Real>(c), out)[0]) + rankings.usual(out[1]);
  expected.also_allowed = rankings;
  return expected;
}

const bool registered = register_operator({
    .name = "MoERouting",
    .inputs = {{"logits", float_types}},
    .attributes = {required({"k"}), word_attribute("scoring", {"softmax", "sigmoid"}),
                   integer_attribute("renormalize", 0)},
    .outputs = {"weights", "experts"},
    .required_outputs = 2,
    .draw = draw,
    .infer = infer,
    .domain =
        [](const Case& c, int) {
          return Domain{
              .decidable = RealRange{-10, 10}, .terms = c.input(0).dim(1), .is_scores = true};
        },
    .formula = formula,
    .reference = reference,
    .steps_per_output = [](const Case& c) { return 4 * c.input(0).dim(1); },
    .is_in_onnx = false,
});

}  // namespace
}  // namespace shapefuzz
