#include "core/tensor/tensor.hpp"

#include <numeric>

#include "support/base/error.hpp"

namespace shapefuzz {
namespace {

// Keeps the low four bits of a value, and extends their sign for i4.
int64_t low_nibble_as(DType dtype, int64_t value) {
  const int64_t lowest = is_float(dtype) ? 0 : range_of(dtype).low;
  return ((value & 0xf) - lowest) % 16 + lowest;
}

}  // namespace

std::string to_text(const TensorType& type) { return name_of(type.dtype) + to_text(type.shape); }

Tensor Tensor::declared(DType dtype, const Shape& shape) {
  Tensor tensor;
  tensor.dtype = dtype;
  tensor.shape = shape;
  return tensor;
}

Tensor Tensor::declared(const TensorType& type, const Layout& layout) {
  Tensor tensor = declared(type.dtype, type.shape);
  tensor.layout = layout;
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

std::optional<Buffer<int64_t>> Tensor::whole_numbers() const {
  if (!is_float(dtype)) return integers();
  Buffer<int64_t> numbers;
  for (int64_t position = 0; position < size(); ++position) {
    const double value = real(position);
    if (value != std::trunc(value) || std::fabs(value) > 0x1p53) return std::nullopt;
    numbers.push_back(static_cast<int64_t>(value));
  }
  return numbers;
}

void Tensor::set_real(int64_t position, double value) {
  if (!is_float(dtype)) return set_integer(position, static_cast<int64_t>(value));
  with_float_storage(dtype, [&]<class T>() { as<T>()[position] = T(value); });
}

void Tensor::set_integer(int64_t position, int64_t value) {
  if (is_float(dtype)) return set_real(position, static_cast<double>(value));
  if (is_packed(dtype)) value = low_nibble_as(dtype, value);
  with_integer_storage(dtype, [&]<class T>() { as<T>()[position] = static_cast<T>(value); });
}

std::string Tensor::element_text(int64_t position) const {
  if (is_float(dtype)) return shortest_text(dtype, real(position));
  const int64_t value = integer(position);
  if (dtype == DType::boolean && value <= 1) return value != 0 ? "true" : "false";
  return is_unsigned(dtype) ? std::to_string(static_cast<std::uint64_t>(value))
                            : std::to_string(value);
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

void pack_nibbles(std::span<const std::byte> elements, std::span<std::byte> packed) {
  constexpr std::byte low_half{0xf};
  for (std::size_t at = 0; at < elements.size(); at += 2) {
    const std::byte second = at + 1 < elements.size() ? elements[at + 1] << 4 : std::byte{0};
    packed[at / 2] = (elements[at] & low_half) | second;
  }
}

void unpack_nibbles(std::span<const std::byte> packed, Tensor& tensor) {
  const std::span<std::int8_t> elements = tensor.as<std::int8_t>();
  for (std::size_t at = 0; at < elements.size(); ++at)
    elements[at] = static_cast<std::int8_t>(
        low_nibble_as(tensor.dtype, std::to_integer<int>(packed[at / 2]) >> at % 2 * 4));
}

void fill_from_bytes(Tensor& tensor, std::string_view bytes) {
  tensor.allocate();
  SHAPEFUZZ_ASSERT(bytes.size() == bytes_for(tensor.dtype, tensor.size()));
  if (is_packed(tensor.dtype)) return unpack_nibbles(std::as_bytes(std::span(bytes)), tensor);
  std::ranges::copy(bytes, tensor.as<char>().begin());
  if (tensor.dtype == DType::u64 &&
      std::ranges::any_of(tensor.as<int64_t>(), [](int64_t value) { return value < 0; }))
    fail("{} has a value above 2^63 - 1, which is the limit for u64", to_text(tensor));
  if (tensor.dtype != DType::boolean) return;
  for (char& value : tensor.as<char>()) value = value != 0 ? 1 : 0;
}

Tensor repeated(const Tensor& period, const Shape& shape) {
  Tensor tensor = Tensor::unset(period.dtype, shape);
  const std::span<std::byte> bytes = tensor.as<std::byte>();
  for (std::size_t at = 0; at < bytes.size(); at += period.bytes().size())
    std::copy_n(period.bytes().begin(), std::min(period.bytes().size(), bytes.size() - at),
                &bytes[at]);
  return tensor;
}

std::optional<Tensor> pattern_of(const Tensor& tensor) {
  constexpr int64_t min_size = 1024, max_pattern_size = 16;
  const std::span<const std::byte> bytes = tensor.bytes();
  for (int64_t count = 1; count <= max_pattern_size && tensor.size() > min_size; ++count) {
    if (std::equal(bytes.begin() + count * size_of(tensor.dtype), bytes.end(), bytes.begin()))
      return repeated(tensor, {count});
  }
  return std::nullopt;
}

}  // namespace shapefuzz
