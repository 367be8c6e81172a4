// Runs the baseline that shapefuzz is compared with, which imitates a conventional unit test: a
// fixed list of shapes, normally distributed values, and `allclose` with PyTorch's default
// tolerances.
#pragma once

#include "fuzzers/supervisor/target.hpp"

namespace shapefuzz::bench {

bool fails_usual_tests(const WorkerConfig& config, const Target& target, std::uint64_t seed);

}  // namespace shapefuzz::bench
