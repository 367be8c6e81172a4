// This pass simplifies everything but shapes and values: earlier calls, variants, optional inputs,
// layouts, dtypes and attributes.

#include "fuzzers/generate/edits.hpp"
#include "fuzzers/shrink/shrinker.hpp"
#include "oracles/contract/attribute_options.hpp"

namespace shapefuzz {
namespace {

template <class Edit>
bool attempt_edit(Shrinker& shrinker, const Edit& edit) {
  Case candidate = shrinker.best();
  edit(candidate);
  shrinker.contract.op().fill_defaults(candidate);
  if (candidate.output_layouts == shrinker.best().output_layouts)
    fit_dependents(shrinker.contract, shrinker.best(), candidate);
  return shrinker.attempt(std::move(candidate));
}

// Removes the earlier calls that the failure does not need, and shrinks those that it does.
void drop_earlier_calls(Shrinker& shrinker) {
  for (std::size_t call = 0; call < shrinker.best().earlier.size();) {
    if (!attempt_edit(shrinker, [&](Case& c) { c.earlier.erase(c.earlier.begin() + call); }))
      ++call;
  }
  for (std::size_t call = 0; call < shrinker.best().earlier.size(); ++call) {
    const ShrinkTest as_earlier_call{[&](const Case& simpler) {
                                       return attempt_edit(
                                           shrinker, [&](Case& c) { c.earlier[call] = simpler; });
                                     },
                                     [&] { return shrinker.is_out_of_time(); }};
    shrink(shrinker.contract, shrinker.best().earlier[call], {}, as_earlier_call);
  }
}

void reset_variants(Shrinker& shrinker) {
  attempt_edit(shrinker, [](Case& c) { c.schedule = 0; });
  // find_violation() gives a missing variant its usual value, so erasing a variant resets it.
  for (const auto& variant : Variants(shrinker.best().variants)) {
    attempt_edit(shrinker, [&](Case& c) { c.variants.erase(variant.first); });
  }
}

// Lowers a tensor's offset and strides. `read` and `write` access its layout in a case.
void simplify_layout(Shrinker& shrinker, const std::function<Layout(const Case&)>& read,
                     const std::function<void(Case&, const Layout&)>& write) {
  const auto layout = [&] { return read(shrinker.best()); };
  const auto attempt = [&](const Layout& simpler) {
    Case candidate = shrinker.best();
    write(candidate, simpler);
    return shrinker.attempt(std::move(candidate));
  };
  lower(layout().offset, false,
        [&](int64_t offset) { return attempt({layout().strides, offset}); });
  attempt({.offset = layout().offset});
  for (int axis = layout().strides.rank() - 1; axis >= 0; --axis) {
    // A layout that has become dense has no strides left.
    if (axis >= layout().strides.rank()) break;
    const Layout before = layout();
    lower(before.strides[axis], false, [&](int64_t stride) {
      return stride > 0 && attempt({before.strides.with(axis, stride), before.offset});
    });
  }
}

void simplify_input_layout(Shrinker& shrinker, int input) {
  simplify_layout(
      shrinker, [input](const Case& c) { return c.input(input).layout; },
      [input](Case& c, const Layout& layout) { c.input(input).layout = layout; });
}

void simplify_output_layouts(Shrinker& shrinker) {
  for (std::size_t output = 0; output < shrinker.best().output_layouts.size(); ++output) {
    simplify_layout(
        shrinker, [output](const Case& c) { return c.output_layout(output); },
        [output](Case& c, const Layout& layout) { c.set_output_layout(output, layout); });
  }
}

// Tries the plainest value of an attribute's range, and then its own value with fewer digits.
void simplify_real(Shrinker& shrinker, const AttributeSpec& spec) {
  const Contract& contract = shrinker.contract;
  const double value = std::get<double>(*stated_value(contract.op(), shrinker.best(), spec.name));
  std::vector<double> simpler = {std::get<double>(*spec.options.front().evaluate({}))};
  for (const int digits : {1, 2, 4})
    simpler.push_back(round_to(DType::f32, std::stod(fmt::format("{:.{}g}", value, digits))));
  for (const double candidate : simpler) {
    if (candidate == value ||
        attempt_edit(shrinker, [&](Case& c) { apply_value(contract, c, spec, candidate); }))
      return;
  }
}

// Tries the options that the signature lists before the current one, and then the default of each
// attribute that may have any value.
void simplify_attributes(Shrinker& shrinker) {
  const Contract& contract = shrinker.contract;
  for (const AttributeSpec& spec : contract.signature().attributes) {
    const Buffer<int64_t> symbols = contract.symbol_values(shrinker.best());
    const AttributeOption* current = matching_option(contract, shrinker.best(), spec, symbols);
    if (current != nullptr && current->range() != nullptr) simplify_real(shrinker, spec);
    for (const AttributeOption* option = spec.options.data();
         current != nullptr && option != current; ++option) {
      if (attempt_edit(shrinker,
                       [&](Case& c) { apply_option(contract, c, spec, *option, symbols); }))
        break;
    }
  }
  // All are reset together first, since some are valid only as a pair, such as ReverseSequence's
  // two axes.
  const auto is_free = [&](const AttributeDefinition& definition) {
    const AttributeSpec* spec = contract.attribute(definition.name);
    return spec != nullptr && spec->options.empty() && !definition.required;
  };
  attempt_edit(shrinker, [&](Case& c) {
    for (const AttributeDefinition& definition : contract.op().attributes) {
      if (is_free(definition)) c.attrs.erase(definition.name);
    }
  });
  for (const AttributeDefinition& definition : contract.op().attributes) {
    if (is_free(definition))
      attempt_edit(shrinker, [&](Case& c) { c.attrs.erase(definition.name); });
  }
}

Tensor converted(const Tensor& old, DType dtype) {
  Tensor tensor = Tensor::unset(dtype, old.shape);
  tensor.layout = old.layout;
  for (int64_t position = 0; position < old.size(); ++position) {
    if (is_float(dtype)) {
      tensor.set_real(position, saturated(dtype, old.real(position)));
      continue;
    }
    const int64_t value = !is_float(old.dtype) ? old.integer(position)
                          : std::fabs(old.real(position)) < 0x1p62
                              ? std::llround(old.real(position))
                              : 0;
    tensor.set_integer(position, std::clamp(value, range_of(dtype).low, range_of(dtype).high));
  }
  return tensor;
}

// Converts an input, and those that must share its type, to the simplest type allowed.
void simplify_dtype(Shrinker& shrinker, int input) {
  const std::size_t count = shrinker.best().inputs.size();
  const DType current = shrinker.best().input(input).dtype;
  const DType simplest = shrinker.contract.dtypes_at(input, count)[0];
  const TypeGroup group = shrinker.contract.group_at(input, count);
  // Where an input may be either a mask or indices, converting a mask would change its meaning.
  if (current == simplest || (current == DType::boolean && group == TypeGroup::own)) return;
  attempt_edit(shrinker, [&](Case& c) {
    for (int other = 0; other < count; ++other) {
      const bool is_tied = other == input || (group != TypeGroup::own &&
                                              shrinker.contract.group_at(other, count) == group);
      if (is_tied && c.has_input(other)) c.input(other) = converted(c.input(other), simplest);
    }
  });
}

}  // namespace

void shrink_settings(Shrinker& shrinker) {
  drop_earlier_calls(shrinker);
  reset_variants(shrinker);
  for (int input = 0; input < shrinker.best().inputs.size(); ++input) {
    if (!shrinker.best().has_input(input)) continue;
    const bool is_optional =
        shrinker.contract.op().input_at(input, shrinker.best().inputs.size()).optional;
    if (is_optional && attempt_edit(shrinker, [&](Case& c) { c.inputs[input].reset(); })) continue;
    simplify_input_layout(shrinker, input);
    if (!shrinker.contract.is_derived(input)) simplify_dtype(shrinker, input);
  }
  simplify_output_layouts(shrinker);
  simplify_attributes(shrinker);
}

}  // namespace shapefuzz
