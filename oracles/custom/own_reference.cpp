// Runs a reference that a user wrote with Real, and turns what it wrote into expected outputs. If
// the reference took a plain value from an inexact number, as for an index, it is run twice more,
// with each end of that number's bound. The outputs' bounds then cover all three runs.

#include "oracles/custom/own_operator.hpp"
#include "oracles/custom/regrouping.hpp"
#include "oracles/custom/symbol_values.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

// For each output, an estimate of each element.
using Estimates = std::vector<Buffer<Estimate>>;

// Widens each bound until it also admits what another run of the reference admits.
void widen_to_hold(Estimates& all, const Estimates& others) {
  for (std::size_t index = 0; index < all.size(); ++index) {
    for (std::size_t position = 0; position < all[index].size(); ++position) {
      auto& [value, bound] = all[index][position];
      const Estimate other = others[index][position];
      const bool is_same = value == other.value || (std::isnan(value) && std::isnan(other.value));
      const double apart = is_same ? 0 : std::fabs(value - other.value);
      bound = std::isnan(apart) ? Real::unbounded : std::max(bound, apart + other.bound);
    }
  }
}

// Whether an integer result is so uncertain that a kernel may round it to a neighbouring integer.
bool is_loose(Estimate estimate) { return estimate.bound >= 0.5; }

// Flags the elements of a kernel's output that are right although they differ from the estimates:
// NaN in place of an infinite float, and any integer that a number within the bound rounds to.
ElementFlags other_right_answers(const Tensor& actual, const Buffer<Estimate>& estimates) {
  ElementFlags allowed(actual.size(), 0);
  for (int64_t position = 0; position < estimates.size(); ++position) {
    const auto [value, bound] = estimates[position];
    allowed[position] = is_float(actual.dtype)
                            ? std::isinf(value) && std::isnan(actual.real(position))
                            : std::fabs(actual.real(position) - value) <= bound + 0.5;
  }
  return allowed;
}

// The `call` that one run of the reference is given. A tensor is converted to Reals or integers
// when the reference first asks for it.
class Reference final : public ReferenceCall {
 public:
  // Thrown by `call.reject` and `call.unspecified`.
  struct Leaving {
    Validity validity;
  };

  Reference(const Signature& signature, const Case& c, OutputTypes types)
      : signature_(signature),
        case_(c),
        types_(types),
        inputs_(c.inputs.size()),
        outputs_(types.size()) {}

  Elements<const Real> in(const char* name) override {
    const std::size_t position = input_named(name);
    const Tensor& tensor = case_.input(position);
    Buffer<Real>& reals = inputs_[position].reals;
    reals.reserve(tensor.size());
    const double largest_safe = largest_safe_input(narrowest_float(case_, types_));
    while (reals.size() < tensor.size()) {
      const double value = tensor.real(static_cast<int64_t>(reals.size()));
      const bool is_too_large =
          is_float(tensor.dtype) && std::isfinite(value) && std::fabs(value) > largest_safe;
      reals.push_back(is_too_large ? Real::undecided() : Real::input(value));
    }
    return {name, tensor.shape, reals.data(), tensor.size()};
  }

  Elements<const int64_t> in_integers(const char* name) override {
    const std::size_t position = input_named(name);
    const Tensor& tensor = case_.input(position);
    if (is_float(tensor.dtype))
      fail("'{}' is {}; read it with call.in", name, name_of(tensor.dtype));
    Buffer<int64_t>& integers = inputs_[position].integers;
    if (integers.empty()) integers = tensor.integers();
    return {name, tensor.shape, integers.data(), tensor.size()};
  }

  Elements<Real> out(const char* name) override { return output(name, &Numbers::reals); }
  Elements<int64_t> out_integers(const char* name) override {
    return output(name, &Numbers::integers);
  }

  int64_t operator[](const char* symbol) override {
    if (const int64_t* value = case_.symbols.find(symbol)) return *value;
    if (case_.has_attr(symbol)) return attr(symbol);
    refuse_symbol(case_, symbol);
  }

  // Whether the case has this input. An unknown name is no error, since one reference may serve
  // several kernels, of which only some take the input.
  bool has(const char* name) override {
    const auto spec = std::ranges::find_if(
        signature_.inputs, [&](const TensorSpec& input) { return input.name == name; });
    return spec != signature_.inputs.end() && case_.has_input(spec - signature_.inputs.begin());
  }

