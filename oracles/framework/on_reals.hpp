// Runs any operator on numbers that carry bounds and may be traced, whether or not it has a
// formula. Backward passes and users' references need that.
#pragma once

#include "oracles/framework/formula.hpp"

namespace shapefuzz {

// Returns the outputs of a defined case, with `in` in place of the case's own values. Integer
// outputs come back as Reals too.
Outputs<Real> run_on_reals(const Operator& op, const Case& c, const Inputs<Real>& in,
                           OutputTypes out);

}  // namespace shapefuzz
