#include "oracles/contract/contract.hpp"

#include "core/case/large.hpp"
#include "oracles/contract/declarations.hpp"
#include "oracles/custom/own_operator.hpp"
#include "oracles/custom/symbol_values.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

bool takes_word(std::string_view op, std::string_view attribute) {
  const Operator* found = find_operator(op);
  const AttributeDefinition* definition =
      found == nullptr ? nullptr : found->find_attribute(attribute);
  return definition != nullptr && (definition->type == AttributeType::text || definition->is_dtype);
}

// A user's own operator has no attribute definitions, so its word values must be written in quotes.
bool takes_no_word(std::string_view /*op*/, std::string_view /*attribute*/) { return false; }

const Operator* operator_of(const Signature& signature) {
  const Operator* op = find_operator(signature.op);
  if (op == nullptr) {
    refuse_at(signature.op_offset, "{} (an operator of your own needs a SHAPEFUZZ_REFERENCE({}))",
              unknown_operator(signature.op), signature.op.view());
  }
  return op;
}

// Returns the operator's inputs for a message, as in "Conv(X, W, B?)".
std::string usage_of(const Operator& op) {
  std::vector<std::string> names;
  names.reserve(op.inputs.size());
  for (const InputDefinition& input : op.inputs) {
    names.push_back(input.name.str() + (input.optional ? "?" : "") + (input.variadic ? "..." : ""));
  }
  return fmt::format("{}({})", op.name.view(), join(names));
}

// Checks that each option of an attribute has the right type and, if `words` is not empty, is one
// of those.
void check_options(const AttributeSpec& spec, AttributeType type,
                   const std::vector<std::string>& words, std::size_t symbol_count) {
  // Only the type matters here, so any values of the symbols will do.
  const Buffer<int64_t> ones(symbol_count, 1);
  for (const AttributeOption& option : spec.options) {
    if (option.range() != nullptr && type != AttributeType::real)
      refuse_at(spec.offset,
                "'{}' must be {}, and only a real has a range; list its values, as in 0|1",
                spec.name.view(), describe(type));
    const Attribute value = option.evaluate(ones).value_or(
        std::holds_alternative<Expression>(option.value) ? Attribute() : Buffer<int64_t>());
    if (!convert(value, type) && type == AttributeType::integer &&
        std::holds_alternative<Name>(value))
      refuse_at(spec.offset, "'{}' cannot be '{}'; {}", spec.name.view(), to_text(value),
                suggest_dtype(to_text(value)));
    if (!convert(value, type))
      refuse_at(spec.offset, "'{}' must be {}", spec.name.view(), describe(type));
    if (!words.empty() && std::find(words.begin(), words.end(), to_text(value)) == words.end()) {
      refuse_at(spec.offset, "'{}' cannot be '{}'; {}", spec.name.view(), to_text(value),
                suggest(to_text(value), words));
    }
  }
}

AttributeType type_of_parameter(const InputDefinition& definition) {
  if (definition.parameter != Parameter::scalar) return AttributeType::integers;
  return (definition.dtypes & float_types).empty() ? AttributeType::integer : AttributeType::real;
}

}  // namespace

Contract::Contract(const std::string& signature, Capabilities capabilities)
    : Contract(
          parse_signature(signature, capabilities.has_own_reference ? takes_no_word : takes_word),
          capabilities) {}

Contract::Contract(Signature signature, Capabilities capabilities)
    : signature_(std::move(signature)),
      capabilities_(capabilities),
      op_(make_operator()),
      symbols_(signature_) {
  check_variants();
  if (!signature_.every_input && !backward_) {
    place_attributes();
    place_inputs();
    check_types();
    check_outputs();
  }
  check_declarations(signature_, backward_ ? forward_->op() : *op_, capabilities_.has_check);
  resolve_aliases();
}

