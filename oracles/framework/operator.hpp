// Describes an operator: its inputs and attributes, which cases are valid, and what they compute.
// Each file in operators/ defines one operator, or one family.
//
// A case passes through an operator's parts in this order:
//   draw     chooses attributes, shapes and parameters, unless a signature gives the shapes
//   infer    is the shape rule: it sees any shapes, attributes and parameters, but no other values
//   domain   says which values of an input are defined, so that they can be drawn
//   formula  computes the outputs of a case that `infer` finds defined; an operator that only
//            moves elements has a `reference` instead
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/case/case.hpp"
#include "core/case/value_constraint.hpp"
#include "oracles/framework/expected.hpp"

namespace shapefuzz {

// Inputs of one group have one dtype, as ONNX's type variables do. An input in `own` shares its
// dtype with no other.
enum class TypeGroup : std::uint8_t { own, first, second, third };
inline constexpr int type_group_count = static_cast<int>(TypeGroup::third) + 1;

// A parameter is an input that acts as a setting, such as ReduceSum's `axes`. A signature may write
// it as `axes=[1]`, and the shape rule may read its values. Any other input is `none`. A `list`
// holds integers. A list of `reals` can be written in that way only if they are whole.
enum class Parameter : std::uint8_t { none, list, reals, scalar };

struct InputDefinition {
  Name name;
  DTypeSet dtypes;
  TypeGroup group = TypeGroup::first;
  bool optional = false;
  // Stands for one or more inputs. An operator that has such an input has no optional one.
  bool variadic = false;
  Parameter parameter = Parameter::none;
  // Whether its values are axes of the first input.
  bool is_axis = false;
};

// Defines a parameter that is a list of i64, such as `shape` or `pads`.
inline InputDefinition integer_list(Name name, bool optional = false) {
  return {name, {DType::i64}, TypeGroup::own, optional, false, Parameter::list};
}

inline InputDefinition axis_list(Name name, bool optional = false) {
  return {name, {DType::i64}, TypeGroup::own, optional, false, Parameter::list, true};
}

struct AttributeDefinition {
  Name name;
  AttributeType type = AttributeType::integer;
  std::optional<Attribute> default_value;
  bool required = false;
  bool is_axis = false;
  // The values that a text attribute may have, such as "DCR" and "CRD".
  std::vector<std::string> words;
  // Whether it is ONNX's number for a type, which may also be written as the type's name.
  bool is_dtype = false;
};

inline AttributeDefinition required(AttributeDefinition definition) {
  definition.default_value.reset();
  definition.required = true;
  return definition;
}

inline AttributeDefinition integer_attribute(Name name, int64_t value) {
  return {name, AttributeType::integer, value};
}
inline AttributeDefinition axis_attribute(Name name, int64_t value) {
  return {.name = name, .default_value = value, .is_axis = true};
}
inline AttributeDefinition real_attribute(Name name, float value) {
  return {name, AttributeType::real, double{value}};
}
inline AttributeDefinition list_attribute(Name name) { return {name, AttributeType::integers}; }
inline AttributeDefinition dtype_attribute(Name name, std::optional<DType> dtype = {}) {
  AttributeDefinition definition{.name = name, .is_dtype = true};
  if (dtype) definition.default_value = onnx_number_of(*dtype);
  return definition;
}
// Defines `onnx_opset`, for an operator whose meaning changed after opset 23. A case without it has
// the meaning of opset 23.
inline AttributeDefinition opset_attribute() { return {"onnx_opset"}; }

inline bool is_from_opset(const Case& c, int64_t opset) {
  return c.has_attr("onnx_opset") && c.attr("onnx_opset") >= opset;
}

// Defines a text attribute that must be one of `words`. The first word is the default.
inline AttributeDefinition word_attribute(Name name, const std::vector<std::string>& words) {
  return {.name = name,
          .type = AttributeType::text,
          .default_value = Name::of(words.front()),
          .words = words};
}

// The case that an operator's `draw` fills in. It need only draw valid cases: the engine makes
// invalid ones by changing a dim, a rank, an axis or a parameter. Values are drawn later, from
// `domain`.
class Draft {
 public:
  Draft(Case& c, DType first_dtype, bool wants_invalid)
      : dtype(first_dtype), may_be_invalid(wants_invalid), case_(c) {}

  // The first input's dtype.
  const DType dtype;
  // Whether `draw` may make a mistake that only this operator knows of, such as 0 groups.
  const bool may_be_invalid;
  // Whether the signature names this attribute or input, which `Op(*)` does not. What an opset
  // after 23 added to an operator is drawn only then, since older kernels do not have it.
  std::function<bool(Name)> is_named = [](Name) { return false; };

