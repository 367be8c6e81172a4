// Converts to and from the 8-bit floats, as PTX's cvt does from sm_89 on.

#include <shapefuzz/float_bits.hpp>

#include "cudasim/abi.hpp"
#include "cudasim/runtime/math/numbers.hpp"

namespace shapefuzz::cudasim {
namespace {

DType dtype_of(Fp8Format format) {
  return format == Fp8Format::e4m3 ? DType::f8e4m3 : DType::f8e5m2;
}

}  // namespace

// The instruction always has .satfinite, so even an infinity becomes the largest number.
extern "C" std::uint64_t cudasim_to_fp8(Fp8Format format, Scalar source, std::uint64_t bits) {
  constexpr std::uint64_t canonical_nan = 0x7f;
  const double value = real_of(bits, source);
  if (std::isnan(value)) return canonical_nan;
  const DType dtype = dtype_of(format);
  const double largest = float_value(dtype, largest_bits_of(info_of(dtype)));
  return float_bits(dtype, std::clamp(value, -largest, largest));
}

extern "C" std::uint64_t cudasim_fp8_to_f16(Fp8Format format, std::uint64_t bits) {
  return bits_of(float_value(dtype_of(format), bits), Scalar::f16, Rounding::nearest);
}

}  // namespace shapefuzz::cudasim