// Returns the built-in operator, or makes one for a user's reference or for a backward pass. A
// backward pass keeps the forward pass's input positions, and adds its derived inputs after them.
const Operator* Contract::make_operator() {
  if (!signature_.forward && !capabilities_.has_own_reference) return operator_of(signature_);
  if (!signature_.forward) return &(own_op_ = operator_from(signature_));
  if (capabilities_.has_reference_kernel || capabilities_.has_check)
    refuse_at(
        signature_.op_offset,
        "gradients are derived from arithmetic, so 'backward' needs a SHAPEFUZZ_REFERENCE({})",
        signature_.op.view());
  forward_ = std::make_unique<const Contract>(*signature_.forward, capabilities_);
  positions_ = forward_->positions_;
  for (const TensorSpec& input : signature_.inputs) {
    if (input.role != Role::given) positions_.push_back({.tensor = &input});
  }
  std::vector<const TensorSpec*> specs;
  specs.reserve(positions_.size());
  for (const Position& position : positions_) specs.push_back(position.tensor);
  backward_ = std::make_unique<const BackwardPass>(signature_, forward_->op(), std::move(specs),
                                                   forward_->input_count());
  return &backward_->op();
}

// Refuses a variant whose name is taken, since a kernel reads variants and attributes in the same
// way.
void Contract::check_variants() const {
  // Each combination of `per_process` variants needs a worker process of its own.
  constexpr std::size_t max_processes = 16;
  std::size_t processes = 1;
  for (const VariantSpec& spec : signature_.variants) {
    if (op_->find_attribute(spec.name) != nullptr || op_->find_parameter(spec.name) ||
        spec.name == in_place_variant || spec.name == guard_before_variant ||
        std::ranges::count(large_variants, spec.name) > 0)
      refuse_at(spec.offset, "'{}' already has a meaning; give the variant another name",
                spec.name.view());
    if (spec.is_per_process) processes *= spec.values.size();
    if (processes > max_processes)
      refuse_at(spec.offset, "per_process variants may have at most {} combinations",
                max_processes);
  }
}

// Matches each `name=value` in the signature to an attribute or a parameter input of the operator.
void Contract::place_attributes() {
  positions_.resize(op_->inputs.size());
  for (const AttributeSpec& spec : signature_.attributes) {
    if (const AttributeDefinition* definition = op_->find_attribute(spec.name)) {
      check_options(spec, definition->type, definition->words, signature_.symbols.size());
    } else if (const std::optional<int> position = op_->find_parameter(spec.name)) {
      check_options(spec, type_of_parameter(op_->inputs[*position]), {}, signature_.symbols.size());
      if (const AttributeSpec* earlier = positions_[*position].parameter)
        refuse_at(spec.offset, "'{}' is already given as '{}'", spec.name.view(),
                  earlier->name.view());
      positions_[*position].parameter = &spec;
    } else {
      throw SignatureError(spec.offset, op_->unknown_attribute(spec.name));
    }
    if (spec.options.empty() && !signature_.has_free_shapes()) {
      refuse_at(spec.offset, "'*' goes with shapes written [...]; list the values, as in {}=0|1",
                spec.name.view());
    }
  }
  for (const AttributeDefinition& definition : op_->attributes) {
    if (definition.required && attribute(definition.name) == nullptr) {
      refuse_at(signature_.op_offset, "{} needs the attribute '{}'", op_->name.view(),
                definition.name.view());
    }
  }
}

// Gives the signature's tensors, in order, the input positions that parameters have not taken.
void Contract::place_inputs() {
  std::size_t position = 0;
  for (const TensorSpec& input : signature_.inputs) {
    while (position < positions_.size() && positions_[position].parameter != nullptr) ++position;
    // An input that has the ONNX name of a later position skips the optional inputs before that
    // position.
    for (std::size_t later = position + 1;
         later < op_->inputs.size() && op_->inputs[later - 1].optional; ++later) {
      if (op_->inputs[later].name == input.name) position = later;
    }
    if (position == positions_.size()) {
      if (!op_->is_variadic())
        refuse_at(input.offset, "'{}' is one input too many for {}", input.name.view(),
                  usage_of(*op_));
      positions_.emplace_back();
    }
    positions_[position++].tensor = &input;
  }
  for (position = 0; position < positions_.size(); ++position) {
    const InputDefinition& definition = op_->input_at(position, positions_.size());
    const auto [tensor, parameter] = positions_[position];
    if (definition.optional || parameter != nullptr) continue;
    if (tensor == nullptr) {
      refuse_at(signature_.op_offset, "the input '{}' of {} is missing{}", definition.name.view(),
                usage_of(*op_),
                definition.parameter == Parameter::none
                    ? ""
                    : fmt::format("; write {}=...", definition.name.view()));
    }
    if (tensor->optional)
      refuse_at(tensor->offset, "'{}' is not optional in {}; remove the '?'", tensor->name.view(),
                usage_of(*op_));
  }
}

