// Wraps the fuzzer's case generator as a RapidCheck generator.
#pragma once

#include <rapidcheck.h>

#include <iosfwd>

#include "oracles/contract/contract.hpp"

namespace shapefuzz {

// Generates cases within the contract, which must outlive the generator. RapidCheck's size limits
// their dims, and it shrinks them one choice at a time.
rc::Gen<Case> cases_of(const Contract& contract);

// Prints a counterexample for RapidCheck, as a case file that `shapefuzz replay` can run.
void showValue(const Case& c, std::ostream& stream);

}  // namespace shapefuzz
