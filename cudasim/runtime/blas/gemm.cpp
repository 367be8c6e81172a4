#include "cudasim/runtime/blas/gemm.hpp"

#include <algorithm>
#include <cinttypes>
#include <cstring>
#include <numeric>
#include <span>
#include <tuple>

#include "cudasim/runtime/api/places.hpp"
#include "cudasim/runtime/math/matrix_elements.hpp"

namespace shapefuzz::cudasim {
namespace {

Scalar scalar_of(cudaDataType type) {
  switch (type) {
    case CUDA_R_16F: return Scalar::f16;
    case CUDA_R_16BF: return Scalar::bf16;
    case CUDA_R_32F: return Scalar::f32;
    case CUDA_R_64F: return Scalar::f64;
    case CUDA_R_8I: return Scalar::s8;
    case CUDA_R_32I: return Scalar::s32;
    default: report_missing(Text("cuBLAS's products of the data type %d", type).c_str());
  }
}

double element_at(const std::byte* bytes, Scalar type) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, bytes, width_of(type) / 8);
  return sum_value(bits, type);
}

Place device_bytes(const void* pointer, std::size_t count, bool is_write) {
  const Place place =
      place_of(pointer, count, Side::device, is_write ? "cuBLAS wrote" : "cuBLAS read");
  place.touch(count, is_write);
  return place;
}

// One matrix of a batch.
class StoredMatrix {
 public:
  StoredMatrix(const GemmMatrix& matrix, std::int64_t item, bool has_pointer_list)
      : type_(scalar_of(matrix.type)),
        width_(width_of(type_) / 8),
        leading_(matrix.leading),
        first_(static_cast<const std::byte*>(matrix.first)) {
    if (has_pointer_list) {
      std::memcpy(static_cast<void*>(&first_),
                  device_bytes(first_ + item * sizeof first_, sizeof first_, false).bytes,
                  sizeof first_);
    } else {
      first_ += item * matrix.stride * width_;
    }
  }

  // Returns `lines` lines of `depth` numbers, which are the stored columns or else the stored rows.
  Vector<double> read(std::int64_t lines, std::int64_t depth, bool lines_are_columns) const {
    Vector<double> numbers(lines * depth);
    const std::int64_t rows = lines_are_columns ? depth : lines;
    for (std::int64_t column = 0; rows > 0 && column < (lines_are_columns ? lines : depth);
         ++column) {
      const Place place = device_bytes(first_ + column * leading_ * width_, rows * width_, false);
      for (std::int64_t row = 0; row < rows; ++row) {
        // An output that has not been written holds a pattern that may be a finite number.
        numbers[lines_are_columns ? column * depth + row : row * depth + column] =
            place.is_set(row * width_, width_) || !is_float(type_)
                ? element_at(place.bytes + row * width_, type_)
                : NAN;
      }
    }
    return numbers;
  }

  void write_column(std::int64_t column, std::span<const double> numbers) const {
    const Place place =
        device_bytes(first_ + column * leading_ * width_, numbers.size() * width_, true);
    for (std::size_t row = 0; row < numbers.size(); ++row) {
      const std::uint64_t bits = sum_bits(numbers[row], type_, false);
      std::memcpy(place.bytes + row * width_, &bits, width_);
    }
    place.mark(0, numbers.size() * width_, true);
  }

 private:
  Scalar type_;
  std::int64_t width_;
  std::int64_t leading_;
  const std::byte* first_;
};

}  // namespace

double read_scalar(const void* pointer, cudaDataType type, bool is_on_device) {
  const Scalar scalar = scalar_of(type);
  const std::size_t bytes = width_of(scalar) / 8;
  return element_at(is_on_device ? device_bytes(pointer, bytes, false).bytes
                                 : place_of(pointer, bytes, Side::host, "cuBLAS read").bytes,
                    scalar);
}

std::optional<Text> Gemm::fault() const {
  if (std::min({m, n, k, batch}) < 0) return Text("a size is negative");
  for (const auto& [name, matrix, rows] :
       {std::tuple('a', a, a.is_transposed ? k : m), std::tuple('b', b, b.is_transposed ? n : k),
        std::tuple('c', c, m)}) {
    const std::int64_t least = std::max<std::int64_t>(rows, 1);
    if (matrix.leading < least)
      return Text("ld%c is %" PRId64 ", and must be at least %" PRId64, name, matrix.leading,
                  least);
  }
  return std::nullopt;
}

// With an alpha of zero A and B are not read, and with a beta of zero C is not.
void Gemm::run(double alpha, double beta) const {
  const std::int64_t depth = alpha == 0 ? 0 : k;
  for (std::int64_t item = 0; m > 0 && n > 0 && item < batch; ++item) {
    const Vector<double> rows =
        StoredMatrix(a, item, has_pointer_lists).read(m, depth, a.is_transposed);
    const Vector<double> columns =
        StoredMatrix(b, item, has_pointer_lists).read(n, depth, !b.is_transposed);
    const StoredMatrix result(c, item, has_pointer_lists);
    Vector<double> sums = beta == 0 ? Vector<double>(m * n) : result.read(n, m, true);
    for (std::int64_t column = 0; column < n; ++column) {
      for (std::int64_t row = 0; row < m; ++row) {
        const double* left = rows.data() + row * depth;
        double& sum = sums[column * m + row];
        sum = beta * sum +
              alpha * std::inner_product(left, left + depth, columns.data() + column * depth, 0.0);
      }
      result.write_column(column, std::span(sums).subspan(column * m, m));
    }
  }
}

}  // namespace shapefuzz::cudasim
