// The parts of Softmax that Attention and ReduceLogSumExp are made of.
#pragma once

#include <span>

#include "oracles/reference.hpp"

namespace shapefuzz {

// Returns exp(x) / sum(exp(x)).
template <class T>
Buffer<T> softmax(std::span<const T> x);

// Returns log(sum(exp(x))).
template <class T>
T log_sum_exp(std::span<const T> x);

}  // namespace shapefuzz
