// Derives a starter signature for any operator. It draws many valid cases, picks the plainest, and
// turns each dim that is free to change into a symbol.

#include <map>

#include "cli/starters/starter_signature.hpp"
#include "fuzzers/generate/generate.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

// Many small cases are drawn, so that a plain one is likely to be among them. `volume` is the size
// that the generator aims for.
constexpr int draws = 8000;
constexpr int64_t volume = 60;

// Holds one valid case, and writes it as a signature.
class Example {
 public:
  Example(const Contract& unrestricted, Case c)
      : unrestricted_(&unrestricted), op_(&unrestricted.op()), case_(std::move(c)) {
    leave_out_what_is_optional();
    for (const Shape& shape : shapes()) {
      for (const int64_t dim : shape) name_if_free(dim);
    }
  }

  // Returns a key that is lower for a plainer example. The plainest has f32 matrices, many symbols
  // and few fixed dims.
  auto complexity() const {
    int other_types = 0;
    int fixed_dims = 0;
    int other_ranks = 0;
    for (const auto& input : case_.inputs) other_types += input && input->dtype != DType::f32;
    for (const Shape& shape : shapes()) {
      other_ranks += std::abs(shape.rank() - 2);
      for (const int64_t dim : shape) fixed_dims += !symbols_.contains(dim);
    }
    return std::tuple(symbols_.empty(), other_types, other_ranks, fixed_dims,
                      -std::ssize(symbols_));
  }

  std::string signature() const {
    std::vector<std::string> arguments;
    for (std::size_t position = 0; position < case_.inputs.size(); ++position) {
      if (case_.has_input(position)) arguments.push_back(input_text(position));
    }
    for (const auto& [name, value] : case_.attrs)
      arguments.push_back(fmt::format("{}={}", name.view(), to_text(value)));
    std::vector<std::string> outputs(op_->has_variadic_output ? op_->infer(case_).outputs.size()
                                                              : op_->required_outputs);
    for (std::size_t index = 0; index < outputs.size(); ++index)
      outputs[index] = unrestricted_->output_name(index).str();
    return fmt::format("{}({}) -> {}", op_->name.view(), join(arguments), join(outputs));
  }

 private:
  Parameter parameter_at(std::size_t position) const {
    return op_->input_at(position, case_.inputs.size()).parameter;
  }

  bool has_shape_at(std::size_t position) const {
    return case_.has_input(position) && parameter_at(position) == Parameter::none;
  }

  std::vector<Shape> shapes() const {
    std::vector<Shape> all;
    for (std::size_t position = 0; position < case_.inputs.size(); ++position) {
      if (has_shape_at(position)) all.push_back(case_.input(position).shape);
    }
    return all;
  }

  bool is_valid(const Case& c) const {
    try {
      return op_->infer(c).validity.is_defined();
    } catch (const Error&) {
      return false;  // An output would be above the limits.
    }
  }

  void take_if_valid(Case plainer) {
    op_->fill_defaults(plainer);
    if (is_valid(plainer)) case_ = std::move(plainer);
  }

  void leave_out_what_is_optional() {
    for (const AttributeDefinition& attribute : op_->attributes) {
      if (attribute.required) continue;
      Case plainer = case_;
      plainer.attrs.erase(attribute.name);
      take_if_valid(std::move(plainer));
    }
    for (std::size_t position = case_.inputs.size(); position-- > 0;) {
      if (!case_.has_input(position) || !op_->input_at(position, case_.inputs.size()).optional)
        continue;
      Case plainer = case_;
      plainer.inputs[position].reset();
      take_if_valid(std::move(plainer));
    }
  }

  // Returns whether the case stays valid when every dim equal to `dim` is replaced.
  bool is_valid_with(int64_t dim, int64_t replacement) const {
    Case changed = case_;
    for (std::size_t position = 0; position < case_.inputs.size(); ++position) {
      if (!has_shape_at(position)) continue;
      Shape shape = case_.input(position).shape;
      std::ranges::replace(shape, dim, replacement);
      changed.input(position) = Tensor::declared(case_.input(position).dtype, shape);
    }
    return is_valid(changed);
  }

  // Gives a dim a symbol if the case stays valid with two other values in its place. Equal dims
  // share a symbol.
  void name_if_free(int64_t dim) {
    if (symbols_.contains(dim) || !is_valid_with(dim, dim + 1) || !is_valid_with(dim, dim + 4))
      return;
    const Shape& first = case_.input(0).shape;
    const auto axis = std::ranges::find(first, dim) - first.begin();
    symbols_.emplace(dim, first.rank() == 2 && axis < 2 ? (axis == 0 ? "rows" : "cols")
                                                        : fmt::format("d{}", symbols_.size()));
  }

  std::string input_text(std::size_t position) const {
    const Tensor& input = case_.input(position);
    const std::string name = unrestricted_->input_name(position, case_.inputs.size()).str();
    if (parameter_at(position) == Parameter::scalar) return name + "=" + input.element_text(0);
    if (parameter_at(position) != Parameter::none && input.whole_numbers())
      return name + "=" + to_text(Attribute(*input.whole_numbers()));
    std::vector<std::string> dims;
    for (const int64_t dim : input.shape)
      dims.push_back(symbols_.contains(dim) ? symbols_.at(dim) : std::to_string(dim));
    return fmt::format("{}: {}[{}]", name, name_of(input.dtype), join(dims));
  }

  const Contract* unrestricted_;
  const Operator* op_;
  Case case_;
  std::map<int64_t, std::string> symbols_;
};

}  // namespace

std::string derived_signature(const Operator& op) {
  const Contract unrestricted(op.name.str() + "(*)");
  Random random(0);
  std::optional<Example> plainest;
  for (int draw = 0; draw < draws; ++draw) {
    std::optional<Case> c = random_case(unrestricted, random, volume);
    if (!c || c->input(0).size() == 0 || !op.infer(*c).validity.is_defined()) continue;
    Example example(unrestricted, std::move(*c));
    if (!plainest || example.complexity() < plainest->complexity()) plainest = std::move(example);
  }
  if (!plainest) fail("the generator of {} draws no valid case", op.name.view());
  return plainest->signature();
}

}  // namespace shapefuzz
