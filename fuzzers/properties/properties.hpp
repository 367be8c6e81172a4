// The fuzzer's generators, as RapidCheck generators and properties for a GoogleTest program.
#pragma once

#include <rapidcheck.h>

#include <iosfwd>

#include "fuzzers/verdict.hpp"
#include "oracles/contract.hpp"

namespace shapefuzz {

// Cases within the contract, which must outlive the generator. RapidCheck's size limits their dims,
// and it shrinks them a choice at a time.
rc::Gen<Case> cases_of(const Contract& contract);

// Runs a case on a kernel that this program declares with SHAPEFUZZ_KERNEL. It runs in this
// process, so a crash ends the program.
Verdict examine_here(const std::string& kernel, const Case& c);
const Contract& contract_of(const std::string& kernel);

// The body of a property: RC_GTEST_PROP(Kernels, Softmax, ()) { check_kernel("my_softmax"); }
void check_kernel(const std::string& kernel);

// How RapidCheck prints a counterexample: as a case file, ready for `shapefuzz replay`.
void showValue(const Case& c, std::ostream& stream);

}  // namespace shapefuzz
