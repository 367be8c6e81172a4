#include "oracles/contract/declarations.hpp"

#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

// Returns the types that the kernel's tensors may have.
DTypeSet dtypes_in(const Signature& signature, const Operator& op) {
  // An attribute such as Cast's `to` may bring in any other type.
  const auto names_a_type = [&](const AttributeSpec& spec) {
    const AttributeDefinition* definition = op.find_attribute(spec.name);
    return definition != nullptr && definition->is_dtype;
  };
  if (signature.every_input || std::ranges::any_of(signature.attributes, names_a_type))
    return all_types;
  DTypeSet dtypes;
  for (const TensorSpec& input : signature.inputs) dtypes = dtypes | input.dtypes;
  for (const TensorSpec& output : signature.outputs) dtypes = dtypes | output.dtypes;
  return dtypes;
}

}  // namespace

void check_declarations(const Signature& signature, const Operator& op, bool has_check) {
  const auto refuse_if = [&](const char* declaration, bool is_idle, const std::string& why) {
    const auto written = signature.declaration_offsets.find(declaration);
    if (written != signature.declaration_offsets.end() && is_idle)
      refuse_at(written->second, "'{}' {}", declaration, why);
  };
  const auto require = [&](const char* declaration, DTypeSet needed) {
    refuse_if(declaration, (dtypes_in(signature, op) & needed).empty(),
              fmt::format("bears only on tensors of {}; remove it", join(needed.names())));
  };
  require("narrow_accumulator", narrow_float_types);
  require("tf32", {DType::f32});
  for (const char* looser :
       {"narrow_accumulator", "approximate", "tf32", "error", "keeps_subnormals"})
    refuse_if(looser, signature.declarations.exact, "has no effect with 'exact'; remove one");
  for (const char* accuracy : {"error", "exact"})
    refuse_if(accuracy, has_check, "is about one right answer, and a SHAPEFUZZ_CHECK has none");
  refuse_if("exact", signature.forward != nullptr,
            "does not suit derived gradients, which round in other places");
  // A user's own reference may compute integer outputs in f32, so the rest applies only to built-in
  // operators.
  if (!op.reference) return;
  require("approximate", float_types);
  require("keeps_subnormals", float_types);
  refuse_if("tf32", !op.steps_per_output,
            fmt::format("is for matrix products, and {} has none", op.name.view()));
  refuse_if("exact", true,
            fmt::format("compares with your own SHAPEFUZZ_REFERENCE_KERNEL({}), and there is none",
                        op.name.view()));
}

}  // namespace shapefuzz