  // Returns the value and bound of each output element, once the reference has run.
  Estimates estimates() {
    // An output over an input keeps that input's values, if the reference never asked for it.
    for (std::size_t index = 0; index < types_.size(); ++index) {
      if (initial_values_of(index) == nullptr || !outputs_[index].reals.empty() ||
          !outputs_[index].integers.empty())
        continue;
      const char* name = signature_.outputs[index].name.c_str();
      is_float(types_[index].dtype) ? void(out(name)) : void(out_integers(name));
    }
    Estimates all;
    for (std::size_t index = 0; index < types_.size(); ++index) all.push_back(estimates_of(index));
    return all;
  }

  // Turns estimates into expected outputs. An integer that does not fit its type puts the case out
  // of contract.
  Expected expected(Estimates estimates) const {
    Expected all;
    // Filled for the outputs that have other right answers.
    Estimates open(types_.size());
    for (std::size_t index = 0; index < types_.size(); ++index) {
      const TensorType& type = types_[index];
      if (is_float(type.dtype)) {
        // A kernel may multiply each term by an infinite factor that they share, and a term of zero
        // then gives NaN.
        if (reference_state.has_infinite_term && may_share_factors(case_))
          open[index] = estimates[index];
        all.outputs.push_back(
            {Tensor::declared(type.dtype, type.shape), std::move(estimates[index])});
        continue;
      }
      std::optional<Tensor> exact = integers_of(index, estimates[index]);
      if (!exact) return out_of_contract("an integer result does not fit its type");
      const int64_t loose = std::ranges::count_if(estimates[index], is_loose);
      all.outputs.push_back({.exact = std::move(*exact), .loose = loose});
      if (loose > 0) open[index] = std::move(estimates[index]);
    }
    if (std::ranges::all_of(open, &Buffer<Estimate>::empty)) return all;
    all.also_allowed = [open = std::move(open)](std::span<const Tensor> actual, int index) {
      return other_right_answers(actual[index], open[index]);
    };
    return all;
  }

 private:
  struct Numbers {
    Buffer<Real> reals;
    Buffer<int64_t> integers;
  };

  static std::size_t place_of(const char* name, const std::vector<TensorSpec>& specs,
                              const char* what) {
    const auto found =
        std::ranges::find_if(specs, [&](const TensorSpec& spec) { return spec.name == name; });
    if (found != specs.end()) return found - specs.begin();
    std::vector<std::string> names;
    names.reserve(specs.size());
    for (const TensorSpec& spec : specs) names.push_back(spec.name.str());
    fail("the signature has no {} '{}'; {}", what, name, suggest(name, names));
  }

  std::size_t input_named(const char* name) const {
    const std::size_t position = place_of(name, signature_.inputs, "input");
    if (!case_.has_input(position)) refuse_left_out(name);
    return position;
  }

  // Returns the alias that names the input whose values an output starts with, or null if the
  // output starts as zeros.
  const AliasSpec* initial_values_of(std::size_t output) const {
    const auto alias = std::ranges::find(signature_.aliases, output, &AliasSpec::output);
    return alias != signature_.aliases.end() && alias->starts_with_input ? &*alias : nullptr;
  }

  template <class T>
  Elements<const T> input(const char* name) {
    if constexpr (std::is_same_v<T, Real>) {
      return in(name);
    } else {
      return in_integers(name);
    }
  }

  template <class T>
  Elements<T> output(const char* name, Buffer<T> Numbers::* kind) {
    const std::size_t index = place_of(name, signature_.outputs, "output");
    Buffer<T>& numbers = outputs_[index].*kind;
    if (const AliasSpec* alias = initial_values_of(index); alias != nullptr && numbers.empty()) {
      const Elements<const T> values = input<T>(alias->input.c_str());
      for (int64_t position = 0; position < values.size(); ++position)
        numbers.push_back(values[position]);
    }
    numbers.resize(types_[index].shape.elements(), T());
    return {name, types_[index].shape, numbers.data(), types_[index].shape.elements()};
  }

