// Generates a case within a target's contract from a sequence of choices. Every driver uses this
// one generator, and differs only in where its choices come from.
//
// Users' corpora store those choices. Changing the order or the meaning of the draws, here or in
// anything that this calls, changes the cases that they stand for.
#pragma once

#include <optional>

#include "core/case/choices.hpp"
#include "fuzzers/generate/values.hpp"
#include "oracles/contract/contract.hpp"
#include "support/base/random.hpp"

namespace shapefuzz {

// Returns a case, or nothing if these choices lead to none within the contract. The oracle may
// still find that the case's values are ones that the target does not accept.
std::optional<Case> generate(const Contract& contract, Choices& choose);

struct Cost {
  // The estimated work of running and checking the case, as from work_of().
  int64_t work = 0;
  // The number of elements in all inputs and outputs.
  int64_t elements = 0;
  // Whether the first input or the first output has no elements.
  bool is_empty = true;
};

// Returns the cost of the case that generate() would make from these choices, without drawing its
// data. Returns nothing if the first attempt at types and shapes gives no usable case.
std::optional<Cost> draw_cost(const Contract& contract, Choices& choose);

// Generates a random case, the product of whose dims is near or below `volume`.
std::optional<Case> random_case(const Contract& contract, Random& random, int64_t volume);

// Draws some cases to check a signature. Throws SignatureError if none is valid, or if the
// signature gives an output the wrong type or shape.
void check_by_sampling(const Contract& contract);

// Returns the case that a libFuzzer input encodes.
inline std::optional<Case> case_from_bytes(const Contract& contract, std::string_view bytes) {
  RecordedSource source(
      decode({reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()}));
  Choices choose(source);
  return generate(contract, choose);
}

// The fixed cost of any call, in units of work. A call takes about 2 microseconds, and a unit from
// 2 to 10 nanoseconds.
inline constexpr int64_t work_per_call = 250;
// The cost of each thread of a simulated CUDA launch, in the same units.
inline constexpr int64_t work_per_thread = 8;

// Returns the operator's estimate of the work in a case. Budgets count work and not time, so that a
// seed gives the same run.
int64_t work_of(const Contract& contract, const Case& c);

}  // namespace shapefuzz
