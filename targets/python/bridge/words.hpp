// Reads the arrays of integers in which Python passes shapes and addresses.
#pragma once

#include <cstdint>
#include <span>

namespace shapefuzz::python {

class Words {
 public:
  explicit Words(const std::int64_t* first) : next_(first) {}

  std::int64_t take() { return *next_++; }
  std::span<const std::int64_t> take(std::int64_t count) {
    next_ += count;
    return {next_ - count, next_};
  }

 private:
  const std::int64_t* next_;
};

}  // namespace shapefuzz::python
