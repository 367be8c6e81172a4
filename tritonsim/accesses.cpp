// Lowers pointer arithmetic, loads, stores and atomic operations.

#include "tritonsim/builder.hpp"
#include "tritonsim/memory.hpp"

namespace shapefuzz::tritonsim {
namespace {

// Calls `emit` with the dtype as a constant, so that each type's loop is compiled by itself.
template <class Emit>
void with_access_type(Builder& builder, DType dtype, const Emit& emit) {
  int& narrowest = builder.kernel().narrowest_access;
  narrowest = std::min(narrowest, size_of(dtype));
  const auto emit_if = [&]<DType... All>() {
    return ((dtype == All && (emit(std::integral_constant<DType, All>()), true)) || ...);
  };
  using enum DType;
  if (!emit_if.template operator()<f32, f16, bf16, f64, f8e4m3, f8e5m2, i8, i16, i32, i64>())
    builder.refuse(std::string("an access of ") + name_of(dtype));
}

std::uint64_t read_bits(const std::byte* data, int size) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, data, size);
  return bits;
}

void lower_load(Builder& builder, const Operation& op) {
  const Value pointers = builder.operand(0), mask = builder.operand(1), other = builder.operand(2);
  // What is loaded does not depend on an overflow in its address, so it is not a result of the
  // step.
  const Value y = builder.define(op.results)[0];
  const bool is_volatile = op.flag("isVolatile");
  builder.note_steering({{pointers, mask, other}});
  if (y.type.is_pointer) builder.refuse("a pointer to pointers");
  with_access_type(builder, y.type.dtype, [&](auto dtype) {
    builder.emit_vectorized([=](Program& program) {
      constexpr int size = size_of(dtype());
      Memory& memory = *program.memory;
      memory.begin(program, Access::Kind::load);
      if (is_volatile) memory.poll(program);
      const Lane *from = program[pointers], *is_on = mask ? program[mask] : nullptr;
      Lane* out = program[y];
      const std::int64_t count = y.lanes;
      if (other) {
        std::copy_n(program[other], count, out);
      } else if (mask && std::any_of(is_on, is_on + count, [](Lane x) { return x.integer == 0; })) {
        std::fill_n(out, count, unset_lane(program, dtype, Unset::masked));
      }
      for (std::int64_t i = 0; i < count; ++i) {
        if (is_on != nullptr && is_on[i].integer == 0) continue;
        const Memory::Place place = memory.find(program, pointers, from[i], size);
        if (place.cells != nullptr && !is_volatile) memory.note_load(program, place, size, i);
        out[i] = lane_from_bits(dtype, read_bits(place.data, size));
      }
      memory.report_lanes({from, is_on, count, size, is_volatile, program.kernel->may_steer[y.id]});
      program.work += count;
    });
  });
}

void lower_store(Builder& builder, const Operation&) {
  const Value pointers = builder.operand(0), x = builder.operand(1), mask = builder.operand(2);
  builder.note_store(pointers);
  builder.note_steering({{pointers, mask}});
  with_access_type(builder, x.type.dtype, [&](auto dtype) {
    builder.emit_vectorized([=](Program& program) {
      constexpr int size = size_of(dtype());
      Memory& memory = *program.memory;
      memory.begin(program, Access::Kind::store);
      const Lane *to = program[pointers], *values = program[x],
                 *is_on = mask ? program[mask] : nullptr;
      for (std::int64_t i = 0, count = x.lanes; i < count; ++i) {
        if (is_on != nullptr && is_on[i].integer == 0) continue;
        const Memory::Place place = memory.find(program, pointers, to[i], size);
        const std::uint64_t bits = bits_of(dtype, values[i]);
        if (place.cells != nullptr)
          memory.note_store(program, place, size, i, read_bits(place.data, size) != bits);
        std::memcpy(place.data, &bits, size);
      }
      memory.report_lanes({to, is_on, x.lanes, size});
      program.work += x.lanes;
    });
  });
}

// These are in the order of Triton's RMWOp, which counts from 1.
enum class Update : std::uint8_t {
  swap_if_equal,
  bit_and,
  bit_or,
  bit_xor,
  add,
  add_real,
  max,
  min,
  unsigned_max,
  unsigned_min,
  swap
};

