#include "core/tensor/dtypes.hpp"

#include <fmt/core.h>

#include <charconv>
#include <map>

#include "support/text/words.hpp"

namespace shapefuzz {

DType DTypeSet::operator[](int index) const {
  static constexpr auto simplest_first = [] {
    std::array<DType, dtype_count> order{};
    for (const DTypeInfo& info : dtype_table) order.at(info.simplicity) = info.dtype;
    return order;
  }();
  for (const DType dtype : simplest_first) {
    if (contains(dtype) && index-- == 0) return dtype;
  }
  assertion_failed("index < size()", __FILE_NAME__, __LINE__);
}

std::vector<std::string> DTypeSet::names() const {
  std::vector<std::string> names;
  for (const DTypeInfo& info : dtype_table) {
    if (contains(info.dtype)) names.emplace_back(info.name);
  }
  return names;
}

std::optional<DType> dtype_of_onnx_number(std::int64_t number) {
  const auto* found = std::ranges::find(dtype_table, number, &DTypeInfo::onnx_number);
  return found == std::end(dtype_table) ? std::nullopt : std::optional(found->dtype);
}

std::optional<DType> dtype_named(std::string_view name) {
  const auto* found = std::ranges::find(dtype_table, name, &DTypeInfo::name);
  return found == std::end(dtype_table) ? std::nullopt : std::optional(found->dtype);
}

std::string suggest_dtype(std::string_view name) {
  static const std::map<std::string_view, std::string_view> nicknames = {
      {"half", "f16"}, {"int", "i32"}, {"long", "i64"}, {"fp8", "f8e4m3"}, {"fp4", "f4e2m1"}};
  if (const auto found = nicknames.find(name); found != nicknames.end()) name = found->second;
  for (const DTypeInfo& info : dtype_table) {
    if (name == info.numpy_name || name == info.cpp_name || name == info.identifier)
      name = info.name;
  }
  return suggest(name, all_types.names());
}

double saturated(DType dtype, double value) {
  const DTypeInfo& info = info_of(dtype);
  if (info.specials == Specials::ieee) return value;
  if (std::isnan(value)) return info.specials == Specials::nan ? value : 0;
  const FloatFormat format = format_of(dtype);
  return std::clamp(value, info.is_only_an_exponent() ? format.smallest : -format.largest,
                    format.largest);
}

double next_above(DType dtype, double value) {
  const FloatFormat format = format_of(dtype);
  if (dtype == DType::f64) return std::nextafter(value, INFINITY);
  if (value == -INFINITY) return -format.largest;
  // Adding just over half of the spacing between numbers makes the sum round up to the next one.
  return round_to(
      dtype, value + std::max(format.smallest, std::fabs(value) * format.unit_roundoff * 1.01));
}

std::string shortest_text(DType dtype, double value) {
  if (std::isnan(value)) return "nan";
  // A JSON reader would take "-0" for an integer, and drop its sign.
  if (value == 0 && std::signbit(value)) return "-0.0";
  // A small float has few digits, and its exact value is clearer than a rounder one nearby.
  if (dtype == DType::f64 || is_small_float(dtype) ||
      (value == std::trunc(value) && std::fabs(value) < 1e7)) {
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
