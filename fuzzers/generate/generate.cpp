#include "fuzzers/generate/generate.hpp"

#include "fuzzers/generate/corrupt.hpp"
#include "fuzzers/generate/layouts.hpp"
#include "fuzzers/generate/random_source.hpp"
#include "oracles/contract/admission.hpp"
#include "oracles/contract/variants.hpp"
#include "oracles/framework/oracle.hpp"

namespace shapefuzz {
namespace {

constexpr int max_attempts = 20;
constexpr int64_t max_work = 2 * max_elements;
// A signature that spells out its sizes gets a higher limit. It admits a matrix product with 1024
// along every dim.
constexpr int64_t max_work_of_symbols = 16 * max_elements;
// A sum's error bound is too wide to catch a gross error once it exceeds this share of the sum's
// magnitude.
constexpr double wide_bound = 0.125;
// Lines shorter than this fit in one tile of most kernels, so they need no more masked data than
// usual.
constexpr int64_t long_line = 256;
// The percentage of cases that try to be invalid, if the target validates or infers shapes.
constexpr int invalid_percent = 10;

// Makes one attempt to draw a case's types, shapes, attributes and parameters. The data is drawn
// later, once the case is known to be usable.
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
      if (!apply_option(contract_, case_, spec, option, symbols_)) return std::nullopt;
    }
    op_.fill_defaults(case_);
    for (std::size_t position = 0; position < case_.inputs.size(); ++position) {
      if (!case_.has_input(position)) continue;
      if (!is_within_limits(case_.input(position).shape) || !fill_if_parameter(position))
        return std::nullopt;
    }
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
      if (spec == nullptr || (spec->optional && !choose_.chance(75))) continue;
      const std::optional<Shape> shape = evaluate_shape(*spec->dims, symbols_);
      if (!shape) return false;
      case_.inputs[position] =
          Tensor::declared(dtype_at(position, contract_.input_count()), *shape);
    }
    return true;
  }

  // Lets the operator's generator draw the shapes, for a signature written with [...] or `*`.
  // Returns false if the result does not fit the signature.
  bool draw_by_operator(bool wants_invalid) {
    Draft draft(case_, dtype_at(0, op_.inputs.size()), wants_invalid);
    op_.draw(choose_, draft);
    const bool takes_everything = contract_.signature().every_input.has_value();
    if (!takes_everything) {
      if (op_.is_variadic() && case_.inputs.size() != contract_.input_count()) return false;
      case_.inputs.resize(contract_.input_count());
    }
    for (std::size_t position = 0; position < case_.inputs.size(); ++position) {
      const TensorSpec* spec = contract_.tensor_at(position);
      if (spec == nullptr && contract_.parameter_at(position) == nullptr)
        case_.inputs[position].reset();
      if (!case_.has_input(position)) {
        if (spec != nullptr && !spec->optional && !takes_everything) return false;
        continue;
      }
      Tensor& tensor = case_.input(position);
      if (draft.is_untyped(position))
        tensor.dtype = position == 0 ? draft.dtype : dtype_at(position, case_.inputs.size());
      if (spec != nullptr && !spec->dtypes.contains(tensor.dtype)) return false;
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
  std::array<std::optional<DType>, 4> group_types_;
};

DistributionBias bias_of(const Contract& contract, const Tensor& first, const Domain& domain,
                         Choices& choose) {
  if (!is_float(first.dtype)) return {};
  const int64_t terms = terms_of(first, domain);
  const bool is_narrow = contract.declared().narrow_accumulator || !is_narrow_float(first.dtype);
  const double roundoff = format_of(is_narrow ? first.dtype : DType::f32).unit_roundoff;
  const bool is_bound_wide = static_cast<double>(terms) * roundoff >= wide_bound;
  // A user's own operator that accepts infinities may be a softmax or a sampler. Most are not, and
  // for those masked data leaves little to judge, so only some of its cases are treated as scores.
  const TensorSpec* spec = contract.tensor_at(0);
  const bool may_be_scores =
      contract.capabilities().has_own_reference && spec != nullptr && !spec->finite && !spec->range;
  const bool is_long = is_bound_wide || terms >= long_line;
  return {.is_bound_wide = is_bound_wide,
          .has_long_scores = is_long && (domain.is_scores || (may_be_scores && choose.chance(25))),
          .is_sum = domain.terms > 0 && !domain.is_scores};
}

// Draws the values and layouts of the inputs that are not parameters. Returns false if the
// signature allows an input no value.
bool fill_inputs(const Contract& contract, Case& c, bool has_valid_shapes, Choices& choose) {
  const Buffer<int64_t> symbols = contract.symbol_values(c);
  const auto domain_at = [&](int position) {
    return has_valid_shapes ? contract.op().domain_of(c, position) : Domain();
  };
  const Domain first_domain = c.has_input(0) ? domain_at(0) : Domain();
  const DistributionBias bias =
      c.has_input(0) ? bias_of(contract, c.input(0), first_domain, choose) : DistributionBias();
  // Inputs usually share a distribution, because a sum is exact only if all its inputs are.
  const Distribution shared_distribution = draw_distribution(choose, bias);
  for (int position = 0; position < c.inputs.size(); ++position) {
    const TensorSpec* spec = contract.tensor_at(position);
    if (spec == nullptr || !c.has_input(position)) continue;
    if (contract.op().input_at(position, c.inputs.size()).parameter != Parameter::none) continue;

    Tensor& tensor = c.input(position);
    const ValueLimits limits = spec->limits(tensor.dtype, symbols);
    const Domain domain = position == 0 ? first_domain : domain_at(position);
    const Distribution distribution = position > 0 && !domain.holds_indices() && choose.risk(20)
                                          ? draw_distribution(choose, bias)
                                          : shared_distribution;
    if (!draw_values(choose, tensor, distribution, limits, domain)) return false;
    if (domain.holds_indices() && contract.declared().validates && choose.risk(6))
      draw_out_of_range_index(choose, tensor, limits, *domain.structure);
    if (spec->strided) draw_strides(choose, tensor);
    if (spec->unaligned) tensor.layout.offset = draw_offset(choose);
  }
  return true;
}

bool is_affordable(const Contract& contract, const Case& c, OutputTypes outputs) {
  // An operator's generator may produce outputs far larger than the dims that it drew, and a
  // reference takes about 80 bytes for each element. So its cases get lower limits than those whose
  // sizes the user has spelt out.
  const bool is_open = contract.signature().has_free_shapes();
  const int64_t max_output_elements = is_open ? max_volume : max_elements;
  const auto fits = [&](const TensorType& output) {
    return is_within_limits(output.shape) && output.shape.elements() <= max_output_elements;
  };
  return std::all_of(outputs.begin(), outputs.end(), fits) &&
         work_of(contract.op(), c, outputs) <= (is_open ? max_work : max_work_of_symbols);
}

bool draw_wants_invalid(const Contract& contract, Choices& choose) {
  const bool sees_invalid = contract.declared().validates || contract.capabilities().infers_shapes;
  return sees_invalid && choose.risk(invalid_percent);
}

// Whether a case with these shapes may be given to the target.
bool is_usable(const Contract& contract, const Case& c, const Inferred& inferred,
               bool wants_invalid) {
  return (inferred.validity.is_invalid() ? wants_invalid : contract.takes(inferred.validity)) &&
         contract.suits_outputs(inferred.outputs.size()) &&
         is_affordable(contract, c, inferred.outputs);
}

// Throws SignatureError if an output's declared type or shape is not the one that the operator
// infers.
void check_output_specs(const Contract& contract, const Case& c, OutputTypes types) {
  const Buffer<int64_t> symbols = contract.symbol_values(c);
  for (std::size_t index = 0; index < std::min(contract.signature().outputs.size(), types.size());
       ++index) {
    const TensorSpec& spec = contract.signature().outputs[index];
    const bool has_wrong_type = !spec.dtypes.empty() && !spec.dtypes.contains(types[index].dtype);
    if (has_wrong_type ||
        (spec.dims && evaluate_shape(*spec.dims, symbols) != types[index].shape)) {
      refuse_at(spec.offset, "when {} is {}, {} makes '{}' {}; correct its type, or leave that out",
                contract.input_name(0, c.inputs.size()).view(), to_text(c.input(0)), c.op.view(),
                spec.name.view(), to_text(types[index]));
    }
  }
}

}  // namespace

