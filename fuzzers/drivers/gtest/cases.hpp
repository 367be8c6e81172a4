// The fuzzer's generators, as RapidCheck generators.
#pragma once

#include <rapidcheck.h>

#include <iosfwd>

#include "oracles/contract/contract.hpp"

namespace shapefuzz {

// Cases within the contract, which must outlive the generator. RapidCheck's size limits their dims,
// and it shrinks them a choice at a time.
rc::Gen<Case> cases_of(const Contract& contract);

// How RapidCheck prints a counterexample: as a case file, ready for `shapefuzz replay`.
void showValue(const Case& c, std::ostream& stream);

}  // namespace shapefuzz
