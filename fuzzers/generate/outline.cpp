#include "fuzzers/generate/outline.hpp"

#include "fuzzers/generate/corrupt.hpp"
#include "fuzzers/generate/values.hpp"
#include "oracles/contract/attribute_options.hpp"

namespace shapefuzz {
namespace {

class OutlineGenerator {
 public:
  OutlineGenerator(const Contract& contract, Choices& choose)
      : contract_(contract), op_(contract.op()), choose_(choose) {}

  std::optional<Case> draw(bool wants_invalid) {
    case_.op = op_.name;
    if (!(contract_.signature().has_free_shapes() ? draw_by_operator(wants_invalid)
                                                  : draw_by_symbols()))
      return std::nullopt;
    for (const AttributeSpec& spec : contract_.signature().attributes) {
      if (spec.options.empty()) continue;
      const AttributeOption& option =
          spec.options[choose_.integer(0, static_cast<int64_t>(spec.options.size()) - 1)];
      if (!(option.range() != nullptr
                ? apply_value(contract_, case_, spec, draw_real(choose_, *option.range()))
                : apply_option(contract_, case_, spec, option, symbols_)))
        return std::nullopt;
    }
    op_.fill_defaults(case_);
    for (std::size_t position = 0; position < case_.inputs.size(); ++position) {
      if (!case_.has_input(position)) continue;
      if (!is_within_limits(case_.input(position).shape) || !fill_if_parameter(position))
        return std::nullopt;
    }
    if (contract_.backward() != nullptr && !declare_derived_inputs()) return std::nullopt;
    return std::move(case_);
  }

 private:
  // Draws an input's dtype, or reuses the one already drawn for its type group.
  DType dtype_at(std::size_t position, std::size_t count) {
    const TypeGroup group = contract_.group_at(position, count);
    std::optional<DType>& shared = group_types_[static_cast<int>(group)];
    if (!shared || group == TypeGroup::own) {
      const DTypeSet dtypes = contract_.dtypes_at(position, count);
      // The simplest type is drawn most often, and then the next three.
      static constexpr auto weights = [] {
        std::array<int, dtype_count> all{};
        for (int rank = 0; rank < dtype_count; ++rank) all[rank] = rank == 0 ? 4 : rank < 4 ? 2 : 1;
        return all;
      }();
      shared =
          dtypes[dtypes.size() == 1 ? 0
                                    : choose_.weighted(std::span(weights).first(dtypes.size()))];
    }
    return *shared;
  }

  // Draws the signature's symbols, and computes the shapes from them.
  bool draw_by_symbols() {
    std::optional<Buffer<int64_t>> symbols = contract_.symbols().draw(choose_);
    if (!symbols) return false;
    symbols_ = std::move(*symbols);
    contract_.set_symbols(case_, symbols_);
    case_.inputs.resize(contract_.input_count());
    for (std::size_t position = 0; position < contract_.input_count(); ++position) {
      const TensorSpec* spec = contract_.tensor_at(position);
      if (spec == nullptr || contract_.is_derived(position) ||
          (spec->optional && !choose_.chance(75)))
        continue;
      const std::optional<Shape> shape = evaluate_shape(*spec->dims, symbols_);
      if (!shape) return false;
      case_.inputs[position] =
          Tensor::declared(dtype_at(position, contract_.input_count()), *shape);
    }
    return true;
  }

  bool is_named(Name name) const {
    const auto input = std::ranges::find(op_.inputs, name, &InputDefinition::name);
    return input == op_.inputs.end() ? contract_.attribute(name) != nullptr
                                     : contract_.tensor_at(input - op_.inputs.begin()) != nullptr;
  }