std::optional<Case> generate(const Contract& contract, Choices& choose) {
  const bool wants_invalid = draw_wants_invalid(contract, choose);
  for (int attempt = 0; attempt < max_attempts; ++attempt, choose.restart_dims()) {
    std::optional<Case> c = OutlineGenerator(contract, choose).draw(wants_invalid);
    if (!c) continue;
    const Inferred inferred = contract.op().infer(*c);
    if (!is_usable(contract, *c, inferred, wants_invalid)) continue;

    const auto is_wanted = [&](const Alias& alias) {
      return alias.is_possible(*c, inferred.outputs) && choose.chance(50);
    };
    if (!contract.place_outputs(*c, inferred.outputs, is_wanted)) continue;
    if (!fill_inputs(contract, *c, !inferred.validity.is_invalid(), choose)) continue;
    if (choose.chance(30)) c->variants.set(guard_before_variant, 1);
    draw_variants(contract, *c, choose);
    if (contract.capabilities().has_device && choose.chance(75)) c->schedule = choose.seed();
    return c;
  }
  return std::nullopt;
}

std::optional<Cost> draw_cost(const Contract& contract, Choices& choose) {
  const bool wants_invalid = draw_wants_invalid(contract, choose);
  const std::optional<Case> c = OutlineGenerator(contract, choose).draw(wants_invalid);
  if (!c) return std::nullopt;
  const Inferred inferred = contract.op().infer(*c);
  if (!is_usable(contract, *c, inferred, wants_invalid)) return std::nullopt;
  Cost cost{.work = work_of(contract.op(), *c, inferred.outputs),
            .elements = c->input_elements(),
            .is_empty = inferred.outputs.empty() || inferred.outputs[0].shape.elements() == 0 ||
                        (c->has_input(0) && c->input(0).size() == 0)};
  for (const TensorType& output : inferred.outputs) cost.elements += output.shape.elements();
  return cost;
}

