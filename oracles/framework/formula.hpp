// Lets an operator's mathematics be written once, for every type of number.
//
// A formula is a template from tensors of numbers to tensors of numbers:
//
//   const auto formula = on_floats([]<class T>(const Case&, const Inputs<T>& in, OutputTypes) {
//     return elementwise([](const T& x) { return x / (1 + abs(x)); }, in[0]);
//   });
//
// It takes attributes, shapes, indices and lengths from the case, and the numbers that it computes
// with from `in`. Those may already carry bounds, which its results then inherit.
#pragma once

#include <functional>
#include <memory>

#include "oracles/framework/operator.hpp"
#include "oracles/framework/values.hpp"

namespace shapefuzz {

// A formula's inputs, in the case's order. One that the case leaves out reads as a scalar zero.
template <class T>
class Inputs {
 public:
  // Borrows the case's tensors.
  explicit Inputs(const Case& c);

  const Values<T>& operator[](std::size_t input) const {
    return values_[std::min(input, values_.size() - 1)];
  }
  // Puts computed numbers in the place of an input, which must have their shape.
  void replace(std::size_t input, Values<T> values);

 private:
  // One for each input, and then the zero that stands for any later ones.
  Buffer<Values<T>> values_;
};

template <class T>
using Outputs = Buffer<Values<T>>;

// Gathers several outputs without copying them.
template <class T, class... Others>
Outputs<T> outputs_of(Values<T> first, Others... others) {
  Outputs<T> all;
  all.push_back(std::move(first));
  (all.push_back(std::move(others)), ...);
  return all;
}

// One template, instantiated for each type of number. Run it only on a case that the operator
// defines, and in the arithmetic that `arithmetic_for` gives that case.
struct Formula {
  template <class T>
  using On = std::function<Outputs<T>(const Case&, const Inputs<T>&, OutputTypes)>;

  On<Real> on_reals;
  // Empty for an operator that takes no integers, computes them as Reals, or rules on them in its
  // `reference`.
  On<ExactInt> on_integers;

  // The template may return Outputs<T>, or Values<T> if it has one output.
  template <class T, class Template>
  static On<T> instantiate(const Template& formula) {
    return [formula](const Case& c, const Inputs<T>& in, OutputTypes out) {
      if constexpr (std::is_same_v<decltype(formula(c, in, out)), Outputs<T>>) {
        return formula(c, in, out);
      } else {
        return outputs_of(formula(c, in, out));
      }
    };
  }
};

// Makes a formula that computes with Real. An integer output is rounded to nearest.
template <class Template>
std::shared_ptr<const Formula> on_floats(const Template& formula) {
  return std::make_shared<Formula>(Formula{Formula::instantiate<Real>(formula)});
}

// Makes a formula for float and integer tensors.
template <class Template>
std::shared_ptr<const Formula> on_numbers(const Template& formula) {
  return std::make_shared<Formula>(
      Formula{Formula::instantiate<Real>(formula), Formula::instantiate<ExactInt>(formula)});
}

// Runs a formula on the case's own inputs. The first output's dtype picks the type of number, if
// the formula has both.
Expected evaluate(const Formula& formula, const Case& c, OutputTypes out);

}  // namespace shapefuzz
