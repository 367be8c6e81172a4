// Runs a formula on a case's inputs, and turns its results into expected outputs.

#include "oracles/framework/formula.hpp"

#include "oracles/framework/tabulate.hpp"

namespace shapefuzz {
namespace {

template <class T>
Expected evaluate_on(const Formula::On<T>& formula, const Case& c, OutputTypes out) {
  SHAPEFUZZ_ASSERT(formula);
  const Outputs<T> outputs = formula(c, Inputs<T>(c), out);
  SHAPEFUZZ_ASSERT(outputs.size() == out.size());
  Expected all;
  for (std::size_t index = 0; index < out.size(); ++index)
    all = std::move(all) + tabulate(out[index], outputs[index]);
  return all;
}

}  // namespace

template <class T>
Inputs<T>::Inputs(const Case& c) {
  values_.reserve(c.inputs.size() + 1);
  for (const std::optional<Tensor>& input : c.inputs)
    values_.push_back(input ? Values<T>(*input) : Values<T>(Shape()));
  values_.emplace_back(Shape());
}

template <class T>
void Inputs<T>::replace(std::size_t input, Values<T> values) {
  SHAPEFUZZ_ASSERT(input + 1 < values_.size() && values.shape() == values_[input].shape());
  values_[input] = std::move(values);
}

template class Inputs<Real>;
template class Inputs<ExactInt>;

Expected evaluate(const Formula& formula, const Case& c, OutputTypes out) {
  return is_float(out[0].dtype) || !formula.on_integers ? evaluate_on(formula.on_reals, c, out)
                                                        : evaluate_on(formula.on_integers, c, out);
}

}  // namespace shapefuzz