void Contract::check_types() const {
  for (std::size_t position = 0; position < positions_.size(); ++position) {
    const TensorSpec* tensor = positions_[position].tensor;
    if (tensor == nullptr) continue;
    const InputDefinition& definition = op_->input_at(position, positions_.size());
    if ((tensor->dtypes & definition.dtypes).size() != tensor->dtypes.size()) {
      refuse_at(tensor->offset, "'{}' is the input '{}' of {}, whose types are {}",
                tensor->name.view(), definition.name.view(), usage_of(*op_),
                join(definition.dtypes.names()));
    }
    if (dtypes_at(position, positions_.size()).size() != tensor->dtypes.size()) {
      refuse_at(tensor->offset, "{} needs '{}' to have the same types as its other operands",
                op_->name.view(), tensor->name.view());
    }
    if (definition.parameter != Parameter::none && !tensor->view.is_plain() &&
        !tensor->view.is_optional) {
      refuse_at(tensor->offset, "'{}' is a parameter of {}, which is always dense and aligned",
                tensor->name.view(), op_->name.view());
    }
  }
}

void Contract::check_outputs() {
  if ((signature_.outputs.size() > op_->outputs.size() && !op_->has_variadic_output) ||
      signature_.outputs.size() < op_->required_outputs) {
    std::vector<std::string> names;
    names.reserve(op_->outputs.size());
    for (const Name name : op_->outputs) names.push_back(name.str());
    refuse_at(signature_.outputs.back().offset, "the outputs of {} are: {}", op_->name.view(),
              join(names));
  }
}

void Contract::resolve_aliases() {
  const std::size_t count = signature_.every_input ? op_->inputs.size() : positions_.size();
  for (const AliasSpec& spec : signature_.aliases) {
    std::size_t input = 0;
    while (!spec.input.empty() &&
           (tensor_at(input) == nullptr || input_name(input, count) != spec.input)) {
      if (++input == count) refuse_at(spec.offset, "there is no input '{}'", spec.input.view());
    }
    if (std::ranges::count(aliases_, input, &Alias::input) > 0)
      refuse_at(spec.offset, "another output lies over '{}' already",
                input_name(input, count).view());
    if (spec.output >= max_aliased_outputs)
      refuse_at(spec.offset, "only the first {} outputs can lie over inputs", max_aliased_outputs);
    if (const View& view = output_view(spec.output);
        !spec.is_optional && !view.is_plain() && view != input_view(input))
      refuse_at(spec.offset, "'{}' lies over '{}', and so has its strides and alignment",
                output_name(spec.output).view(), input_name(input, count).view());
    aliases_.push_back({spec.output, input, spec.is_optional});
  }
}

std::optional<std::size_t> Contract::aliased_input(const Case& c, std::size_t output) const {
  const auto alias = std::ranges::find(aliases_, output, &Alias::output);
  return alias != aliases_.end() && c.is_in_place(output) ? std::optional(alias->input)
                                                          : std::nullopt;
}

bool Contract::place_outputs(Case& c, OutputTypes outputs,
                             const std::function<bool(const Alias&)>& is_wanted) const {
  int64_t in_place = 0;
  for (const Alias& alias : aliases_) {
    if (alias.is_optional && !is_wanted(alias)) continue;
    if (!alias.is_possible(c, outputs)) return false;
    in_place |= int64_t{1} << alias.output;
  }
  in_place == 0 ? c.variants.erase(in_place_variant) : c.variants.set(in_place_variant, in_place);
  return true;
}

bool Contract::is_optional_view(const Case& c, std::size_t position) const {
  return c.has_input(position) && input_view(position).is_optional &&
         c.input(position).layout != Layout();
}

