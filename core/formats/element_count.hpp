// Limits the total number of tensor elements that are read from a file or folder, in any format.
#pragma once

#include <string>

#include "core/case/case.hpp"
#include "support/base/error.hpp"

namespace shapefuzz {

// The limit for one case, and also for all the cases in one file or folder.
inline constexpr int64_t max_elements_in_all = 8 * max_elements;

// Counts the elements of cases as they are read, and throws Error past that limit.
class ElementCount {
 public:
  explicit ElementCount(std::string origin) : origin_(std::move(origin)) {}

  void add(const Tensor& tensor) {
    elements_ += tensor.size();
    if (elements_ > max_elements_in_all)
      fail("{}: above the limit of {} elements in all", origin_, max_elements_in_all);
  }

  void add(const Case& c) {
    for (const std::optional<Tensor>& input : c.inputs) {
      if (input) add(*input);
    }
    for (const Tensor& output : c.outputs) add(output);
    for (const Case& call : c.earlier) add(call);
  }

 private:
  std::string origin_;
  int64_t elements_ = 0;
};

}  // namespace shapefuzz
