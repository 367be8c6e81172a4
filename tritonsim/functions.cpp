// Lowers MLIR's math operations and libdevice's functions. Each is computed in double and then
// rounded, so none has the error of a GPU's approximations.

#include <numbers>

#include "tritonsim/builder.hpp"

namespace shapefuzz::tritonsim {
namespace {

using std::numbers::pi;
using std::numbers::sqrt2;

Lowering unary(double (*function)(double)) {
  return [=](Builder& builder, const Operation&) {
    emit_lanewise<1>(builder, [=](Lane x) { return lane_of(function(x.real)); });
  };
}

// The second operand may be an integer, as in ldexp.
Lowering binary(double (*function)(double, double)) {
  return [=](Builder& builder, const Operation&) {
    const bool is_real = is_float(builder.operand(1).type.dtype);
    emit_lanewise<2>(builder, [=](Lane a, Lane b) {
      return lane_of(function(a.real, is_real ? b.real : static_cast<double>(b.integer)));
    });
  };
}

Lowering to_integer(double (*function)(double)) {
  return [=](Builder& builder, const Operation& op) {
    const IntegerWidth width(op.results[0].type.dtype);
    emit_lanewise<1>(builder,
                     [=](Lane x) { return lane_of(integer_from(function(x.real), width, true)); });
  };
}

// The function takes an integer and its width.
Lowering on_bits(std::int64_t (*function)(std::int64_t, const IntegerWidth&)) {
  return [=](Builder& builder, const Operation&) {
    const IntegerWidth width(builder.operand(0).type.dtype);
    emit_lanewise<1>(builder, [=](Lane x) { return lane_of(function(x.integer, width)); });
  };
}

void lower_fma(Builder& builder, const Operation&) {
  emit_lanewise<3>(
      builder, [](Lane a, Lane b, Lane c) { return lane_of(std::fma(a.real, b.real, c.real)); });
}

// A name has no prefix, such as "math." or "__nv_fast_", and no suffix for its type.
Lowerings functions_by_name() {
  Lowerings table;
  const std::initializer_list<std::pair<const char*, double (*)(double)>> from_libm = {
      {"acos", std::acos},      {"acosh", std::acosh},
      {"asin", std::asin},      {"asinh", std::asinh},
      {"atan", std::atan},      {"atanh", std::atanh},
      {"cbrt", std::cbrt},      {"ceil", std::ceil},
      {"cos", std::cos},        {"cosh", std::cosh},
      {"erf", std::erf},        {"erfc", std::erfc},
      {"exp", std::exp},        {"exp10", exp10},
      {"exp2", std::exp2},      {"expm1", std::expm1},
      {"fabs", std::fabs},      {"absf", std::fabs},
      {"floor", std::floor},    {"lgamma", std::lgamma},
      {"log", std::log},        {"log10", std::log10},
      {"log1p", std::log1p},    {"log2", std::log2},
      {"logb", std::logb},      {"nearbyint", std::nearbyint},
      {"rint", std::nearbyint}, {"round", std::round},
      {"sin", std::sin},        {"sinh", std::sinh},
      {"sqrt", std::sqrt},      {"tan", std::tan},
      {"tanh", std::tanh},      {"tgamma", std::tgamma},
      {"trunc", std::trunc}};
  for (const auto& [name, function] : from_libm) table[name] = unary(function);
  table["rsqrt"] = table["frsqrt_rn"] = unary([](double x) { return 1 / std::sqrt(x); });
  table["fsqrt_rn"] = table["dsqrt_rn"] = table["sqrt"];
  table["frcp_rn"] = table["drcp_rn"] = unary([](double x) { return 1 / x; });
  table["sinpi"] = unary([](double x) { return std::sin(pi * std::remainder(x, 2)); });
  table["cospi"] = unary([](double x) { return std::cos(pi * std::remainder(x, 2)); });
  table["normcdf"] = unary([](double x) { return std::erfc(-x / sqrt2) / 2; });
  table["saturate"] = unary([](double x) { return std::fmin(std::fmax(x, 0), 1); });

  table["atan2"] = binary(std::atan2);
  table["copysign"] = binary(std::copysign);
  table["fdim"] = binary(std::fdim);
  table["fmod"] = binary(std::fmod);
  table["hypot"] = binary(std::hypot);
  table["pow"] = table["powi"] = binary(std::pow);
  table["remainder"] = binary(std::remainder);
  table["ldexp"] = table["scalbn"] =
      binary([](double x, double n) { return std::ldexp(x, static_cast<int>(n)); });
  table["fadd_rn"] = table["dadd_rn"] = binary([](double a, double b) { return a + b; });
  table["fsub_rn"] = table["dsub_rn"] = binary([](double a, double b) { return a - b; });
  table["fmul_rn"] = table["dmul_rn"] = binary([](double a, double b) { return a * b; });
  table["fdiv_rn"] = table["ddiv_rn"] = table["fdivide"] =
      binary([](double a, double b) { return a / b; });
  table["fma"] = table["fma_rn"] = table["fmaf_rn"] = lower_fma;

  table["isnan"] = to_integer([](double x) -> double { return std::isnan(x); });
  table["isinf"] = to_integer([](double x) -> double { return std::isinf(x); });
  table["finite"] = table["isfinite"] =
      to_integer([](double x) -> double { return std::isfinite(x); });
  table["signbit"] = to_integer([](double x) -> double { return std::signbit(x); });
  table["ilogb"] = to_integer([](double x) -> double { return std::ilogb(x); });
  table["llrint"] = to_integer(std::nearbyint);
  table["llround"] = to_integer(std::round);
  for (const std::string from : {"float2int", "float2ll", "double2int", "double2ll"}) {
    table[from + "_rn"] = to_integer(std::nearbyint);
    table[from + "_rz"] = to_integer(std::trunc);
    table[from + "_rd"] = to_integer(std::floor);
    table[from + "_ru"] = to_integer(std::ceil);
  }

  using Width = const IntegerWidth&;
  table["abs"] = table["llabs"] = table["absi"] = on_bits([](std::int64_t x, Width width) {
    return x < 0 ? width.wrap(-static_cast<std::uint64_t>(x)) : x;
  });
  table["popc"] = table["popcll"] = on_bits([](std::int64_t x, Width width) -> std::int64_t {
    return std::popcount(width.as_unsigned(x));
  });
  table["clz"] = table["clzll"] = on_bits([](std::int64_t x, Width width) -> std::int64_t {
    return width.bits() - static_cast<int>(std::bit_width(width.as_unsigned(x)));
  });
  table["ffs"] = table["ffsll"] =
      on_bits([](std::int64_t x, Width) -> std::int64_t { return __builtin_ffsll(x); });
  return table;
}

}  // namespace

void add_functions(Lowerings& table) {
  Lowerings functions = functions_by_name();
  for (const auto& [name, lowering] : functions) table["math." + name] = lowering;
  table["tt.precise_sqrt"] = functions["sqrt"];
  for (const char* name : {"float_as_int", "float_as_uint", "int_as_float", "uint_as_float",
                           "double_as_longlong", "longlong_as_double"})
    functions[name] = table.at("tt.bitcast");

  table["tt.extern_elementwise"] = [functions](Builder& builder, const Operation& op) {
    std::string name = op.text("symbol");
    for (const std::string_view prefix : {"__nv_", "fast_"}) {
      if (name.starts_with(prefix)) name.erase(0, prefix.size());
    }
    if (!functions.contains(name) && (name.ends_with('f') || name.ends_with('d'))) name.pop_back();
    if (!functions.contains(name)) builder.refuse("libdevice's " + op.text("symbol"));
    functions.at(name)(builder, op);
  };
}

}  // namespace shapefuzz::tritonsim
