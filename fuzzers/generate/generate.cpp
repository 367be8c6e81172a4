#include "fuzzers/generate/generate.hpp"

#include "core/signature/tensor_words.hpp"
#include "fuzzers/generate/layouts.hpp"
#include "fuzzers/generate/outline.hpp"
#include "fuzzers/generate/random_source.hpp"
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

DistributionBias bias_of(const Contract& contract, const Tensor& first, const Domain& domain,
                         Choices& choose) {
  if (!is_float(first.dtype)) return {};
  const int64_t terms = terms_of(first, domain);
  const bool is_narrow = !is_small_float(first.dtype) &&
                         (contract.declared().narrow_accumulator || !is_narrow_float(first.dtype));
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
  // A kernel may refuse the views that it has not promised, so most cases have none.
  const bool tries_views = contract.declared().views && choose.chance(25);
  for (int position = 0; position < c.inputs.size(); ++position) {
    const TensorSpec* spec = contract.tensor_at(position);
    if (spec == nullptr || !c.has_input(position)) continue;
    if (contract.op().input_at(position, c.inputs.size()).parameter != Parameter::none) continue;

    Tensor& tensor = c.input(position);
    if (contract.is_computed(position)) {
      tensor = Tensor::zeros(tensor.dtype, tensor.shape);
      tensor.layout = draw_layout(choose, spec->view, tensor);
      continue;
    }
    const ValueLimits limits = spec->limits(tensor.dtype, symbols);
    const Domain domain = position == 0 ? first_domain : domain_at(position);
    const Distribution distribution = position > 0 && !domain.holds_indices() && choose.risk(20)
                                          ? draw_distribution(choose, bias)
                                          : shared_distribution;
    if (!draw_values(choose, tensor, distribution, limits, domain)) return false;
    if (domain.holds_indices() && contract.declared().validates && choose.risk(6))
      draw_out_of_range_index(choose, tensor, limits, *domain.structure);
    if (spec->view.is_plain()) continue;
    if (spec->view.is_optional && !(tries_views && choose.chance(60))) continue;
    tensor.layout = draw_layout(choose, spec->view, tensor);
    if (tensor.extent() > max_elements) return false;
  }
  return true;
}

// Returns false if the padding that an output needs would take it past the limits.
bool draw_output_layouts(const Contract& contract, Case& c, OutputTypes outputs, Choices& choose) {
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    const View& view = contract.output_view(index);
    if (view.is_plain() || c.is_in_place(index)) continue;
    c.set_output_layout(index, draw_layout(choose, view, outputs[index]));
    if (Tensor::declared(outputs[index], c.output_layout(index)).extent() > max_elements)
      return false;
  }
  return true;
}

// Fills what the operator never reads with NaN, in most cases, as the free slots of a real cache
// may be. A kernel that masks such an element by multiplying it by 0 then goes wrong.
void spoil_unused_elements(const Contract& contract, Case& c, Choices& choose) {
  for (int position = 0; position < c.inputs.size(); ++position) {
    const TensorSpec* spec = contract.tensor_at(position);
    if (spec == nullptr || !c.has_input(position) || !spec->may_hold_nan()) continue;
    Tensor& tensor = c.input(position);
    if (info_of(tensor.dtype).specials == Specials::none) continue;
    const ElementFlags unused = contract.op().unused(c, position);
    if (unused.empty() || !choose.chance(60)) continue;
    for (int64_t at = 0; at < tensor.size(); ++at) {
      if (unused[at] != 0) tensor.set_real(at, NAN);
    }
  }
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
  if (contract.backward() != nullptr && c.input_elements() > max_backward_elements) return false;
  return std::all_of(outputs.begin(), outputs.end(), fits) &&
         work_of(contract.op(), c, outputs) <= (is_open ? max_work : max_work_of_symbols);
}

bool draw_wants_invalid(const Contract& contract, Choices& choose) {
  const bool sees_invalid =
      contract.backward() == nullptr &&
      (contract.declared().validates || contract.capabilities().infers_shapes);
  return sees_invalid && choose.risk(invalid_percent);
}

// Whether a case with these shapes may be given to the target.
bool is_usable(const Contract& contract, const Case& c, const Inferred& inferred,
               bool wants_invalid) {
  return (inferred.validity.is_invalid() ? wants_invalid : contract.takes(inferred.validity)) &&
         contract.suits_outputs(inferred.outputs.size()) &&
         is_affordable(contract, c, inferred.outputs);
}

// Checks the view of a tensor whose type the signature need not have stated.
void check_view_against(const Contract& contract, const TensorSpec& spec, const TensorType& type) {
  const bool has_one_rank = !contract.signature().has_free_shapes();
  check_view(spec, {type.dtype}, has_one_rank ? std::optional(type.shape.rank()) : std::nullopt);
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
    check_view_against(contract, spec, types[index]);
  }
  for (std::size_t position = 0; position < c.inputs.size(); ++position) {
    if (contract.is_derived(position))
      check_view_against(contract, *contract.tensor_at(position), c.input(position));
  }
}

}  // namespace

std::optional<Case> generate(const Contract& contract, Choices& choose) {
  const bool wants_invalid = draw_wants_invalid(contract, choose);
  for (int attempt = 0; attempt < max_attempts; ++attempt, choose.restart_dims()) {
    std::optional<Case> c = draw_outline(contract, choose, wants_invalid);
    if (!c) continue;
    const Inferred inferred = contract.op().infer(*c);
    if (!is_usable(contract, *c, inferred, wants_invalid)) continue;

    const auto is_wanted = [&](const Alias& alias) {
      return alias.is_possible(*c, inferred.outputs) && choose.chance(50);
    };
    if (!contract.place_outputs(*c, inferred.outputs, std::cref(is_wanted))) continue;
    if (!fill_inputs(contract, *c, !inferred.validity.is_invalid(), choose)) continue;
    if (!draw_output_layouts(contract, *c, inferred.outputs, choose)) continue;
    if (choose.chance(30)) c->variants.set(guard_before_variant, 1);
    draw_variants(contract, *c, choose);
    if (contract.capabilities().has_device && choose.chance(75)) c->schedule = choose.seed();
    if (contract.op().unused && inferred.validity.is_defined())
      spoil_unused_elements(contract, *c, choose);
    return c;
  }
  return std::nullopt;
}

std::optional<Cost> draw_cost(const Contract& contract, Choices& choose) {
  const bool wants_invalid = draw_wants_invalid(contract, choose);
  const std::optional<Case> c = draw_outline(contract, choose, wants_invalid);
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
  if (contract.forward() != nullptr) check_by_sampling(*contract.forward());
  Random random(0);
  const char* why = contract.forward() != nullptr
                        ? "a gradient belongs to a float tensor, and has its type and shape"
                        : "no shapes were found that meet its conditions";
  int valid_cases = 0;
  for (int sample = 0; sample < max_samples && valid_cases < enough_valid_cases; ++sample) {
    RandomSource source(random, int64_t{8} << sample % 10);
    Choices choose(source);
    const std::optional<Case> c = draw_outline(contract, choose, false);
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