bool Contract::has_optional_view(const Case& c) const {
  for (std::size_t position = 0; position < c.inputs.size(); ++position) {
    if (is_optional_view(c, position)) return true;
  }
  return false;
}

const TensorSpec* Contract::tensor_at(std::size_t position) const {
  if (signature_.every_input) return &*signature_.every_input;
  return position < positions_.size() ? positions_[position].tensor : nullptr;
}

const AttributeSpec* Contract::parameter_at(std::size_t position) const {
  return position < positions_.size() ? positions_[position].parameter : nullptr;
}

const AttributeSpec* Contract::attribute(std::string_view name) const {
  static const AttributeSpec any_value;
  if (signature_.every_input) return &any_value;
  for (const AttributeSpec& spec : signature_.attributes) {
    if (spec.name.view() == name) return &spec;
  }
  return nullptr;
}

DTypeSet Contract::dtypes_at(std::size_t position, std::size_t count) const {
  const InputDefinition& definition = op_->input_at(position, count);
  DTypeSet dtypes = definition.dtypes;
  // For an input that takes none of the types that `*` stands for, it stands for the input's own.
  if (signature_.every_input && !(dtypes & signature_.every_input->dtypes).empty())
    return dtypes & signature_.every_input->dtypes;
  for (std::size_t other = 0; other < positions_.size(); ++other) {
    const bool is_tied =
        other == position || (definition.group != TypeGroup::own &&
                              op_->input_at(other, positions_.size()).group == definition.group);
    if (is_tied && positions_[other].tensor != nullptr)
      dtypes = dtypes & positions_[other].tensor->dtypes;
  }
  return dtypes;
}

TypeGroup Contract::group_at(std::size_t position, std::size_t count) const {
  const TensorSpec* first = tensor_at(0);
  const TensorSpec* tensor = tensor_at(position);
  const auto floats_in = [](DTypeSet dtypes) { return (dtypes & float_types).size(); };
  const bool is_written_alike =
      !signature_.every_input && !is_derived(position) && first != nullptr && tensor != nullptr &&
      tensor->dtypes == first->dtypes && floats_in(first->dtypes) == first->dtypes.size();
  return is_written_alike ? op_->inputs[0].group : op_->input_at(position, count).group;
}

Name Contract::input_name(std::size_t position, std::size_t count) const {
  if (const TensorSpec* tensor = tensor_at(position); tensor != nullptr && !tensor->name.empty())
    return tensor->name;
  const InputDefinition& definition = op_->input_at(position, count);
  if (!definition.variadic || count == op_->inputs.size()) return definition.name;
  return Name::of(fmt::format("{}_{}", definition.name.view(), position));
}

Name Contract::output_name(std::size_t index) const {
  if (op_->has_variadic_output && index >= signature_.outputs.size())
    return Name::of(fmt::format("{}_{}", op_->outputs[0].view(), index));
  return index < signature_.outputs.size() ? signature_.outputs[index].name
                                           : op_->outputs[std::min(index, op_->outputs.size() - 1)];
}

const View& Contract::input_view(std::size_t position) const {
  static const View dense;
  const TensorSpec* spec = tensor_at(position);
  return spec == nullptr ? dense : spec->view;
}

const View& Contract::output_view(std::size_t index) const {
  static const View dense;
  return index < signature_.outputs.size() ? signature_.outputs[index].view : dense;
}

std::size_t Contract::output_count(std::size_t given) const {
  return signature_.every_input ? given : signature_.outputs.size();
}

bool Contract::suits_outputs(std::size_t given) const {
  return given == 0 || given == output_count(given) ||
         (given > output_count(given) && !op_->has_variadic_output);
}

Buffer<int64_t> Contract::symbol_values(const Case& c) const {
  return shapefuzz::symbol_values(signature_, c);
}

void Contract::set_symbols(Case& c, SymbolValues values) const {
  c.symbols = {};
  for (std::size_t symbol = 0; symbol < values.size(); ++symbol)
    c.symbols.set(signature_.symbols[symbol], values[symbol]);
}

}  // namespace shapefuzz
