// Wraps file descriptors so that they are closed automatically.
#pragma once

#include <utility>

namespace shapefuzz {

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int number() const { return number_; }

 private:
  int number_;
};

// Returns two connected sockets. Unlike with a pipe, a write to a dead peer can be made without
// raising SIGPIPE.
std::pair<Descriptor, Descriptor> connected_pair();

}  // namespace shapefuzz