  Buffer<Estimate> estimates_of(std::size_t index) const {
    const auto& [reals, integers] = outputs_[index];
    if (!reals.empty() && !integers.empty()) {
      fail("the reference of {} must write '{}' through call.out or call.out_integers, not both",
           signature_.op.view(), signature_.outputs[index].name.view());
    }
    // An output that the reference never asked for keeps the zeros that it starts with.
    Buffer<Estimate> estimates(types_[index].shape.elements(), Estimate{0, 0});
    for (std::size_t position = 0; position < integers.size(); ++position)
      estimates[position].value = static_cast<double>(integers[position]);

    const double choosing = reference_state.has_chosen && is_float(types_[index].dtype)
                                ? roundings_of_a_choice * arithmetic().roundoff
                                : 0;
    for (std::size_t position = 0; position < reals.size(); ++position) {
      const Real& real = reals[position];
      const double room = std::isfinite(real.magnitude()) ? choosing * real.magnitude() : 0;
      // A kernel may factor out an infinity whose terms cancel here. One that interpolates may skip
      // a neighbour that has no weight, or give an edge two weights of opposite signs.
      const bool is_open = (reference_state.has_infinite_term && std::isnan(real.value())) ||
                           (reference_state.has_taken_value && !std::isfinite(real.value()));
      estimates[position] = {real.value(), is_open ? Real::unbounded : real.final_bound() + room};
    }
    if (reference_state.is_in_doubt) {
      for (Estimate& estimate : estimates) estimate.bound = Real::unbounded;
    }
    return estimates;
  }

  // Returns an integer output, with Reals rounded to nearest, or nothing if an element does not
  // fit.
  std::optional<Tensor> integers_of(std::size_t index, const Buffer<Estimate>& estimates) const {
    Tensor tensor = Tensor::unset(types_[index].dtype, types_[index].shape);
    const Buffer<int64_t>& integers = outputs_[index].integers;
    for (int64_t position = 0; position < tensor.size(); ++position) {
      if (integers.empty() && !(std::fabs(estimates[position].value) < 0x1p62)) return std::nullopt;
      const int64_t value =
          integers.empty() ? std::llround(estimates[position].value) : integers[position];
      if (!range_of(tensor.dtype).contains(value)) return std::nullopt;
      tensor.set_integer(position, value);
    }
    return tensor;
  }

  AttributeView attribute(const char* name, AttributeType type) override {
    const Attribute* value = case_.attrs.find(name);
    if (value == nullptr) fail("the signature has no attribute '{}'", name);
    return checked_as(view_of(Name::of(name), *value), type);
  }

  void leave(bool is_invalid, const char* why) override {
    const char* lasting = Name::of(why).c_str();
    throw Leaving{is_invalid ? invalid(lasting) : shapefuzz::unspecified(lasting)};
  }

  const Signature& signature_;
  const Case& case_;
  OutputTypes types_;
  std::vector<Numbers> inputs_;
  std::vector<Numbers> outputs_;
};

}  // namespace

void refuse_index(const char* tensor, Ints shape, Ints index) {
  fail("the reference uses {} at {}, but its shape is {}", tensor,
       to_text(std::span(index.data(), index.size())),
       to_text(std::span(shape.data(), shape.size())));
}

Expected run_reference(ReferenceFunction reference, const Signature& signature, const Case& c,
                       OutputTypes outputs) {
  const DType dtype = narrowest_float(c, outputs);
  const ArithmeticScope scope(regrouping_arithmetic(c, dtype, signature.declarations));
  reference_state = {.may_regroup = true, .is_in_doubt = may_scale_an_empty_sum(c, dtype)};
  Reference call(signature, c, outputs);
  try {
    reference(call);
  } catch (const Reference::Leaving& leaving) {
    return leaving.validity;
  }
  Estimates estimates = call.estimates();
  if (!reference_state.has_taken_value) return call.expected(std::move(estimates));

  // A kernel's own value may lie anywhere within the bound, and so lead it to another index.
  for (const int lean : {-1, 1}) {
    reference_state.lean = lean;
    Reference leaning(signature, c, outputs);
    try {
      reference(leaning);
    } catch (const Reference::Leaving&) {
      return unspecified("rounding decides whether the reference takes the case");
    }
    widen_to_hold(estimates, leaning.estimates());
  }
  return call.expected(std::move(estimates));
}

}  // namespace shapefuzz
