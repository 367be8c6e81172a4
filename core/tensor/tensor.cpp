#include "core/tensor/tensor.hpp"

#include <numeric>

#include "support/base/error.hpp"

namespace shapefuzz {

std::string to_text(const TensorType& type) { return name_of(type.dtype) + to_text(type.shape); }

Tensor Tensor::declared(DType dtype, const Shape& shape) {
  Tensor tensor;
  tensor.dtype = dtype;
  tensor.shape = shape;
  return tensor;
}

Tensor Tensor::unset(DType dtype, const Shape& shape) {
  Tensor tensor = declared(dtype, shape);
  tensor.allocate();
  return tensor;
}

Tensor Tensor::zeros(DType dtype, const Shape& shape) {
  Tensor tensor = unset(dtype, shape);
  std::fill(tensor.bytes_.begin(), tensor.bytes_.end(), std::byte{0});
  return tensor;
}

Tensor Tensor::list(std::span<const int64_t> values, DType dtype) {
  Tensor tensor = unset(dtype, {static_cast<int64_t>(values.size())});
  for (std::size_t i = 0; i < values.size(); ++i) tensor.set_integer(i, values[i]);
  return tensor;
}

Tensor Tensor::scalar(int64_t value, DType dtype) {
  Tensor tensor = unset(dtype, {});
  tensor.set_integer(0, value);
  return tensor;
}

void Tensor::allocate() {
  if (!is_within_limits(shape)) {
    fail("{} is above the limit of {} elements", to_text(*this), max_elements);
  }
  bytes_.resize(size() * size_of(dtype));
}

double Tensor::real(int64_t position) const {
  if (!is_float(dtype)) return static_cast<double>(integer(position));
  return with_float_storage(dtype, [&]<class T>() -> double { return as<T>()[position]; });
}

Buffer<int64_t> Tensor::integers() const {
  return with_integer_storage(
      dtype, [&]<class T>() { return Buffer<int64_t>(as<T>().begin(), as<T>().end()); });
}

void Tensor::set_real(int64_t position, double value) {
  if (!is_float(dtype)) return set_integer(position, static_cast<int64_t>(value));
  with_float_storage(dtype, [&]<class T>() { as<T>()[position] = T(value); });
}

void Tensor::set_integer(int64_t position, int64_t value) {
  if (is_float(dtype)) return set_real(position, static_cast<double>(value));
  with_integer_storage(dtype, [&]<class T>() { as<T>()[position] = static_cast<T>(value); });
}

std::string Tensor::element_text(int64_t position) const {
  if (is_float(dtype)) return shortest_text(dtype, real(position));
  const int64_t value = integer(position);
  if (dtype == DType::boolean && value <= 1) return value != 0 ? "true" : "false";
  return std::to_string(value);
}

bool Tensor::is_uniform() const {
  return size() > 0 && std::equal(bytes_.begin() + size_of(dtype), bytes_.end(), bytes_.begin());
}

bool Tensor::is_finite() const {
  return !is_float(dtype) || with_float_storage(dtype, [&]<class T>() {
    return std::all_of(as<T>().begin(), as<T>().end(),
                       [](double value) { return std::isfinite(value); });
  });
}

bool Tensor::is_dense() const {
  if (layout.strides.rank() == 0 || size() == 0) return true;
  const Strides dense = dense_strides(shape);
  for (int axis = 0; axis < rank(); ++axis) {
    if (shape[axis] > 1 && layout.strides[axis] != dense[axis]) return false;
  }
  return true;
}

bool Tensor::is_free_of_overlap() const {
  if (is_dense()) return true;
  // Going from the smallest stride to the largest, each axis must step past all that the earlier
  // axes reach.
  Shape axes = shape;
  std::iota(axes.begin(), axes.end(), 0);
  std::sort(axes.begin(), axes.end(),
            [&](int64_t a, int64_t b) { return layout.strides[a] < layout.strides[b]; });
  int64_t reach = 0;
  for (const int64_t axis : axes) {
    if (shape[axis] == 1) continue;
    if (layout.strides[axis] <= reach) return false;
    reach += (shape[axis] - 1) * layout.strides[axis];
  }
  return true;
}

int64_t Tensor::extent() const {
  if (is_dense()) return size();
  int64_t last = 0;
  for (int axis = 0; axis < rank(); ++axis) {
    if (shape[axis] > 1 && layout.strides[axis] > max_elements) return INT64_MAX;
    last += (shape[axis] - 1) * layout.strides[axis];
  }
  return last + 1;
}

void fill_from_bytes(Tensor& tensor, std::string_view bytes) {
  tensor.allocate();
  SHAPEFUZZ_ASSERT(bytes.size() == tensor.bytes().size());
  std::ranges::copy(bytes, tensor.as<char>().begin());
  if (tensor.dtype != DType::boolean) return;
  for (char& value : tensor.as<char>()) value = value != 0 ? 1 : 0;
}

}  // namespace shapefuzz
