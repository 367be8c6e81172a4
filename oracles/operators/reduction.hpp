// Provides what ONNX's reductions share. They reduce along `axes`. With no axes they reduce along
// all, or along none if `noop_with_empty_axes` is set. A "group" is the input elements that make
// one element of the output.
#pragma once

#include "oracles/reference.hpp"

namespace shapefuzz {

// Returns an Operator with a reduction's inputs, attributes and shape rule. The caller adds the
// formula.
Operator reduction_operator(Name name);

int64_t group_size(const Case& c);

// Returns values that suit a sum over each group, or a sum of its squares.
Domain domain_of_sum(const Case& c, int input);
Domain domain_of_squares(const Case& c, int input);

// The groups of a reduction's input.
template <class T>
class Groups {
 public:
  Groups(const Case& c, const Values<T>& data);

  // Returns the group of one position in the output. It lasts until the next call.
  std::span<const T> operator[](int64_t position) {
    for (std::size_t i = 0; i < members_.size(); ++i)
      group_[i] = data_[starts_[position] + members_[i]];
    return group_;
  }

 private:
  const Values<T>& data_;
  // The position of each group's first element, and how far from that each of its elements is.
  Buffer<int64_t> starts_;
  Buffer<int64_t> members_;
  Buffer<T> group_;
};

// Makes the formula whose output is `of_group(group)` for each group.
template <class Function>
auto reducing(Function of_group) {
  return [of_group]<class T>(const Case& c, const Inputs<T>& in, OutputTypes out) {
    Groups<T> groups(c, in[0]);
    return compute_flat(out[0].shape, [&](int64_t at) -> T { return of_group(groups[at]); });
  };
}

// Makes an integer output whose element for each group is `finish(total_of(group))`. If a total
// overflows, the case is out of contract.
Expected reduce_integers(const Case& c, const TensorType& type,
                         ExactInt (*total_of)(std::span<const ExactInt>),
                         const std::function<AnyOf(int64_t total)>& finish);

}  // namespace shapefuzz