std::optional<Case> random_case(const Contract& contract, Random& random, int64_t volume) {
  RandomSource source(random, volume);
  Choices choose(source);
  return generate(contract, choose);
}

void check_by_sampling(const Contract& contract) {
  // Many samples may be needed to find a valid case, but a few valid ones are enough to check the
  // outputs.
  constexpr int max_samples = 5000;
  constexpr int enough_valid_cases = 20;
  Random random(0);
  const char* why = "no shapes were found that meet its conditions";
  int valid_cases = 0;
  for (int sample = 0; sample < max_samples && valid_cases < enough_valid_cases; ++sample) {
    RandomSource source(random, int64_t{8} << sample % 10);
    Choices choose(source);
    const std::optional<Case> c = OutlineGenerator(contract, choose).draw(false);
    if (!c) continue;
    const Inferred inferred = contract.op().infer(*c);
    if (!inferred.validity.is_defined()) {
      why = inferred.validity.why;
    } else if (!contract.suits_outputs(inferred.outputs.size())) {
      why = "these attributes give another number of outputs";
    } else if (!std::ranges::all_of(contract.aliases(), [&](const Alias& alias) {
                 return alias.is_optional || alias.is_possible(*c, inferred.outputs);
               })) {
      why = "the output does not have the type of the input whose place it takes";
    } else if (!is_affordable(contract, *c, inferred.outputs)) {
      why = "its tensors are too large";
    } else {
      check_output_specs(contract, *c, inferred.outputs);
      ++valid_cases;
    }
  }
  if (valid_cases == 0)
    refuse_at(contract.signature().op_offset, "this signature allows no valid case of {}: {}",
              contract.op().name.view(), why);
}

int64_t work_of(const Contract& contract, const Case& c) {
  return work_of(contract.op(), c, contract.op().infer(c).outputs);
}

}  // namespace shapefuzz
