#include "fuzzers/generate/checked_contract.hpp"

#include "core/signature/locate.hpp"
#include "fuzzers/generate/generate.hpp"
#include "oracles/contract/admission.hpp"
#include "support/base/random.hpp"

namespace shapefuzz {
namespace {

// With this many draws, a part that appears in one case in 500 is missed for less than one
// signature in 20,000. The draws stop as soon as every part has been seen, which is usually within
// ten.
constexpr int max_draws = 5000;

// Something that the signature allows, and that some case should therefore have.
struct Part {
  std::size_t offset;
  // The words that complete the message "no valid case has ...".
  std::string text;
  std::function<bool(const Case&)> is_in;
};

void add_inputs(const Contract& contract, std::vector<Part>& parts) {
  for (std::size_t position = 0; position < contract.input_count(); ++position) {
    const TensorSpec* spec = contract.tensor_at(position);
    if (spec == nullptr || (spec->dtypes.size() == 1 && !spec->range && !spec->optional)) continue;
    for (int index = 0; index < spec->dtypes.size(); ++index) {
      const DType dtype = spec->dtypes[index];
      parts.push_back({spec->offset,
                       fmt::format("'{}' as {}{}", spec->name.view(), name_of(dtype),
                                   spec->range ? " with a value in its range" : ""),
                       [=](const Case& c) {
                         return c.has_input(position) && c.input(position).dtype == dtype &&
                                (!spec->range || c.input(position).size() > 0);
                       }});
    }
  }
}

void add_attributes(const Contract& contract, std::vector<Part>& parts) {
  for (const AttributeSpec& spec : contract.signature().attributes) {
    for (std::size_t index = 0; spec.options.size() > 1 && index < spec.options.size(); ++index) {
      const AttributeSpec alone = {spec.name, spec.offset, {spec.options[index]}};
      parts.push_back(
          {spec.offset, fmt::format("alternative {} of '{}'", index + 1, spec.name.view()),
           [&contract, alone](const Case& c) {
             return matching_option(contract, c, alone, contract.symbol_values(c)) != nullptr;
           }});
    }
  }
}

}  // namespace

void check_that_parts_are_used(const Contract& contract) {
  if (contract.signature().has_free_shapes()) return;
  std::vector<Part> unseen;
  add_inputs(contract, unseen);
  add_attributes(contract, unseen);
  for (const AliasSpec& alias : contract.signature().aliases) {
    if (!alias.is_optional) continue;
    unseen.push_back({alias.offset,
                      "an output of the type and shape of the input whose place it may take",
                      [&](const Case& c) { return c.is_in_place(alias.output); }});
  }

  Random random(0);
  for (int draw = 0; draw < max_draws && !unseen.empty(); ++draw) {
    // The volumes cycle from 8 to 4096 elements.
    if (const std::optional<Case> c = random_case(contract, random, int64_t{8} << draw % 10))
      std::erase_if(unseen, [&](const Part& part) { return part.is_in(*c); });
  }
  if (!unseen.empty())
    refuse_at(unseen.front().offset, "no valid case has {}", unseen.front().text);
}

std::unique_ptr<const Contract> checked_contract(const std::string& signature,
                                                 Capabilities capabilities, const std::string& file,
                                                 int line) {
  try {
    auto contract = std::make_unique<const Contract>(signature, capabilities);
    check_by_sampling(*contract);
    check_that_parts_are_used(*contract);
    return contract;
  } catch (const SignatureError& error) {
    throw LocatedError(describe_mistake(error, signature, file, line));
  }
}

}  // namespace shapefuzz
