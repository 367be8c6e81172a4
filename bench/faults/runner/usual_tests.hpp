// What shapefuzz is compared with: a fixed list of usual shapes, normal random values, and
// `allclose` with PyTorch's default tolerances.
#pragma once

#include "fuzzers/supervisor/target.hpp"

namespace shapefuzz::bench {

bool fails_usual_tests(const WorkerConfig& config, const Target& target, std::uint64_t seed);

}  // namespace shapefuzz::bench
