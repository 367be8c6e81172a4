// Describes a case to Python, as JSON:
//
//   {"inputs": {"x": [address, "float32", [2, 3], [3, 1]], "bias": null},
//    "values": {"rows": 2, "cols": 3, "axis": -1},
//    "outputs": {"y": [address, "float32", [2, 3], [3, 1]]},
//    "over": {}, "gradients": {"grad_x": "x"}, "seeds": {"grad_y": "y"},
//    "periods": {}, "is_large": false}
//
// `over` gives the input that an output lies over. `gradients` and `seeds` are for `with autograd`,
// and say whose gradient each such output and input is. The last two are for a stretched case, in
// which each input that has grown repeats after `periods` elements.
#pragma once

#include "fuzzers/execution/guarded_call.hpp"
#include "oracles/custom/running_reference.hpp"

namespace shapefuzz::python {

std::string describe_call(GuardedCall& call);

// In place of an address, a float input has what `first_label` returns for it. An output has 0.
std::string describe_reference(const RunningReference& call,
                               const std::function<int64_t(Name)>& first_label);

}  // namespace shapefuzz::python