Lane updated(Update update, DType dtype, Lane old, Lane x, Lane compared) {
  const std::uint64_t a = old.integer, b = x.integer;
  switch (update) {
    case Update::swap_if_equal: return bits_of(dtype, old) == bits_of(dtype, compared) ? x : old;
    case Update::bit_and: return lane_of(old.integer & x.integer);
    case Update::bit_or: return lane_of(old.integer | x.integer);
    case Update::bit_xor: return lane_of(old.integer ^ x.integer);
    case Update::add: return lane_of(static_cast<std::int64_t>(a + b));
    case Update::add_real: return lane_of(FloatRounding(dtype)(old.real + x.real));
    case Update::max: return old.integer > x.integer ? old : x;
    case Update::min: return old.integer < x.integer ? old : x;
    case Update::unsigned_max: return a > b ? old : x;
    case Update::unsigned_min: return a < b ? old : x;
    case Update::swap: return x;
  }
}

void lower_atomic(Builder& builder, const Operation& op) {
  const bool is_swap = op.name == "tt.atomic_cas";
  const auto update = static_cast<Update>(is_swap ? 0 : op.integer("atomic_rmw_op"));
  const Value pointers = builder.operand(0), x = builder.operand(is_swap ? 2 : 1);
  const Value compared = builder.operand(1), mask = builder.operand(is_swap ? 3 : 2);
  const Value y = builder.define(op.results)[0];
  const DType dtype = y.type.dtype;
  // Triton counts from 1: relaxed, acquire, release, and both. Its second scope is one program.
  const bool reaches_others = op.integer("scope") != 2;
  const bool acquires = reaches_others && op.integer("sem") % 2 == 0;
  const bool releases = reaches_others && op.integer("sem") >= 3;
  builder.note_store(pointers);
  builder.note_steering({{pointers, mask}});
  with_access_type(builder, dtype, [](auto) {});
  builder.emit([=](Program& program) {
    Memory& memory = *program.memory;
    memory.begin(program, Access::Kind::atomic);
    memory.pass_barrier(program);
    for (std::int64_t i = 0; i < y.lanes; ++i) {
      program[y][i] = {};
      if (mask && program[mask][i].integer == 0) continue;
      const Memory::Place place =
          memory.find(program, pointers, program[pointers][i], size_of(dtype));
      const std::uint64_t old = read_bits(place.data, size_of(dtype));
      program[y][i] = lane_from_bits(dtype, old);
      const std::uint64_t bits = bits_of(
          dtype, updated(update, dtype, program[y][i], program[x][i], program[compared][i]));
      if (place.cells != nullptr)
        memory.note_atomic(program, place, size_of(dtype), bits != old, acquires, releases);
      std::memcpy(place.data, &bits, size_of(dtype));
    }
    memory.report_lanes(
        {program[pointers], mask ? program[mask] : nullptr, y.lanes, size_of(dtype), true, true});
    program.work += y.lanes;
  });
}

void lower_pointer_sum(Builder& builder, const Operation& op) {
  const int shift = std::countr_zero(static_cast<unsigned>(size_of(op.results[0].type.dtype)));
  emit_lanewise<2>(builder, [=](Lane pointer, Lane offset) {
    return lane_of(static_cast<std::int64_t>(
        pointer.integer + (static_cast<std::uint64_t>(offset.integer) << shift)));
  });
}

void lower_address_conversion(Builder& builder, const Operation&) {
  const Value x = builder.operand(0), y = builder.result();
  builder.kernel().uses_addresses |= y.type.is_pointer;
  builder.emit([=](Program& program) {
    for (std::int64_t i = 0; i < program.count(y); ++i) {
      program[y][i] = y.type.is_pointer ? program.memory->pointer_at(program[x][i].integer)
                                        : lane_of(program.memory->address_of(program[x][i]));
    }
  });
}

}  // namespace

void add_accesses(Lowerings& table) {
  table["tt.addptr"] = lower_pointer_sum;
  table["tt.int_to_ptr"] = table["tt.ptr_to_int"] = lower_address_conversion;
  table["tt.load"] = lower_load;
  table["tt.store"] = lower_store;
  table["tt.atomic_rmw"] = table["tt.atomic_cas"] = lower_atomic;
}

}  // namespace shapefuzz::tritonsim
