#include "oracles/numbers/tape.hpp"

#include <cmath>

#include "support/base/error.hpp"

namespace shapefuzz {
namespace {

// A node takes up to 110 bytes with its slopes and its gradient, so a full tape is about 700 MB.
constexpr std::size_t max_nodes = 6'000'000;

}  // namespace

Tape* Tape::current_ = nullptr;

Tape::Tape() : nodes_(1) {
  SHAPEFUZZ_ASSERT(current_ == nullptr);
  current_ = this;
}

Tape::~Tape() { current_ = nullptr; }

std::uint32_t Tape::push(Node node) {
  if (current_ == nullptr || std::max(node.first, node.second) >= current_->nodes_.size())
    fail("a reference uses a Real that it kept from an earlier case");
  if (current_->nodes_.size() == max_nodes) throw Full();
  current_->nodes_.push_back(node);
  return static_cast<std::uint32_t>(current_->nodes_.size() - 1);
}

Real Tape::variable(Real x) {
  x.node_ = push({});
  return x;
}

Real Tape::step(Real result, const Real& x, const Real& slope) {
  return step(result, x, slope, Real(), Real());
}

Real Tape::step(Real result, const Real& a, const Real& a_slope, const Real& b,
                const Real& b_slope) {
  if (!a.is_traced())
    return b.is_traced() ? step(result, b, b_slope, Real(), Real()) : untraced(result);
  result.node_ = push({a.node_, b.node_});
  std::vector<Real>& slopes = current_->slopes_;
  current_->nodes_.back().slopes = static_cast<std::uint32_t>(slopes.size());
  slopes.push_back(untraced(a_slope));
  if (b.is_traced()) slopes.push_back(untraced(b_slope));
  return result;
}

void Tape::block(std::span<Real> results, PassBack pass_back) {
  if (results.empty()) return;
  for (Real& result : results) result.node_ = push({});
  current_->blocks_.push_back({results.front().node_, results.size(), std::move(pass_back)});
}

void Tape::add(std::uint32_t node, const Real& gradient) {
  if (node == 0) return;
  gradients_.resize(nodes_.size());
  is_reached_.resize(nodes_.size());
  gradients_[node] += gradient;
  is_reached_[node] = true;
}

void Tape::sweep() {
  // Zero times a finite slope is no term of a sum, so a sparse gradient keeps a tight bound.
  const auto times = [](const Real& gradient, const Real& slope) {
    const Real product = gradient * slope;
    // A gradient whose terms cancel does not count, since a kernel may scale each term first.
    const bool has_zero =
        (gradient.value_ == 0 && gradient.magnitude_ == 0 && gradient.bound() == 0) ||
        (slope.value_ == 0 && slope.bound() == 0);
    return has_zero && product.value_ == 0 && !product.is_undecided() ? Real() : product;
  };
  for (std::size_t index = gradients_.size(); index-- > 1;) {
    if (!blocks_.empty() && blocks_.back().first_node == index) {
      blocks_.back().pass_back(*this, std::span(gradients_).subspan(index, blocks_.back().count));
      blocks_.pop_back();
    }
    const auto [first, second, slopes] = nodes_[index];
    if (first == 0 || !is_reached_[index]) continue;
    const Real gradient = gradients_[index];
    if (slopes == slope_of_negation) {
      add(first, -gradient);
    } else if (slopes == slopes_of_sum) {
      add(first, gradient);
      add(second, gradient);
    } else {
      add(first, times(gradient, slopes_[slopes]));
      if (second != 0) add(second, times(gradient, slopes_[slopes + 1]));
    }
  }
}

std::uint32_t Real::record_sum(std::uint32_t a, std::uint32_t b) {
  // Adding a constant changes no derivative.
  return a == 0 || b == 0 ? a + b : Tape::push({a, b, Tape::slopes_of_sum});
}

std::uint32_t Real::record_negation(std::uint32_t x) {
  return Tape::push({x, 0, Tape::slope_of_negation});
}

// NOLINTBEGIN(performance-unnecessary-value-param): real.hpp says why.
std::uint32_t Real::record_product(Real a, Real b) { return Tape::step({}, a, b, b, a).node_; }

std::uint32_t Real::record_maximum(Real a, Real b) {
  if (std::fabs(a.value_ - b.value_) <= a.bound() + b.bound())
    return Tape::step({}, a, slope_at_kink(), b, slope_at_kink()).node_;
  return a.value_ < b.value_ ? b.node_ : a.node_;
}

std::uint32_t Real::record_magnitude(Real x) {
  if (std::fabs(x.value_) <= x.bound()) return Tape::step({}, x, within(0, 1)).node_;
  return x.value_ < 0 ? record_negation(x.node_) : x.node_;
}
// NOLINTEND(performance-unnecessary-value-param)

}  // namespace shapefuzz
