#include "fuzzers/triage/description.hpp"

#include "core/formats/case_file.hpp"
#include "fuzzers/matching/matching.hpp"
#include "oracles/contract/large_call.hpp"
#include "support/base/random.hpp"
#include "support/os/repository.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

std::string list_text(const Tensor& tensor) {
  std::vector<std::string> items(tensor.size());
  for (int64_t at = 0; at < tensor.size(); ++at) items[at] = tensor.element_text(at);
  return "[" + join(items) + "]";
}

// Says how the kernel's tensors differ from the case's own, which the report shows.
std::string enlargement_text(const Contract& contract, const Case& c) {
  const std::optional<LargeCall> call = large_call_of(contract, c);
  if (!call) return "";
  std::vector<std::string> parts;
  if (is_stretched(c)) {
    for (std::size_t position = 0; position < call->inputs.size(); ++position) {
      if (call->inputs[position].moved)
        parts.push_back(fmt::format(", and {} points into the last repeat",
                                    contract.input_name(position, c.inputs.size()).view()));
    }
    return fmt::format("; the values below repeat along {}{}", stretched_symbol(c).view(),
                       join(parts, ""));
  }
  const auto add = [&](Name name, const LargeTensor& tensor) {
    if (tensor.outline.layout.strides.rank() > 0)
      parts.push_back(
          fmt::format("{} has strides {}", name.view(), to_text(tensor.outline.strides())));
  };
  for (std::size_t position = 0; position < call->inputs.size(); ++position)
    add(contract.input_name(position, c.inputs.size()), call->inputs[position]);
  for (std::size_t index = 0; index < call->outputs.size(); ++index)
    add(contract.output_name(index), call->outputs[index]);
  return "; in the call, " + join(parts);
}

// Describes the call as a signature would, as in "Softmax(axis=0) with rows = 1, cols = 33".
// Attributes that the signature does not mention are left out.
std::string call_text(const Contract& contract, const Case& c) {
  std::vector<std::string> settings;
  for (std::size_t position = 0; position < c.inputs.size(); ++position) {
    const AttributeSpec* parameter = contract.parameter_at(position);
    if (parameter == nullptr || !c.has_input(position)) continue;
    const Tensor& tensor = c.input(position);
    settings.push_back(parameter->name.str() + "=" +
                       (tensor.rank() == 0 ? tensor.element_text(0) : list_text(tensor)));
  }
  for (const auto& [name, value] : c.attrs) {
    if (contract.attribute(name) != nullptr) settings.push_back(name.str() + "=" + to_text(value));
  }
  std::vector<std::string> symbols;
  for (const auto& symbol : c.symbols)
    symbols.push_back(fmt::format("{} = {}", symbol.first.view(), called_size(c, symbol.first)));
  std::string variants = c.variant(in_place_variant) != 0 ? ", in place" : "";
  for (const VariantSpec& spec : contract.signature().variants) {
    const Attribute& value = *c.variants.find(spec.name);
    if (value != spec.values.front())
      variants += fmt::format(", {}={}", spec.name.view(), to_text(value));
  }
  for (std::size_t index = 0; index < c.output_layouts.size(); ++index) {
    const auto& [strides, offset] = c.output_layouts[index];
    const std::string_view name = contract.output_name(index);
    if (strides.rank() > 0 && !is_spread(c))
      variants += fmt::format(", {} has strides {}", name, to_text(strides));
    if (offset != 0) variants += fmt::format(", {} has offset {}", name, offset);
  }
  return c.op.str() + (settings.empty() ? "" : "(" + join(settings) + ")") +
         (symbols.empty() ? "" : " with " + join(symbols)) + variants +
         enlargement_text(contract, c);
}

