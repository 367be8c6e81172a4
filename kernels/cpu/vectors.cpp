#include "kernels/cpu/vectors.hpp"

#include <limits>
#include <tuple>

// Every target is compiled with sanitizers, twice, so x86 keeps only AVX2 and the fallback.
#include <hwy/detect_compiler_arch.h>
#if HWY_ARCH_X86
#define HWY_DISABLED_TARGETS (~(HWY_AVX2 | HWY_EMU128 | HWY_SCALAR))
#else
#define HWY_COMPILE_ONLY_EMU128
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/vectors.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using std::int64_t;

// Calls `body(tag, position)` for whole vectors, then for each element of the tail.
template <class T, class Body>
void for_each_vector(int64_t count, Body body) {
  const hn::ScalableTag<T> whole;
  const int64_t lanes = hn::Lanes(whole);
  int64_t position = 0;
  for (; position + lanes <= count; position += lanes) body(whole, position);
  for (; position < count; ++position) body(hn::CappedTag<T, 1>(), position);
}

template <class Tag, class T>
auto load(Tag tag, Operand<T> operand, int64_t position) {
  return operand.is_repeated ? hn::Set(tag, *operand.data)
                             : hn::LoadU(tag, operand.data + position);
}

template <class T>
void add(Operand<T> a, Operand<T> b, T* sum, int64_t count) {
  for_each_vector<T>(count, [&](auto tag, int64_t position) HWY_ATTR {
    hn::StoreU(hn::Add(load(tag, a, position), load(tag, b, position)), tag, sum + position);
  });
}

template <class T>
T sum(const T* row, int64_t count) {
  const hn::ScalableTag<T> tag;
  const int64_t lanes = hn::Lanes(tag);
  auto partial_sums = hn::Zero(tag);
  int64_t position = 0;
  for (; position + lanes <= count; position += lanes) {
    partial_sums = hn::Add(partial_sums, hn::LoadU(tag, row + position));
  }
  T total = hn::GetLane(hn::SumOfLanes(tag, partial_sums));
  for (; position < count; ++position) total += row[position];
  return total;
}

// Highway's Exp is defined for finite arguments only. This takes NaN and -inf too.
template <class Tag, class Vector>
Vector exp_of_nonpositive(Tag tag, Vector x) {
  const Vector underflows = hn::Set(tag, -2000);
  const Vector finite = hn::IfThenElse(hn::Gt(x, underflows), x, underflows);
  return hn::IfThenElse(hn::IsNaN(x), x, hn::Exp(tag, finite));
}

template <class T>
void softmax(const T* x, T* y, int64_t count) {
  T largest = -std::numeric_limits<T>::infinity();
  for_each_vector<T>(count, [&](auto tag, int64_t position) HWY_ATTR {
    const T candidate = hn::GetLane(hn::MaxOfLanes(tag, hn::LoadU(tag, x + position)));
    if (candidate > largest) largest = candidate;
  });
  for_each_vector<T>(count, [&](auto tag, int64_t position) HWY_ATTR {
    const auto shifted = hn::Sub(hn::LoadU(tag, x + position), hn::Set(tag, largest));
    hn::StoreU(exp_of_nonpositive(tag, shifted), tag, y + position);
  });
  const T scale = 1 / sum(y, count);
  for_each_vector<T>(count, [&](auto tag, int64_t position) HWY_ATTR {
    hn::StoreU(hn::Mul(hn::LoadU(tag, y + position), hn::Set(tag, scale)), tag, y + position);
  });
}

// A tile of `Rows` rows by one vector stays in registers, and shares each load from b.
template <int Rows, class T>
void multiply_rows(const T* a, const T* b, T* product, int64_t depth, int64_t cols) {
  for_each_vector<T>(cols, [&](auto tag, int64_t col) HWY_ATTR {
    decltype(hn::Zero(tag)) tile[Rows];
    for (auto& sums : tile) sums = hn::Zero(tag);
    for (int64_t inner = 0; inner < depth; ++inner) {
      const auto from_b = hn::LoadU(tag, b + inner * cols + col);
      for (int row = 0; row < Rows; ++row) {
        tile[row] = hn::MulAdd(hn::Set(tag, a[row * depth + inner]), from_b, tile[row]);
      }
    }
    for (int row = 0; row < Rows; ++row) hn::StoreU(tile[row], tag, product + row * cols + col);
  });
}

template <class T>
void multiply(const T* a, const T* b, T* product, int64_t rows, int64_t depth, int64_t cols) {
  constexpr int tile_rows = 4;
  int64_t row = 0;
  for (; row + tile_rows <= rows; row += tile_rows) {
    multiply_rows<tile_rows>(a + row * depth, b, product + row * cols, depth, cols);
  }
  for (; row < rows; ++row) multiply_rows<1>(a + row * depth, b, product + row * cols, depth, cols);
}

const auto* all_loops() {
  static constexpr std::tuple loops = {VectorLoops<float>{add, sum, softmax, multiply},
                                       VectorLoops<double>{add, sum, softmax, multiply},
                                       VectorLoops<std::uint32_t>{add, sum},
                                       VectorLoops<std::uint64_t>{add, sum}};
  return &loops;
}

}  // namespace
}  // namespace kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kernels {

HWY_EXPORT(all_loops);

template <class T>
const VectorLoops<T>& vector_loops() {
  return std::get<VectorLoops<T>>(*HWY_DYNAMIC_DISPATCH(all_loops)());
}

template const VectorLoops<float>& vector_loops();
template const VectorLoops<double>& vector_loops();
template const VectorLoops<std::uint32_t>& vector_loops();
template const VectorLoops<std::uint64_t>& vector_loops();

}  // namespace kernels
#endif
