// Constructs, copies and reshapes the tensors of numbers that formulas use.

#include "oracles/framework/values.hpp"

namespace shapefuzz {

template <class T>
Values<T>::Values(const Tensor& tensor)
    : shape_(tensor.shape),
      strides_(broadcast_strides(shape_, rank())),
      size_(tensor.size()),
      tensor_(&tensor),
      input_roundoff_(is_float(tensor.dtype) ? format_of(tensor.dtype).unit_roundoff : 0) {}

template <class T>
Values<T>::Values(const Shape& shape)
    : shape_(shape),
      strides_(broadcast_strides(shape, rank())),
      size_(shape.elements()),
      numbers_(size_) {}

template <class T>
Buffer<T> Values<T>::along(const Line& line) const {
  Buffer<T> numbers(line.length);
  copy_line(line, numbers.data());
  return numbers;
}

template <class T>
void Values<T>::copy_line(const Line& line, T* to) const {
  if constexpr (std::is_same_v<T, Real>) {
    if (const Tensor* input = exact_input()) {
      return with_float_storage(input->dtype, [&]<class Stored>() {
        const std::span<const Stored> from = input->as<Stored>();
        for (int64_t i = 0; i < line.length; ++i) to[i] = T::input(from[line[i]]);
      });
    }
  }
  for (int64_t i = 0; i < line.length; ++i) to[i] = (*this)[line[i]];
}

template <class T>
Values<T> Values<T>::copy() const {
  Values held(shape_);
  copy_line({0, 1, size_}, held.numbers_.data());
  return held;
}

template <class T>
Values<T> Values<T>::cached() const {
  // A Real takes 32 bytes, so this limits a copy to 32 MiB.
  constexpr int64_t max_cached = 1 << 20;
  return size_ <= max_cached ? copy() : *this;
}

template <class T>
void Values<T>::reshape(const Shape& shape) {
  SHAPEFUZZ_ASSERT(shape.elements() == size_);
  shape_ = shape;
  strides_ = broadcast_strides(shape, rank());
}

template class Values<Element>;
template class Values<Real>;
template class Values<ExactInt>;

}  // namespace shapefuzz
