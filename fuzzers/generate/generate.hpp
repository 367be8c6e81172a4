// The one generator that every driver uses: choices in, a case within the contract out.
#pragma once

#include <optional>

#include "core/case/choices.hpp"
#include "fuzzers/generate/values.hpp"
#include "oracles/contract/contract.hpp"
#include "support/base/random.hpp"

namespace shapefuzz {

// Nothing if these choices lead to no such case. The oracle may yet find the case's values to be
// ones that the target does not take.
std::optional<Case> generate(const Contract& contract, Choices& choose);

struct Cost {
  int64_t work = 0;
  // Of the inputs and outputs.
  int64_t elements = 0;
  // Whether the first input or the first output has no elements.
  bool is_empty = true;
};

// Makes only the first choices that `generate` would, which give types and shapes but no values.
// Nothing if those lead to no case at the first attempt.
std::optional<Cost> draw_cost(const Contract& contract, Choices& choose);

// One of about `volume` elements.
std::optional<Case> random_case(const Contract& contract, Random& random, int64_t volume);

// Throws SignatureError if the signature allows no valid case, or misstates an output.
void check_by_sampling(const Contract& contract);

// The case that a libFuzzer input stands for.
inline std::optional<Case> case_from_bytes(const Contract& contract, std::string_view bytes) {
  RecordedSource source(
      decode({reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()}));
  Choices choose(source);
  return generate(contract, choose);
}

// What any call costs, in units of work. It takes about 2 microseconds, and a unit from 2 to 10
// nanoseconds.
inline constexpr int64_t work_per_call = 250;
// And each thread of a simulated launch.
inline constexpr int64_t work_per_thread = 8;

int64_t work_of(const Contract& contract, const Case& c);

}  // namespace shapefuzz