  void attr(Name name, Attribute value) { case_.attrs.set(name, std::move(value)); }
  // Each of these adds the next input. The engine chooses a dtype that is not given.
  void input(const Shape& shape) {
    untyped_ |= std::uint64_t{1} << case_.inputs.size();
    input(shape, dtype);
  }
  void input(const Shape& shape, DType type) {
    case_.inputs.emplace_back(Tensor::declared(type, shape));
  }
  // Adds an input that may have a type of its own, but usually has the first input's.
  void input_of_like_type(const Shape& shape, Choices& choose) {
    choose.chance(15) ? input(shape) : input(shape, dtype);
  }
  void parameter(Tensor tensor) { case_.inputs.emplace_back(std::move(tensor)); }
  void leave_out() { case_.inputs.emplace_back(); }

  // Whether the input at `position` was added with no dtype, for the engine to choose.
  bool is_untyped(std::size_t position) const { return (untyped_ >> position & 1) != 0; }

 private:
  Case& case_;
  std::uint64_t untyped_ = 0;
};

using OutputTypes = std::span<const TensorType>;

struct Formula;

struct Operator {
  Name name;
  std::vector<InputDefinition> inputs;
  std::vector<AttributeDefinition> attributes;
  // All after the first `required_outputs` are optional.
  std::vector<Name> outputs = {"y"};
  int required_outputs = 1;
  // Whether the one output named stands for any number of them.
  bool has_variadic_output = false;

  std::function<void(Choices&, Draft&)> draw;
  std::function<Inferred(const Case&)> infer;
  // Optional. It may read the values of earlier inputs, and is called only if the shapes are valid.
  std::function<Domain(const Case&, int input)> domain;
  // Optional: widens the usual arithmetic for this case, as for inputs of several float types.
  std::function<Arithmetic(const Case&, Arithmetic usual)> arithmetic;
  // The mathematics of an operator that computes, for any type of number. See formula.hpp.
  std::shared_ptr<const Formula> formula;
  // Gives the expected outputs of a case. If it is left out, it evaluates `formula`. An operator
  // has both if some cases need more than arithmetic, such as a check that an index is in range.
  std::function<Expected(const Case&, OutputTypes)> reference;
  // Optional: gives the answer of `reference` sooner or in less memory, by a function from
  // oracles/fast. It returns nothing for a case that it does not take.
  std::function<std::optional<Expected>(const Case&, OutputTypes)> fast_path;
  // Optional: the multiply-adds of each output element, if they can outnumber the inputs.
  std::function<int64_t(const Case&)> steps_per_output;
  // Optional: the cost of a whole case, if it does not follow from that and the tensors' sizes.
  std::function<int64_t(const Case&)> work;
  // Optional: flags the elements of an input that no output depends on, such as the free slots of a
  // cache. It may read every input's values, and returns no flags if it knows of none.
  std::function<ElementFlags(const Case&, int input)> unused;

  // False for an operator that only moves, selects or compares values and so never rounds, such as
  // Transpose, Clip or ArgMax. A wrong value from it is never reported as a loss of precision.
  bool computes_values = true;
  // Whether sums are kept in the output itself, and so in its type, as in a scatter.
  bool accumulates_in_place = false;
  bool is_in_onnx = true;

  // Returns the definition of the input at `position`, in a case that has `count` inputs. A
  // variadic input takes every position that the inputs before and after it leave.
  const InputDefinition& input_at(std::size_t position, std::size_t count) const;
  bool is_variadic() const;
  const AttributeDefinition* find_attribute(std::string_view attribute) const;
  // Returns a message such as "Softmax has no attribute 'axes'; did you mean ...".
  std::string unknown_attribute(std::string_view attribute) const;
  // Returns the position of the parameter with this name. It ignores letter case, since ONNX writes
  // TopK's `k` as `K`.
  std::optional<int> find_parameter(std::string_view parameter) const;
  // Returns the tensor for a parameter input that holds `value`, or nothing if the value does not
  // fit the parameter's type.
  std::optional<Tensor> parameter_tensor(const Case& c, std::size_t position,
                                         const Attribute& value) const;

  Domain domain_of(const Case& c, int input) const { return domain ? domain(c, input) : Domain(); }

  // Gives missing attributes their defaults, and drops left-out inputs from the end of the list.
  void fill_defaults(Case& c) const;
  // Checks a case that was not generated, such as one from a file, and fills in its defaults.
  // Throws Error if it has the wrong attributes, dtypes or number of inputs for this operator.
  void check_form(Case& c) const;
};

// Converts an attribute, such as an integer where a real is wanted. Returns nothing if it cannot.
std::optional<Attribute> convert(const Attribute& value, AttributeType type);

// Adds an operator to the registry. Call it from a static initializer.
bool register_operator(Operator op);
bool register_operators(std::initializer_list<Operator> family);
// Returns the registered operators, in order of name.
std::vector<const Operator*> all_operators();
const Operator* find_operator(std::string_view name);
// Returns a message such as "unknown operator 'Sofmax'; did you mean ...".
std::string unknown_operator(std::string_view name);

}  // namespace shapefuzz
