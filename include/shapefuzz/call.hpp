// Defines Call, which gives a kernel under test one case's tensors, symbols and attributes.
//
// Tensors are named as in the kernel's signature. Their data lives in guarded memory (device
// memory for a .cu file) and is valid until the call returns; shapes and attributes are always on
// the host. Outputs already have the right shape.
#pragma once

#include <cstdint>
#include <exception>

#include <shapefuzz/attribute_text.hpp>
#include <shapefuzz/dtype.hpp>

// This is the opaque handle of <shapefuzz/c_api.h>.
struct shapefuzz_call;

namespace shapefuzz {

// A borrowed list of integers: a shape, strides, or an attribute such as `axes`.
class Ints {
 public:
  constexpr Ints() = default;
  constexpr Ints(const std::int64_t* data, std::int64_t size) : data_(data), size_(size) {}
  // This avoids `requires`, since many CUDA projects are C++17.
  template <class Container, const Container* Values = nullptr,
            class = decltype(Values->data() + Values->size())>
  constexpr Ints(const Container& values) : Ints(values.data(), values.size()) {}

  constexpr const std::int64_t* data() const { return data_; }
  constexpr std::int64_t size() const { return size_; }
  constexpr bool empty() const { return size_ == 0; }
  constexpr const std::int64_t* begin() const { return data_; }
  constexpr const std::int64_t* end() const { return data_ + size_; }
  constexpr std::int64_t operator[](std::int64_t index) const { return data_[index]; }

 private:
  const std::int64_t* data_ = nullptr;
  std::int64_t size_ = 0;
};

struct TensorView {
  DType dtype = DType::f32;
  Ints shape;
  Ints strides;  // In elements.
  std::int64_t elements = 0;
  void* data = nullptr;  // The first element. Never null, even for an empty tensor.
};

struct AttributeView {
  enum class Type : std::uint8_t { integer, real, text, integers };

  const char* name = "";
  Type type = Type::integer;
  std::int64_t integer = 0;
  double real = 0;  // Also set for an integer.
  const char* text = "";
  Ints integers;
};

// A name that the signature lacks, or a T of the wrong size, ends the run with exit status 2.
class Call {
 public:
  // These return the first element of an input or an output. T is any type of the element's size. A
  // kernel must not change an input; the pointer is not const only because many kernels do not take
  // a const pointer.
  template <class T>
  T* in(const char* name) {
    return static_cast<T*>(data(name, Direction::in, sizeof(T)));
  }
  template <class T>
  T* out(const char* name) {
    return static_cast<T*>(data(name, Direction::out, sizeof(T)));
  }

  // Returns room for `count` elements, which lasts until the call returns. Like an output, it is
  // guarded, holds a poison pattern, and is device memory in a .cu file.
  template <class T>
  T* scratch(std::int64_t count) {
    return static_cast<T*>(scratch_memory(count, sizeof(T), alignof(T)));
  }

  // The value of one of the signature's symbols.
  virtual std::int64_t operator[](const char* symbol) = 0;

  // Whether an optional input or output is present in this case.
  virtual bool has(const char* name) = 0;
  virtual const TensorView& tensor(const char* name) = 0;
  DType dtype(const char* name) { return tensor(name).dtype; }
  Ints shape(const char* name) { return tensor(name).shape; }
  std::int64_t elements(const char* name) { return tensor(name).elements; }
  // A negative axis counts from the back.
  virtual std::int64_t dim(const char* name, std::int64_t axis) = 0;
  virtual std::int64_t stride(const char* name, std::int64_t axis) = 0;

  // These read an attribute, with the operator's default filled in. They also read a variant, or a
  // parameter input (`axes`, `shape`) by its ONNX name. A list that was left out is empty.
  template <class T = std::int64_t>
  T attr(const char* name) {
    if constexpr (static_cast<T>(0.5) == static_cast<T>(0)) {
      return static_cast<T>(attribute(name, AttributeView::Type::integer).integer);
    } else {
      return static_cast<T>(attribute(name, AttributeView::Type::real).real);
    }
  }
  Ints attr_list(const char* name) {
    return attribute(name, AttributeView::Type::integers).integers;
  }
  AttributeText attr_text(const char* name) {
    return AttributeText(attribute(name, AttributeView::Type::text).text);
  }

  // States an output's shape, for a kernel that works the shape out itself. Call it before `out`.
  // It leaves the kernel by an exception if the shape is wrong.
  void set_shape(const char* name, Ints shape) {
    if (!try_set_shape(name, shape)) unwind();
  }

  // `reject` says that the case is invalid, and `unsupported` that it is valid but the kernel does
  // not handle it. Both leave the kernel by an exception.
  [[noreturn]] void reject(const char* why) {
    end_with(Reason::invalid, why);
    unwind();
    __builtin_unreachable();
  }
  [[noreturn]] void unsupported(const char* why) {
    end_with(Reason::unsupported, why);
    unwind();
    __builtin_unreachable();
  }

  // These give the same case by position, for a Backend that serves many operators.
  virtual const char* op() = 0;
  virtual int input_count() = 0;
  virtual const TensorView* input(int index) = 0;  // Null for one that is left out.
  virtual int output_count() = 0;
  // On a case whose shapes are invalid there is no right shape, and an output is empty.
  virtual const TensorView& output(int index) = 0;
  virtual bool has_output_shapes() = 0;
  void set_output_shape(int index, Ints shape) {
    if (!try_set_output_shape(index, shape)) unwind();
  }
  // These list only the attributes that the case states, and no parameter inputs.
  virtual int attribute_count() = 0;
  virtual AttributeView attribute_at(int index) = 0;

  // The rest implements the functions above and those of <shapefuzz/c_api.h>. Kernels do not call
  // it.
  static Call& of(shapefuzz_call* call) { return *reinterpret_cast<Call*>(call); }
  shapefuzz_call* handle() { return reinterpret_cast<shapefuzz_call*>(this); }

  enum class Direction : std::uint8_t { in, out };
  enum class Reason : std::uint8_t { invalid, unsupported };

  virtual void* data(const char* name, Direction direction, int element_size) = 0;
  virtual void* scratch_memory(std::int64_t count, int element_size, int alignment) = 0;
  virtual AttributeView attribute(const char* name, AttributeView::Type type) = 0;
  // These record how the call ends, and return. The first two return false if it must end now.
  virtual bool try_set_shape(const char* name, Ints shape) = 0;
  virtual bool try_set_output_shape(int index, Ints shape) = 0;
  virtual void end_with(Reason reason, const char* why) = 0;
  virtual void give_source(const char* /*heading*/, const char* /*body*/, const char* /*refusal*/) {
  }
  // Runs a kernel that gives its tensors to a library as objects. An exception is then a refusal.
  virtual void run_on_objects(void (*kernel)(Call&)) {
    try {
      kernel(*this);
    } catch (const std::exception& error) {
      end_with(Reason::invalid, error.what());
    }
  }

 protected:
  ~Call() = default;

  // Leaves a C++ kernel by an exception that only the caller of the kernel catches.
  virtual void unwind() = 0;
};

}  // namespace shapefuzz
