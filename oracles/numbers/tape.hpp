// Derives gradients by reverse-mode differentiation. Each operation on a traced Real adds a node to
// the tape, with the slope of its result along each operand. A sweep from the last node to the
// first then applies the chain rule. Slopes are Reals too, so a gradient comes out with its bound.
//
// At a kink, such as max(x, 0) where x is 0, the slope's bound spans both sides. That admits any
// subgradient.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include <shapefuzz/real.hpp>

namespace shapefuzz {

class Tape {
 public:
  // Thrown when a case has more steps than fit in a worker's memory.
  struct Full {};

  // There is one tape at a time, and operations on traced numbers go on it.
  Tape();
  Tape(const Tape&) = delete;
  Tape& operator=(const Tape&) = delete;
  ~Tape();

  static bool is_recording() { return current_ != nullptr; }
  // Returns the number as a constant.
  static Real untraced(const Real& x) { return x.standing_for(Real()); }

  // Returns the number as a traced input.
  Real variable(Real x);

  // These return `result`, recorded as a step from one or two operands with the given slopes.
  static Real step(Real result, const Real& x, const Real& slope);
  static Real step(Real result, const Real& a, const Real& a_slope, const Real& b,
                   const Real& b_slope);

  // Records many results as one step. The sweep calls `pass_back` with their gradients, and that
  // calls `add_gradient` for each operand.
  using PassBack = std::function<void(Tape&, std::span<const Real> gradients)>;
  static void block(std::span<Real> results, PassBack pass_back);

  // Adds to the gradient of a number. Call it for the results first, and then call `sweep`.
  void add_gradient(const Real& x, const Real& gradient) { add(x.node_, gradient); }
  void sweep();
  Real gradient_of(const Real& x) const {
    return x.node_ < gradients_.size() ? gradients_[x.node_] : Real();
  }

 private:
  friend class Real;

  // A node's operands are earlier nodes, or 0 for none. `slopes` is the index of the first one's
  // slope, which the second one's follows, unless it has one of the two values below.
  struct Node {
    std::uint32_t first = 0;
    std::uint32_t second = 0;
    std::uint32_t slopes = 0;
  };
  static constexpr std::uint32_t slopes_of_sum = UINT32_MAX;
  static constexpr std::uint32_t slope_of_negation = UINT32_MAX - 1;

  struct Block {
    std::uint32_t first_node;
    std::size_t count;
    PassBack pass_back;
  };

  static std::uint32_t push(Node node);
  void add(std::uint32_t node, const Real& gradient);

  static Tape* current_;
  std::vector<Node> nodes_;
  std::vector<Real> slopes_;
  std::vector<Block> blocks_;
  std::vector<Real> gradients_;
  // Which nodes lead to a result. The slopes of the others may be NaN, and must not be used.
  std::vector<bool> is_reached_;
};

// The slope of a maximum along an operand that may be the larger or the smaller.
inline Real slope_at_kink() { return Real::within(0.5, 0.5); }

}  // namespace shapefuzz