TensorNames names_of(const Contract& contract, std::size_t inputs, std::size_t outputs) {
  TensorNames names;
  if (contract.backward() != nullptr) {
    for (std::size_t index = 0; index < contract.signature().outputs.size(); ++index)
      names.gradient_of.push_back(contract.backward()->input_behind(index));
  }
  for (const Alias& alias : contract.aliases()) names.aliased_inputs[alias.output] = alias.input;
  for (std::size_t position = 0; position < inputs; ++position) {
    names.inputs.push_back(contract.input_name(position, inputs).str());
    const InputDefinition& definition = contract.op().input_at(position, inputs);
    const AttributeSpec* parameter = contract.parameter_at(position);
    names.is_in_call.push_back(parameter != nullptr);
    names.parameters.push_back(parameter != nullptr                      ? parameter->name.str()
                               : definition.parameter == Parameter::none ? ""
                                                                         : definition.name.str());
  }
  for (std::size_t index = 0; index < std::max(outputs, contract.signature().outputs.size());
       ++index)
    names.outputs.push_back(contract.output_name(index).str());
  return names;
}

// Derives the id from the cause, so that other runs usually give the same fault the same id.
std::string id_of(const Finding& finding) {
  const Failure& failure = finding.failure;
  const std::string cause = !identifies_cause(failure) ? case_text(finding.smallest)
                            : failure.has_source_site()
                                ? failure.site->function + failure.source_line
                                : failure.reason;
  return fmt::format("{}-{:04x}", finding.target, stable_hash(cause) & 0xffff);
}

std::optional<Frame> location_of(const Failure& failure, const ListedTarget& declaration) {
  std::optional<Frame> location;
  if (declaration.line > 0) location = {declaration.name, declaration.file, declaration.line};
  // A site outside the repository cannot be linked to, so the declaration is preferred to it.
  if (failure.has_source_site() &&
      (!location || path_in_repository(failure.site->file).is_relative()))
    location = failure.site;
  if (location) location->file = path_in_repository(location->file);
  return location;
}

}  // namespace

void describe_briefly(Finding& finding, const Target& target) {
  const Contract& contract = *target.contract;
  finding.target = target.name;
  finding.signature = target.declaration.signature;
  finding.has_own_reference = contract.capabilities().has_own_reference;
  finding.replay_arguments = target.replay_arguments;
  finding.overread_bytes = contract.declared().overread_bytes;
  for (const auto* specs : {&contract.signature().inputs, &contract.signature().outputs}) {
    for (const TensorSpec& spec : *specs) {
      if (spec.view.alignment > 0) finding.alignments[spec.name.str()] = spec.view.alignment;
      if (spec.view.gaps == View::Gaps::after_rows) finding.row_strided.insert(spec.name.str());
    }
  }
  finding.location = location_of(finding.failure, target.declaration);
  if (target.module.sanitizer != Sanitizer::address)
    finding.sanitizer = name_of(target.module.sanitizer);
  finding.device = target.kind().traits().device;
  finding.call = call_text(contract, finding.smallest);
  finding.names = names_of(contract, finding.smallest.inputs.size(), 0);
}

void describe(Finding& finding, RemoteRunner& runner, const Case& original) {
  const Contract& contract = *runner.target().contract;
  Case& c = finding.smallest;
  describe_briefly(finding, runner.target());
  finding.id = id_of(finding);
  for (std::size_t position = 0; position < c.inputs.size(); ++position) {
    const bool is_shown =
        contract.parameter_at(position) == nullptr && original.has_input(position);
    finding.shrunk_from.push_back(is_shown ? to_text(original.input(position)) : "");
  }

  std::size_t inputs = c.inputs.size();
  const auto fill_in_saved = [&](Case& call) {
    if (contract.backward() != nullptr)
      call = contract.backward()->with_saved(std::move(call), finding.expected.back().saved);
  };
  for (Case& call : c.earlier) {
    inputs = std::max(inputs, call.inputs.size());
    finding.expected.push_back(runner.expect(call).value_or(ExpectedBehavior()));
    fill_in_saved(call);
  }
  const std::optional<ExpectedBehavior> expected = runner.expect(c);
  if (expected) {
    finding.expected.push_back(*expected);
    if (!is_stretched(c)) c.outputs = expected->values;
    finding.large = large_call_of(contract, c);
    fill_in_saved(c);
  } else {
    finding.expected.clear();
  }
  finding.names = names_of(contract, inputs, expected ? expected->types.size() : 0);
}

}  // namespace shapefuzz
