// Provides what the quantized operators share. A quantized number q stands for
// (q - zero_point) * scale.
#pragma once

#include "oracles/reference.hpp"

namespace shapefuzz {

inline constexpr DTypeSet byte_types = {DType::i8, DType::u8};
inline constexpr DTypeSet quantized_types =
    byte_types | packed_types | DTypeSet{DType::f8e4m3, DType::f8e5m2};
inline constexpr DTypeSet scale_types = {DType::f32, DType::f16, DType::bf16, DType::f8e8m0};

// Returns round(x) + zero_point, saturated to an integer type. Ties go to even. No specification
// says what a NaN becomes.
template <class T>
T quantized(const T& x, const T& zero_point, DType dtype) {
  return undecided_if(std::isnan(x.value()), rounded(round(x) + zero_point, dtype));
}

// Returns values for a scale, which mostly lie in `usual`.
Domain scale_domain(RealRange usual = {0x1p-8, 4});

// Returns the root mean square of the finite numbers that a tensor stands for, going by its first
// scale and zero point. Either may be null. It is 1 for a tensor that has no such number but 0.
double typical_size(const Tensor& values, const Tensor* scale = nullptr,
                    const Tensor* zero_point = nullptr);

// Gives `op` a formula that runs only if the inputs at the positions `scales` are positive and
// finite. No kernel need handle other scales.
Operator with_scales(Operator op, std::vector<int> scales, std::shared_ptr<const Formula> formula);

inline int64_t block_count(int64_t length, int64_t block_size) {
  return length / block_size + (length % block_size == 0 ? 0 : 1);
}

}  // namespace shapefuzz
