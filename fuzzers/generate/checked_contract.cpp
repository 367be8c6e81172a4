#include "fuzzers/generate/checked_contract.hpp"

#include "core/signature/locate.hpp"
#include "core/signature/typical.hpp"
#include "fuzzers/generate/generate.hpp"
#include "oracles/contract/attribute_options.hpp"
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
    if (spec == nullptr || contract.is_derived(position) ||
        (spec->dtypes.size() == 1 && !spec->range && !spec->optional))
      continue;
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

void add_stated_error(const Contract& contract, std::vector<Part>& parts) {
  const auto add = [&](DTypeSet dtypes, const char* text) {
    parts.push_back(
        {contract.signature().declaration_offsets.at("error"), text,
         [&contract, dtypes](const Case& c) {
           Buffer<TensorType> outputs = contract.op().infer(c).outputs;
           outputs.resize(std::min(outputs.size(), contract.output_count(outputs.size())));
           return std::ranges::any_of(
               outputs, [&](const TensorType& output) { return dtypes.contains(output.dtype); });
         }});
  };
  const StatedError& error = contract.declared().error;
  if (error.is_for_floats()) add(all_float_types, "a float output; for integers, write steps=");
  if (error.steps > 0) add(all_integer_types, "an integer output; for floats, write ulp=");
}

void check_listed_sizes(const Contract& contract) {
  for (const Condition& condition : contract.signature().conditions) {
    for (const int64_t value : condition.listed) {
      const TypicalSize size = {{{*condition.left.as_symbol(), value}}};
      if (!size.complete(contract.symbols(), contract.signature().symbols.size(), 0))
        refuse_at(condition.offset, "the other conditions rule out the {} in this list", value);
    }
  }
  typical_sizes_of(contract.signature(), contract.symbols());
}

}  // namespace

void check_that_parts_are_used(const Contract& contract) {
  check_listed_sizes(contract);
  std::vector<Part> unseen;
  add_stated_error(contract, unseen);
  const bool has_symbols = !contract.signature().has_free_shapes();
  if (has_symbols) {
    add_inputs(contract, unseen);
    add_attributes(contract, unseen);
  }
  for (const AliasSpec& alias : contract.signature().aliases) {
    if (!alias.is_optional || !has_symbols) continue;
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
