// Defines Graph, which holds the tasks that were captured from streams, to be run later.
#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <utility>

#include "cudasim/runtime/memory/uncounted.hpp"
#include "cudasim/runtime/streams/timeline.hpp"

namespace shapefuzz::cudasim {

// Holds a function object, as std::function would, but in uncounted memory.
class Work {
 public:
  template <class Function>
  static Work of(Function function) {
    Work work;
    work.function_ = std::allocate_shared<Function>(Uncounted<Function>(), std::move(function));
    work.call_ = [](void* own) { (*static_cast<Function*>(own))(); };
    return work;
  }
  void operator()() const { call_(function_.get()); }

 private:
  std::shared_ptr<void> function_;
  void (*call_)(void*) = nullptr;
};

using Nodes = std::set<std::uint32_t, std::less<>, Uncounted<std::uint32_t>>;

struct Graph {
  struct Node {
    TaskLabel label;
    Work work;
    Nodes after;  // These are always earlier nodes.
  };

  Vector<Node> nodes;
};

}  // namespace shapefuzz::cudasim
