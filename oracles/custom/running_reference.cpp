#include "oracles/custom/running_reference.hpp"

#include "oracles/custom/built_in_call.hpp"
#include "oracles/custom/own_operator.hpp"
#include "oracles/custom/regrouping.hpp"
#include "oracles/custom/symbol_values.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

std::size_t place_of(const char* name, const std::vector<TensorSpec>& specs, const char* what) {
  const auto found =
      std::ranges::find_if(specs, [&](const TensorSpec& spec) { return spec.name == name; });
  if (found != specs.end()) return found - specs.begin();
  std::vector<std::string> names;
  names.reserve(specs.size());
  for (const TensorSpec& spec : specs) names.push_back(spec.name.str());
  fail("the signature has no {} '{}'; {}", what, name, suggest(name, names));
}

std::string text_of(Ints values) { return to_text(std::span(values.data(), values.size())); }

}  // namespace

void refuse_index(const char* tensor, Ints shape, Ints index) {
  const std::string use =
      fmt::format("uses {} at {}, but its shape is {}", tensor, text_of(index), text_of(shape));
  // A check usually gets its indices from the kernel.
  if (reference_state.is_check) throw BrokenProperty{"the check " + use};
  fail("the reference {}", use);
}

void refuse_assignment(const char* tensor, Ints shape, Ints given) {
  fail("the reference assigns a tensor of shape {} to {}, whose shape is {}", text_of(given),
       tensor, text_of(shape));
}

RunningReference::RunningReference(const Signature& signature, const Case& c, OutputTypes types,
                                   Differentiation* differentiation)
    : signature_(signature),
      case_(c),
      types_(types),
      differentiation_(differentiation),
      inputs_(c.inputs.size()),
      outputs_(types.size()) {
  use_arithmetic_of(narrowest_float(c, types));
}

void RunningReference::use_arithmetic_of(DType dtype) {
  working_type_ = dtype;
  const Arithmetic usual = regrouping_arithmetic(case_, dtype, signature_.declarations);
  scope_.emplace(differentiation_ != nullptr ? for_gradients(usual) : usual);
}

void RunningReference::compute_in(DType dtype) {
  if (!float_types.contains(dtype))
    fail("call.compute_in takes one of {}, and not {}", join(float_types.names()), name_of(dtype));
  if (std::exchange(has_begun_, true))
    fail("call.compute_in comes once, before the reference reads or writes a tensor");
  use_arithmetic_of(dtype);
}

std::size_t RunningReference::input_named(const char* name) const {
  const std::size_t position = place_of(name, signature_.inputs, "input");
  if (!case_.has_input(position)) refuse_left_out(name);
  return position;
}

Elements<const Real> RunningReference::in(const char* name) {
  has_begun_ = true;
  const std::size_t position = input_named(name);
  const Tensor& tensor = case_.input(position);
  Buffer<Real>& reals = inputs_[position].reals;
  if (reals.empty()) {
    // No order of evaluation is at stake in a check, or where every rounding is spelt out.
    const bool is_any_size_safe =
        actual_ || signature_.declarations.exact || !is_float(tensor.dtype);
    const double largest_safe = is_any_size_safe ? INFINITY : largest_safe_input(working_type_);
    const bool is_wider = tensor.dtype == DType::f64 && working_type_ != DType::f64;
    reals.reserve(tensor.size());
    for (int64_t at = 0; at < tensor.size(); ++at) {
      const double value = tensor.real(at);
      reals.push_back(std::isfinite(value) && std::fabs(value) > largest_safe
                          ? Real::undecided()
                          : read_input(value, is_wider && !actual_));
    }
    if (differentiation_ != nullptr) differentiation_->trace(position, reals);
  }
  return {name, tensor.dtype, tensor.shape, reals.data(), tensor.size()};
}

Elements<const int64_t> RunningReference::in_integers(const char* name) {
  const std::size_t position = input_named(name);
  const Tensor& tensor = case_.input(position);
  if (is_float(tensor.dtype)) fail("'{}' is {}; read it with call.in", name, name_of(tensor.dtype));
  Buffer<int64_t>& integers = inputs_[position].integers;
  if (integers.empty()) integers = tensor.integers();
  return {name, tensor.dtype, tensor.shape, integers.data(), tensor.size()};
}

