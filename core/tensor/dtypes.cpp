#include "core/tensor/dtypes.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <map>

#include "support/text/words.hpp"

namespace shapefuzz {

DType DTypeSet::operator[](int index) const {
  using enum DType;
  for (const DType dtype : {f32, f64, f16, bf16, i64, i32, i16, i8, u8}) {
    if (contains(dtype) && index-- == 0) return dtype;
  }
  return boolean;
}

std::vector<std::string> DTypeSet::names() const {
  std::vector<std::string> names;
  for (int index = 0; index < dtype_count; ++index) {
    const auto dtype = static_cast<DType>(index);
    if (contains(dtype)) names.emplace_back(name_of(dtype));
  }
  return names;
}

std::int64_t onnx_number_of(DType dtype) {
  constexpr std::array<int, dtype_count> numbers = {10, 16, 1, 11, 3, 5, 6, 7, 2, 9};
  return numbers[static_cast<int>(dtype)];
}

std::optional<DType> dtype_of_onnx_number(std::int64_t number) {
  for (int index = 0; index < dtype_count; ++index) {
    if (number == onnx_number_of(static_cast<DType>(index))) return static_cast<DType>(index);
  }
  return std::nullopt;
}

std::optional<DType> dtype_named(std::string_view name) {
  for (int index = 0; index < dtype_count; ++index) {
    if (name == name_of(static_cast<DType>(index))) return static_cast<DType>(index);
  }
  return std::nullopt;
}

std::string suggest_dtype(std::string_view name) {
  static const std::map<std::string_view, std::string_view> elsewhere = {
      {"half", "f16"},    {"float16", "f16"}, {"bfloat16", "bf16"}, {"float", "f32"},
      {"float32", "f32"}, {"double", "f64"},  {"float64", "f64"},   {"int8", "i8"},
      {"int16", "i16"},   {"int", "i32"},     {"int32", "i32"},     {"long", "i64"},
      {"int64", "i64"},   {"uint8", "u8"},    {"boolean", "bool"}};
  if (name.ends_with("_t")) name.remove_suffix(2);
  const auto known = elsewhere.find(name);
  return suggest(known == elsewhere.end() ? name : known->second, all_types.names());
}

double next_above(DType dtype, double value) {
  const FloatFormat format = format_of(dtype);
  if (dtype == DType::f64) return std::nextafter(value, INFINITY);
  if (value == -INFINITY) return -format.largest;
  return round_to(
      dtype, value + std::max(format.smallest, std::fabs(value) * format.unit_roundoff * 1.01));
}

std::string shortest_text(DType dtype, double value) {
  if (std::isnan(value)) return "nan";
  // A JSON reader takes -0 for an integer, and drops its sign.
  if (value == 0 && std::signbit(value)) return "-0.0";
  if (dtype == DType::f64 || (value == std::trunc(value) && std::fabs(value) < 1e7)) {
    return fmt::format("{}", value);
  }
  for (int digits = 1;; ++digits) {
    std::array<char, 32> text{};
    std::to_chars(text.data(), &text.back(), value, std::chars_format::general, digits);
    // libc++ has no from_chars for floats before version 20.
    const double read = std::strtod(text.data(), nullptr);
    if (round_to(dtype, read) == value || digits == 17) return fmt::format("{}", read);
  }
}

}  // namespace shapefuzz
