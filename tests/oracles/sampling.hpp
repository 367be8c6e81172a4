// Generated cases, the same on every run.
#pragma once

#include <functional>

#include "fuzzers/generate/generate.hpp"
#include "fuzzers/generate/random_source.hpp"
#include "oracles/framework/oracle.hpp"

namespace shapefuzz {

// From a few elements to a few thousand.
inline void for_each_draw(int count, const std::function<void(Choices&)>& visit) {
  Random random(1);
  for (int sample = 0; sample < count; ++sample) {
    RandomSource source(random, int64_t{8} << sample % 8);
    Choices choose(source);
    visit(choose);
  }
}

inline void for_each_case(const Contract& contract, int count,
                          const std::function<void(const Case&, const OracleResult&)>& visit) {
  for_each_draw(count, [&](Choices& choose) {
    if (const std::optional<Case> c = generate(contract, choose))
      visit(*c, run_oracle(contract.op(), *c, contract.declared()));
  });
}

inline Buffer<Tensor> right_outputs(const OracleResult& answer) {
  Buffer<Tensor> outputs;
  for (const ExpectedTensor& output : answer.expected.outputs) outputs.push_back(output.rounded());
  return outputs;
}

}  // namespace shapefuzz