// Returns the alias that names the input whose values an output starts with, or null if the output
// starts as zeros.
const AliasSpec* RunningReference::initial_values_of(std::size_t output) const {
  const auto alias = std::ranges::find(signature_.aliases, output, &AliasSpec::output);
  return alias != signature_.aliases.end() && alias->starts_with_input ? &*alias : nullptr;
}

template <class T>
Elements<T> RunningReference::output(const char* name, Buffer<T> Numbers::* kind) {
  constexpr bool is_real = std::is_same_v<T, Real>;
  has_begun_ = true;
  const std::size_t index = place_of(name, signature_.outputs, "output");
  const TensorType& type = types_[index];
  const int64_t size = type.shape.elements();
  Buffer<T>& numbers = outputs_[index].*kind;
  const AliasSpec* alias = initial_values_of(index);
  if (actual_ && !is_real && is_float(type.dtype))
    fail("'{}' is {}; read it with call.out", name, name_of(type.dtype));
  for (int64_t at = std::ssize(numbers); at < size && (actual_ || alias != nullptr); ++at) {
    if constexpr (is_real) {
      numbers.push_back(actual_ ? Real::input((*actual_)[index].real(at))
                                : in(alias->input.c_str())[at]);
    } else {
      numbers.push_back(actual_ ? (*actual_)[index].integer(at)
                                : in_integers(alias->input.c_str())[at]);
    }
  }
  numbers.resize(size, T());
  return {name, type.dtype, type.shape, numbers.data(), size};
}

const RunningReference::Numbers& RunningReference::result(std::size_t output) {
  const Numbers& numbers = outputs_[output];
  const char* name = signature_.outputs[output].name.c_str();
  if (!numbers.reals.empty() && !numbers.integers.empty())
    fail("the reference of {} must write '{}' through call.out or call.out_integers, not both",
         signature_.op.view(), name);
  // An output that the reference never asked for keeps the values that it starts with.
  if (numbers.reals.empty() && numbers.integers.empty())
    is_float(types_[output].dtype) ? void(out(name)) : void(out_integers(name));
  return numbers;
}

Results RunningReference::apply(const char* op, std::initializer_list<Elements<const Real>> inputs,
                                std::initializer_list<Setting> settings) {
  auto [types, outputs] = call_built_in(op, inputs, settings, working_type_);
  Applied& applied = applied_.emplace_back(Applied{std::move(outputs)});
  for (std::size_t index = 0; index < types.size(); ++index) {
    const Values<Real>& output = applied.outputs[index];
    applied.elements.emplace_back(op, types[index].dtype, output.shape(), output.numbers().data(),
                                  output.size());
  }
  return {applied.elements.data(), std::ssize(applied.elements)};
}

void RunningReference::expect(bool holds, const char* property) {
  if (!actual_) fail("call.expect is for a SHAPEFUZZ_CHECK; a reference writes its outputs");
  if (!holds && !reference_state.is_in_doubt) throw BrokenProperty{property};
  ++(reference_state.is_in_doubt ? properties_.undecided : properties_.held);
}

int64_t RunningReference::operator[](const char* symbol) {
  if (const int64_t* value = case_.symbols.find(symbol)) return *value;
  if (case_.has_attr(symbol)) return attr(symbol);
  refuse_symbol(case_, symbol);
}

// An unknown name is no error, since one reference may serve several kernels, of which only some
// take the input.
bool RunningReference::has(const char* name) {
  const auto spec = std::ranges::find_if(
      signature_.inputs, [&](const TensorSpec& input) { return input.name == name; });
  return spec != signature_.inputs.end() && case_.has_input(spec - signature_.inputs.begin());
}

AttributeView RunningReference::attribute(const char* name, AttributeType type) {
  const Attribute* value = case_.attrs.find(name);
  if (value == nullptr) fail("the signature has no attribute '{}'", name);
  return checked_as(view_of(Name::of(name), *value), type);
}

void RunningReference::leave(bool is_invalid, const char* why) {
  if (actual_ && is_invalid)
    fail("a check runs after the kernel, so it cannot reject a case; rule it out in the signature");
  const char* lasting = Name::of(why).c_str();
  throw LeavingReference{is_invalid ? invalid(lasting) : shapefuzz::unspecified(lasting)};
}

}  // namespace shapefuzz
