// File descriptors that close themselves.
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

// Two connected sockets. Unlike a pipe, writing to one whose peer has died need raise no signal.
std::pair<Descriptor, Descriptor> connected_pair();

}  // namespace shapefuzz
