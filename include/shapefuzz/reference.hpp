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
#include <initializer_list>

#include <shapefuzz/call.hpp>
#include <shapefuzz/real.hpp>

namespace shapefuzz {

// Reports an index that is out of range, and ends the run with exit status 2.
[[noreturn]] void refuse_index(const char* tensor, Ints shape, Ints index);
// Does the same for a tensor that is given the elements of one with another shape.
[[noreturn]] void refuse_assignment(const char* tensor, Ints shape, Ints given);

// A tensor's elements, whatever its strides: x(row, col), or x[position] in row-major order.
template <class T>
class Elements {
 public:
  // Stands for an optional input that is left out, among the operands of `call.apply`.
  Elements() = default;
  Elements(const char* name, DType dtype, Ints shape, T* data, std::int64_t size)
      : name_(name), dtype_(dtype), shape_(shape), data_(data), size_(size) {}
  // An output can be read wherever an input can.
  operator Elements<const T>() const { return {name_, dtype_, shape_, data_, size_}; }

  const char* name() const { return name_; }
  DType dtype() const { return dtype_; }
  std::int64_t size() const { return size_; }
  Ints shape() const { return shape_; }

  // Copies all the elements of a tensor that has the same shape.
  void assign(const Elements<const T>& from) const {
    bool is_same_shape = from.shape().size() == shape_.size();
    for (std::int64_t axis = 0; is_same_shape && axis < shape_.size(); ++axis)
      is_same_shape = from.shape()[axis] == shape_[axis];
    if (!is_same_shape) refuse_assignment(name_, shape_, from.shape());
    for (std::int64_t position = 0; position < size_; ++position) data_[position] = from[position];
  }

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

  const char* name_ = nullptr;
  DType dtype_ = DType::f32;
  Ints shape_;
  T* data_ = nullptr;
  std::int64_t size_ = 0;
};

// The outputs of a built-in operator. It is the first of them, and `output` gives any.
class Results : public Elements<const Real> {
 public:
  Results(const Elements<const Real>* all, std::int64_t count)
      : Elements(all[0]), all_(all), count_(count) {}

  Elements<const Real> output(std::int64_t index) const {
    if (index < 0 || index >= count_)
      refuse_index("an operator's outputs", {&count_, 1}, {&index, 1});
    return all_[index];
  }

 private:
  const Elements<const Real>* all_;
  std::int64_t count_;
};

// An attribute or a parameter for `call.apply`: {"axis", -1}, {"epsilon", 1e-6}, {"mode", "edge"},
// {"axes", {0, 1}} or {"to", DType::f16}.
struct Setting : AttributeView {
  template <class Number, class = decltype(Number() / Number())>
  Setting(const char* key, Number number) {
    name = key;
    type = static_cast<Number>(0.5) == static_cast<Number>(0) ? Type::integer : Type::real;
    if (type == Type::integer) integer = static_cast<std::int64_t>(number);
    real = static_cast<double>(number);
  }
  Setting(const char* key, const char* word) : AttributeView{key, Type::text, 0, 0, word, {}} {}
  Setting(const char* key, DType dtype) : Setting(key, name_of(dtype)) {}
  Setting(const char* key, Ints list) : AttributeView{key, Type::integers, 0, 0, "", list} {}
  Setting(const char* key, std::initializer_list<std::int64_t> list)
      : Setting(key, Ints(list.begin(), static_cast<std::int64_t>(list.size()))) {}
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

  // Runs a built-in operator on whole tensors, and returns its outputs with their bounds:
  //
  //   const auto sum = call.apply("Add", {call.in("x"), call.in("residual")});
  //   call.out("y").assign(call.apply("Softmax", {sum}, {{"axis", -1}}));
  virtual Results apply(const char* op, std::initializer_list<Elements<const Real>> inputs,
                        std::initializer_list<Setting> settings = {}) = 0;

  // Says that the kernel computes in this float type, whatever types its tensors have. It must come
  // before anything else in the reference. Mark the steps that round further with `rounded` or
  // `maybe_rounded`.
  virtual void compute_in(DType dtype) = 0;

  // States a property of the kernel's outputs. This is for a SHAPEFUZZ_CHECK, in which `out` and
  // `out_integers` hold what the kernel wrote.
  virtual void expect(bool holds, const char* property) = 0;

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

// Declares a reference. Exactly one of the three functions is set.
struct ReferenceDeclaration {
  const char* op = "";
  const char* file = "";
  int line = 0;
  ReferenceFunction arithmetic = nullptr;
  void (*kernel)(Call&) = nullptr;
  ReferenceFunction check = nullptr;
};

// Registers a reference. Call it from a static initializer.
bool register_reference(const ReferenceDeclaration& reference);

}  // namespace shapefuzz
