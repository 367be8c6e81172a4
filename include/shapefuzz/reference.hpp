// Defines what the reference of a user's own operator is given. A reference is plain arithmetic on
// Real, and the error bounds follow from that arithmetic:
//
//   SHAPEFUZZ_REFERENCE(SiluMul) {
//     const auto gate = call.in("gate"), up = call.in("up");
//     const auto y = call.out("y");
//     for (int i = 0; i < y.size(); ++i) y[i] = gate[i] * sigmoid(gate[i]) * up[i];
//   }
#pragma once

#include <cstdint>

#include <shapefuzz/call.hpp>
#include <shapefuzz/real.hpp>

namespace shapefuzz {

// Reports an index that is out of range, and ends the run with exit status 2.
[[noreturn]] void refuse_index(const char* tensor, Ints shape, Ints index);

// A tensor's elements, whatever its strides: x(row, col), or x[position] in row-major order.
template <class T>
class Elements {
 public:
  Elements(const char* name, Ints shape, T* data, std::int64_t size)
      : name_(name), shape_(shape), data_(data), size_(size) {}

  std::int64_t size() const { return size_; }
  Ints shape() const { return shape_; }

  T& operator[](std::int64_t position) const {
    return data_[checked(position, size_, {&position, 1})];
  }

  template <class... Integers>
  T& operator()(Integers... indices) const {
    constexpr std::int64_t rank = sizeof...(indices);
    const std::int64_t at[rank + 1] = {static_cast<std::int64_t>(indices)...};
    if (rank != shape_.size()) refuse_index(name_, shape_, {at, rank});
    std::int64_t position = 0;
    for (std::int64_t axis = 0; axis < rank; ++axis) {
      position = position * shape_[axis] + checked(at[axis], shape_[axis], {at, rank});
    }
    return data_[position];
  }

 private:
  std::int64_t checked(std::int64_t index, std::int64_t dim, Ints whole_index) const {
    if (index >= 0 && index < dim) return index;
    // While `lean` is set, an index may come from one end of an error bound, and so overshoot
    // although a kernel's would not. It is then clamped.
    if (reference_state.lean == 0 || dim == 0) refuse_index(name_, shape_, whole_index);
    return index < 0 ? 0 : dim - 1;
  }

  const char* name_;
  Ints shape_;
  T* data_;
  std::int64_t size_;
};

class ReferenceCall {
 public:
  // These take a tensor of any type. An output starts as zeros, or as the input that it lies
  // `over`.
  virtual Elements<const Real> in(const char* name) = 0;
  virtual Elements<Real> out(const char* name) = 0;
  // These are for indices, lengths, masks and other exact integers.
  virtual Elements<const std::int64_t> in_integers(const char* name) = 0;
  virtual Elements<std::int64_t> out_integers(const char* name) = 0;

  virtual std::int64_t operator[](const char* symbol) = 0;
  virtual bool has(const char* optional_input) = 0;

  template <class T = std::int64_t>
  T attr(const char* name) {
    constexpr bool is_integer = static_cast<T>(0.5) == static_cast<T>(0);
    const AttributeView view =
        attribute(name, is_integer ? AttributeView::Type::integer : AttributeView::Type::real);
    return is_integer ? static_cast<T>(view.integer) : static_cast<T>(view.real);
  }
  Ints attr_list(const char* name) {
    return attribute(name, AttributeView::Type::integers).integers;
  }
  AttributeText attr_text(const char* name) {
    return AttributeText(attribute(name, AttributeView::Type::text).text);
  }

  // Says that the case is invalid, and leaves the reference by an exception. Only a kernel that
  // validates its input gets such a case, and must refuse it. `why` must be a string literal.
  [[noreturn]] void reject(const char* why) {
    leave(true, why);
    __builtin_unreachable();
  }
  // Says that any answer will do, though the kernel must not crash or overrun. It leaves the
  // reference as `reject` does.
  [[noreturn]] void unspecified(const char* why) {
    leave(false, why);
    __builtin_unreachable();
  }

 protected:
  ~ReferenceCall() = default;
  virtual AttributeView attribute(const char* name, AttributeView::Type type) = 0;
  virtual void leave(bool is_invalid, const char* why) = 0;
};

using ReferenceFunction = void (*)(ReferenceCall&);

// Declares a reference. Exactly one of the two functions is set.
struct ReferenceDeclaration {
  const char* op = "";
  const char* file = "";
  int line = 0;
  ReferenceFunction arithmetic = nullptr;
  void (*kernel)(Call&) = nullptr;
};

// Registers a reference. Call it from a static initializer.
bool register_reference(const ReferenceDeclaration& reference);

}  // namespace shapefuzz
