// Lowers constants, arithmetic, comparisons and selection.

#include "tritonsim/builder.hpp"

namespace shapefuzz::tritonsim {
namespace {

using Signed = std::int64_t;
using Unsigned = std::uint64_t;

// The text is like "dense<1.5> : tensor<4xf32>" or "7 : i32". A float may be written as its bits.
void lower_constant(Builder& builder, const Operation& op) {
  std::string text = op.attributes.contains("value") ? op.text("value") : "0";
  if (text.starts_with("dense<")) text.erase(0, std::strlen("dense<"));
  if (text[0] == '[' || text[0] == '"') builder.refuse("a constant with several values");
  const Value y = builder.result();
  const DType dtype = y.type.dtype;
  const Lane lane = text[0] == 't' || text[0] == 'f' ? lane_of(Signed{text[0] == 't'})
                    : text.starts_with("0x") || !is_float(dtype)
                        ? lane_from_bits(dtype, std::strtoull(text.c_str(), nullptr, 0))
                        : lane_of(FloatRounding(dtype)(std::strtod(text.c_str(), nullptr)));
  builder.emit([=](Program& program) { std::fill_n(program[y], program.count(y), lane); });
}

template <class Function>
Lowering on_reals(Function function) {
  return [=](Builder& builder, const Operation&) {
    emit_lanewise<2>(builder, [=](Lane a, Lane b) { return lane_of(function(a.real, b.real)); });
  };
}

// `Integer` says whether the function takes its operands as signed or as unsigned.
template <class Integer, class Function>
Lowering on_integers(Function function) {
  return [=](Builder& builder, const Operation& op) {
    const IntegerWidth width(op.results[0].type.dtype);
    emit_lanewise<2>(builder, [=](Lane a, Lane b) {
      const auto read = [&](Lane x) -> Integer {
        return std::is_signed_v<Integer> ? width.as_signed(x.integer)
                                         : width.as_unsigned(x.integer);
      };
      return lane_of(width.wrap(function(read(a), read(b), width.bits())));
    });
  };
}

// Hashes overflow on purpose, so an overflow is only noted here. It is a fault once it has led an
// access astray.
template <class Function>
Lowering overflowing(Function function) {
  return [=](Builder& builder, const Operation&) {
    const Value a = builder.operand(0), b = builder.operand(1), y = builder.result();
    builder.emit_vectorized([=](Program& program) {
      const IntegerWidth width(y.type.dtype);
      const Lane *left = program[a], *right = program[b];
      Lane* __restrict out = program[y];
      Unsigned lost = 0;
      for (Signed i = 0, count = program.count(y); i < count; ++i) {
        const Unsigned whole = function(Unsigned(left[i].integer), Unsigned(right[i].integer));
        out[i].integer = width.wrap(whole);
        lost |= out[i].integer ^ whole;
      }
      if (lost != 0 && y.type.dtype == DType::i32) program.note_overflow(y);
    });
  };
}

// The outcomes for which a comparison holds.
struct Outcomes {
  bool less, equal, greater, unordered;
};

void lower_integer_comparison(Builder& builder, const Operation& op) {
  // MLIR's order is eq, ne, then lt, le, gt and ge for signed and for unsigned operands.
  constexpr Outcomes predicates[] = {{false, true, false}, {true, false, true},
                                     {true, false, false}, {true, true, false},
                                     {false, false, true}, {false, true, true}};
  const Signed predicate = op.integer("predicate");
  const bool is_unsigned = predicate >= 6;
  const Outcomes holds = predicates[is_unsigned ? predicate - 4 : predicate];
  const IntegerWidth width(builder.operand(0).type.dtype);
  // Sign extension keeps the unsigned order, and flipping the top bit makes that the signed order.
  const Signed flip = is_unsigned ? std::numeric_limits<Signed>::min() : 0;
  emit_lanewise<2>(builder, [=](Lane a, Lane b) {
    const Signed x = width.as_signed(a.integer) ^ flip, y = width.as_signed(b.integer) ^ flip;
    return lane_of(Signed{x < y ? holds.less : x == y ? holds.equal : holds.greater});
  });
}

void lower_real_comparison(Builder& builder, const Operation& op) {
  // MLIR's order is false, then eq, gt, ge, lt, le and ne if ordered, and "ordered". The same six
  // follow for "or unordered", and then "unordered" and true.
  constexpr Outcomes predicates[] = {
      {false, false, false}, {false, true, false}, {false, false, true}, {false, true, true},
      {true, false, false},  {true, true, false},  {true, false, true},  {true, true, true}};
  const Signed predicate = op.integer("predicate");
  Outcomes holds = predicates[predicate < 8     ? predicate
                              : predicate == 15 ? 7
                                                : (predicate - 7) % 7];
  holds.unordered = predicate >= 8;
  emit_lanewise<2>(builder, [=](Lane a, Lane b) {
    return lane_of(Signed{a.real < b.real    ? holds.less
                          : a.real == b.real ? holds.equal
                          : a.real > b.real  ? holds.greater
                                             : holds.unordered});
  });
}

void lower_select(Builder& builder, const Operation&) {
  const Value condition = builder.operand(0), a = builder.operand(1), b = builder.operand(2);
  const Value y = builder.result();
  // One condition may choose between whole tensors.
  const Signed step = condition.lanes == y.lanes ? 1 : 0;
  builder.emit_vectorized([=](Program& program) {
    const Lane *is_first = program[condition], *first = program[a], *second = program[b];
    Lane* __restrict out = program[y];
    for (Signed i = 0, count = program.count(y); i < count; ++i)
      out[i].integer = is_first[i * step].integer != 0 ? first[i].integer : second[i].integer;
  });
}

void lower_clamp(Builder& builder, const Operation& op) {
  const bool keeps_nan = op.integer("propagateNan") != 0;
  emit_lanewise<3>(builder, [=](Lane x, Lane low, Lane high) {
    return keeps_nan && std::isnan(x.real)
               ? x
               : lane_of(std::fmin(std::fmax(x.real, low.real), high.real));
  });
}

void add_real_arithmetic(Lowerings& table) {
  table["arith.addf"] = on_reals(std::plus<double>());
  table["arith.subf"] = on_reals(std::minus<double>());
  table["arith.mulf"] = on_reals(std::multiplies<double>());
  table["arith.divf"] = table["tt.precise_divf"] = on_reals(std::divides<double>());
  table["arith.remf"] = on_reals([](double a, double b) { return std::fmod(a, b); });
  table["arith.maxnumf"] = on_reals([](double a, double b) { return a > b || b != b ? a : b; });
  table["arith.minnumf"] = on_reals([](double a, double b) { return a < b || b != b ? a : b; });
  table["arith.maximumf"] = on_reals([](double a, double b) { return a > b || a != a ? a : b; });
  table["arith.minimumf"] = on_reals([](double a, double b) { return a < b || a != a ? a : b; });
  table["arith.negf"] = [](Builder& builder, const Operation&) {
    emit_lanewise<1>(builder, [](Lane x) { return lane_of(-x.real); });
  };
  table["arith.cmpf"] = lower_real_comparison;
  table["tt.clampf"] = lower_clamp;
}

// A GPU does not trap on a division by zero, and masked lanes often make one. Its result is
// unspecified. A shift by the whole width or more shifts every bit out.
void add_integer_arithmetic(Lowerings& table) {
  table["arith.addi"] = overflowing(std::plus<Unsigned>());
  table["arith.subi"] = overflowing(std::minus<Unsigned>());
  table["arith.muli"] = overflowing(std::multiplies<Unsigned>());
  table["arith.divsi"] = on_integers<Signed>([](Signed a, Signed b, int) -> Unsigned {
    return b == 0 ? -1 : b == -1 ? -Unsigned(a) : a / b;
  });
  table["arith.remsi"] = on_integers<Signed>([](Signed a, Signed b, int) {
    return b == 0 ? -1 : b == -1 ? 0 : a % b;
  });
  table["arith.divui"] =
      on_integers<Unsigned>([](Unsigned a, Unsigned b, int) { return b == 0 ? ~b : a / b; });
  table["arith.remui"] =
      on_integers<Unsigned>([](Unsigned a, Unsigned b, int) { return b == 0 ? ~b : a % b; });
  table["arith.andi"] = on_integers<Unsigned>([](Unsigned a, Unsigned b, int) { return a & b; });
  table["arith.ori"] = on_integers<Unsigned>([](Unsigned a, Unsigned b, int) { return a | b; });
  table["arith.xori"] = on_integers<Unsigned>([](Unsigned a, Unsigned b, int) { return a ^ b; });
  table["arith.shli"] =
      on_integers<Unsigned>([](Unsigned a, Unsigned b, int bits) { return b < bits ? a << b : 0; });
  table["arith.shrui"] =
      on_integers<Unsigned>([](Unsigned a, Unsigned b, int bits) { return b < bits ? a >> b : 0; });
  table["arith.shrsi"] =
      on_integers<Signed>([](Signed a, Signed b, int) { return a >> std::min<Unsigned>(b, 63); });
  table["arith.maxsi"] =
      on_integers<Signed>([](Signed a, Signed b, int) { return std::max(a, b); });
  table["arith.minsi"] =
      on_integers<Signed>([](Signed a, Signed b, int) { return std::min(a, b); });
  table["arith.maxui"] =
      on_integers<Unsigned>([](Unsigned a, Unsigned b, int) { return std::max(a, b); });
  table["arith.minui"] =
      on_integers<Unsigned>([](Unsigned a, Unsigned b, int) { return std::min(a, b); });
  table["tt.mulhiui"] = on_integers<Unsigned>([](Unsigned a, Unsigned b, int bits) {
    return static_cast<Unsigned>(static_cast<__uint128_t>(a) * b >> bits);
  });
  table["arith.cmpi"] = lower_integer_comparison;
}

}  // namespace

void add_arithmetic(Lowerings& table) {
  table["arith.constant"] = table["ub.poison"] = lower_constant;
  table["arith.select"] = lower_select;
  add_real_arithmetic(table);
  add_integer_arithmetic(table);
}

}  // namespace shapefuzz::tritonsim
