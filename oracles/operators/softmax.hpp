// Computes softmax and log-sum-exp over a list of numbers, for the operators that contain them.
#pragma once

#include <span>

#include "oracles/reference.hpp"

namespace shapefuzz {

// Returns exp(x) / sum(exp(x)).
template <class T>
Buffer<T> softmax(std::span<const T> x);

// Returns the logarithms of that.
template <class T>
Buffer<T> log_softmax(std::span<const T> x);

// Returns log(sum(exp(x))).
template <class T>
T log_sum_exp(std::span<const T> x);

}  // namespace shapefuzz
