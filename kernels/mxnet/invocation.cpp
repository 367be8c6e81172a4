#include "kernels/mxnet/invocation.hpp"

#include <dlpack/dlpack.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace kernels::mxnet {

Parameter integer(const char* name, std::int64_t value) { return {name, std::to_string(value)}; }

Parameter flag(const char* name, bool value) { return {name, value ? "True" : "False"}; }

Parameter real(const char* name, double value) {
  return {name, real_literal(value, "inf", "nan"), !std::isfinite(value)};
}

Parameter word(const char* name, std::string value) { return {name, std::move(value), true}; }

Parameter tuple(const char* name, shapefuzz::Ints values) {
  std::vector<std::string> items;
  for (const std::int64_t value : values) items.push_back(std::to_string(value));
  return tuple(name, items);
}

Parameter tuple(const char* name, const std::vector<std::string>& items) {
  return {name, fmt::format("({}{})", fmt::join(items, ", "), items.size() == 1 ? "," : "")};
}

std::vector<int> Invocation::inputs(shapefuzz::Call& call) const {
  std::vector<int> positions;
  for (int position = 0; position < std::min(arrays, call.input_count()); ++position) {
    if (call.input(position) == nullptr) continue;
    if (element_type(call.input(position)->dtype).name == nullptr)
      call.unsupported("MXNet takes no i16 or bf16 arrays");
    positions.push_back(position);
  }
  return positions;
}

// MXNet has no i16. Its bf16 is only for models that contrib.amp has converted, and `from_numpy`
// lacks it.
ElementType element_type(shapefuzz::DType dtype) {
  using enum shapefuzz::DType;
  static const std::map<shapefuzz::DType, ElementType> types = {
      {f32, {"float32", 0, kDLFloat, 32}}, {f64, {"float64", 1, kDLFloat, 64}},
      {f16, {"float16", 2, kDLFloat, 16}}, {u8, {"uint8", 3, kDLUInt, 8}},
      {i32, {"int32", 4, kDLInt, 32}},     {i8, {"int8", 5, kDLInt, 8}},
      {i64, {"int64", 6, kDLInt, 64}},     {boolean, {"bool", 7, kDLUInt, 1}}};
  return types.contains(dtype) ? types.at(dtype) : ElementType{};
}

}  // namespace kernels::mxnet
