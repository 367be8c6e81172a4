// Computes softmax and log-sum-exp over a list of numbers, for Softmax, Attention and
// ReduceLogSumExp.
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
