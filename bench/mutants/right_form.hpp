// Stands in for bench/faults/pair.hpp, and declares only the right form of each pair.
#pragma once

#include <shapefuzz/shapefuzz.hpp>

constexpr bool is_faulty = false;

#define FAULT_PAIR(name, cause, nature, smallest, signature) SHAPEFUZZ_KERNEL(name, signature)
#define FAULT_PAIR_SHAPE_INFERENCE(name) SHAPEFUZZ_SHAPE_INFERENCE(name)