  // Lets the operator's generator draw the shapes, for a signature written with [...] or `*`.
  // Returns false if the result does not fit the signature.
  bool draw_by_operator(bool wants_invalid) {
    Draft draft(case_, dtype_at(0, op_.inputs.size()), wants_invalid);
    const bool takes_everything = contract_.signature().every_input.has_value();
    if (!takes_everything) draft.is_named = [this](Name name) { return is_named(name); };
    op_.draw(choose_, draft);
    if (!takes_everything) {
      if (op_.is_variadic() && case_.inputs.size() != contract_.input_count()) return false;
      case_.inputs.resize(contract_.input_count());
    }
    for (std::size_t position = 0; position < case_.inputs.size(); ++position) {
      const TensorSpec* spec = contract_.tensor_at(position);
      if (contract_.is_derived(position) ||
          (spec == nullptr && contract_.parameter_at(position) == nullptr)) {
        case_.inputs[position].reset();
        continue;
      }
      if (!case_.has_input(position)) {
        if (spec != nullptr && !spec->optional && !takes_everything) return false;
        continue;
      }
      Tensor& tensor = case_.input(position);
      if (draft.is_untyped(position))
        tensor.dtype = position == 0 ? draft.dtype : dtype_at(position, case_.inputs.size());
      if (spec != nullptr &&
          !contract_.dtypes_at(position, case_.inputs.size()).contains(tensor.dtype))
        return false;
      const TypeGroup group = contract_.group_at(position, case_.inputs.size());
      if (group != TypeGroup::own && group == contract_.group_at(0, case_.inputs.size()) &&
          tensor.dtype != case_.input(0).dtype)
        return false;
    }
    if (wants_invalid && choose_.chance(75)) corrupt(op_, case_, choose_);
    for (const AttributeDefinition& definition : op_.attributes) {
      if (contract_.attribute(definition.name) == nullptr) case_.attrs.erase(definition.name);
    }
    return true;
  }

  // Adds the inputs of a backward pass whose types follow from the forward pass. Returns false if
  // there are none, or if the signature gives one another type.
  bool declare_derived_inputs() {
    const Buffer<TensorType> types = contract_.backward()->derived_types(case_);
    for (std::size_t index = 0; index < types.size(); ++index) {
      const std::size_t position = contract_.backward()->forward_count() + index;
      const TensorSpec& spec = *contract_.tensor_at(position);
      if (!is_within_limits(types[index].shape) || !spec.dtypes.contains(types[index].dtype) ||
          (spec.dims && evaluate_shape(*spec.dims, symbols_) != types[index].shape))
        return false;
      case_.set_input(position, Tensor::declared(types[index], {}));
    }
    return !types.empty();
  }

  // Gives a parameter input its values now, since shape inference reads them. Returns false if they
  // cannot be within the signature's limits.
  bool fill_if_parameter(std::size_t position) {
    const InputDefinition& definition = op_.input_at(position, case_.inputs.size());
    if (definition.parameter == Parameter::none) return true;
    Tensor& tensor = case_.input(position);
    const TensorSpec* spec = contract_.tensor_at(position);
    const ValueLimits limits =
        spec == nullptr ? ValueLimits() : spec->limits(tensor.dtype, symbols_);
    if (tensor.has_values()) return limits.admits(tensor);
    Domain domain;
    if (const int rank = case_.input(0).rank(); definition.is_axis)
      domain.structure = indices_in({-rank, rank - 1}, {.mostly_distinct = true});
    if (spec != nullptr && spec->range && !is_float(tensor.dtype) && !definition.is_axis)
      domain.structure = indices_in(limits.integers);
    return draw_values(
        choose_, tensor,
        is_float(tensor.dtype) ? draw_distribution(choose_) : Distribution::small_integers, limits,
        domain);
  }

  const Contract& contract_;
  const Operator& op_;
  Choices& choose_;
  Case case_;
  Buffer<int64_t> symbols_;
  std::array<std::optional<DType>, type_group_count> group_types_;
};

}  // namespace

std::optional<Case> draw_outline(const Contract& contract, Choices& choose, bool wants_invalid) {
  return OutlineGenerator(contract, choose).draw(wants_invalid);
}

}  // namespace shapefuzz
