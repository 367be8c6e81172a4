// The exponentials of a line of numbers and their sum, bounded as the algorithm that first
// subtracts the maximum. Softmax, LogSoftmax, ReduceLogSumExp and Attention are made of them.
#pragma once

#include <optional>
#include <span>

#include <shapefuzz/real.hpp>

#include "core/buffer.hpp"
#include "oracles/budgets.hpp"

namespace shapefuzz {

class Exponentials {
 public:
  // Borrows the line until the next call.
  void take(std::span<const Real> line);

  Real softmax(std::size_t i) const {
    if (!usual_sum_) return softmax_of_unusual_line(i);
    return stored(usual_quotient({powers_[i].value(), powers_[i].bound()}, *usual_sum_));
  }
  Real log_softmax(std::size_t i) const;
  Real log_of_sum() const;

 private:
  Real shifted(std::size_t i) const;
  bool is_below_an_infinity(std::size_t i) const;
  const Real& log_of_shifted_sum() const;
  Real softmax_of_unusual_line(std::size_t i) const;
  Real softmax_of_uncertain_line(std::size_t i) const;

  std::span<const Real> line_;
  // Exact, since any shift near the maximum gives the same answer.
  Real highest_;
  double highest_bound_ = 0;
  // Whether a kernel's sum is sure to be finite and above zero.
  bool is_in_range_ = true;
  Buffer<Real> powers_;
  Real sum_;
  // The same, if the maximum is finite and the sum is well clear of zero.
  std::optional<Estimate> usual_sum_;
  mutable std::optional<Real> log_of_shifted_sum_;
  // The value of `sum_`, which is lost if that is undecided.
  double exact_sum_ = 0;
};

}  // namespace shapefuzz
