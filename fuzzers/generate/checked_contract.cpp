#include "fuzzers/generate/checked_contract.hpp"

#include "core/signature/locate.hpp"
#include "fuzzers/generate/generate.hpp"
#include "fuzzers/generate/unused_parts.hpp"

namespace shapefuzz {

std::unique_ptr<const Contract> checked_contract(const std::string& signature, Abilities abilities,
                                                 const std::string& file, int line) {
  try {
    auto contract = std::make_unique<const Contract>(signature, abilities);
    check_by_sampling(*contract);
    check_that_parts_are_used(*contract);
    return contract;
  } catch (const SignatureError& error) {
    throw Error(describe_mistake(error, signature, file, line));
  }
}

}  // namespace shapefuzz
