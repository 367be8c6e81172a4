// Lowers conversions between types.

#include "tritonsim/builder.hpp"

namespace shapefuzz::tritonsim {
namespace {

// Returns a lowering whose function takes a lane, and the widths of the old and the new type.
template <class Function>
Lowering converting(Function function) {
  return [=](Builder& builder, const Operation& op) {
    const IntegerWidth from(builder.operand(0).type.dtype), to(op.results[0].type.dtype);
    emit_lanewise<1>(builder, [=](Lane x) { return lane_of(function(x, from, to)); });
  };
}

// The same, for a function that reads an integer. One that went to f32 by way of a double could be
// rounded twice.
template <class Function>
Lowering to_float(Function integer_of) {
  return [=](Builder& builder, const Operation& op) {
    const IntegerWidth from(builder.operand(0).type.dtype);
    const bool is_f32 = op.results[0].type.dtype == DType::f32;
    emit_lanewise<1>(builder, [=](Lane x) {
      const auto integer = integer_of(x, from);
      return lane_of(is_f32 ? double{static_cast<float>(integer)} : static_cast<double>(integer));
    });
  };
}

void lower_float_conversion(Builder& builder, const Operation& op) {
  const DType dtype = op.results[0].type.dtype;
  const bool is_towards_zero = op.attributes.contains("rounding") && op.integer("rounding") == 0;
  if (!is_towards_zero) return emit_lanewise<1>(builder, [](Lane x) { return x; });
  emit_lanewise<1>(builder, [dtype, rounding = FloatRounding(dtype)](Lane x) {
    const Lane nearest = lane_of(rounding(x.real));
    const bool has_grown = std::fabs(nearest.real) > std::fabs(x.real);
    return has_grown ? lane_from_bits(dtype, bits_of(dtype, nearest) - 1) : nearest;
  });
}

void lower_bitcast(Builder& builder, const Operation& op) {
  const Value x = builder.operand(0);
  if (x.type.is_pointer) return builder.alias(op.results, {&x, 1});
  emit_lanewise<1>(builder, [from = x.type.dtype, to = op.results[0].type.dtype](Lane lane) {
    return lane_from_bits(to, bits_of(from, lane));
  });
}

}  // namespace

void add_conversions(Lowerings& table) {
  using Width = const IntegerWidth&;
  table["arith.extsi"] =
      converting([](Lane x, Width from, Width) { return from.as_signed(x.integer); });
  table["arith.extui"] =
      converting([](Lane x, Width from, Width to) { return to.wrap(from.as_unsigned(x.integer)); });
  table["arith.trunci"] = converting([](Lane x, Width, Width to) { return to.wrap(x.integer); });
  table["arith.sitofp"] = to_float([](Lane x, Width from) { return from.as_signed(x.integer); });
  table["arith.uitofp"] = to_float([](Lane x, Width from) { return from.as_unsigned(x.integer); });
  table["arith.fptosi"] = converting(
      [](Lane x, Width, Width to) { return integer_from(std::trunc(x.real), to, true); });
  table["arith.fptoui"] = converting(
      [](Lane x, Width, Width to) { return integer_from(std::trunc(x.real), to, false); });
  table["arith.extf"] = table["arith.truncf"] = table["tt.fp_to_fp"] = lower_float_conversion;
  table["tt.bitcast"] = table["arith.bitcast"] = lower_bitcast;
}

}  // namespace shapefuzz::tritonsim
