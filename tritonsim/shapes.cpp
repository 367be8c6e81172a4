// Lowers the operations that make or rearrange a block's lanes.

#include <utility>

#include "tritonsim/builder.hpp"
#include "tritonsim/memory.hpp"
#include "tritonsim/strided.hpp"

namespace shapefuzz::tritonsim {
namespace {

void lower_reshape(Builder& builder, const Operation& op) {
  builder.alias(op.results, builder.operands());
}

// Emits a step whose result reads `x` with these strides.
void emit_strided(Builder& builder, const Value& x, const Value& y, const Dims& strides,
                  std::int64_t first = 0) {
  builder.emit([=](Program& program) {
    gather_strided(program[x] + first, y.type.dims, strides, program[y]);
  });
}

void lower_broadcast(Builder& builder, const Operation&) {
  const Value x = builder.operand(0), y = builder.result();
  Dims strides = row_major_strides(x.type.dims);
  strides.resize(y.type.dims.size());
  for (std::size_t axis = 0; axis < x.type.dims.size(); ++axis) {
    if (x.type.dims[axis] == 1) strides[axis] = 0;
  }
  emit_strided(builder, x, y, strides);
}

// A GPU moves lanes between threads through shared memory, with a barrier.
void emit_barrier(Builder& builder) {
  builder.emit([](Program& program) { program.memory->pass_barrier(program); });
}

void lower_transpose(Builder& builder, const Operation& op) {
  const Value x = builder.operand(0), y = builder.result();
  const Dims old_strides = row_major_strides(x.type.dims);
  Dims strides = op.integers("order");
  for (std::int64_t& axis : strides) axis = old_strides[axis];
  emit_strided(builder, x, y, strides);
  emit_barrier(builder);
}

void lower_split(Builder& builder, const Operation&) {
  for (const int half : {0, 1}) {
    const Value x = builder.operand(0), y = builder.result(half);
    Dims strides = row_major_strides(x.type.dims);
    strides.pop_back();
    emit_strided(builder, x, y, strides, half);
  }
  emit_barrier(builder);
}

// `join` takes turns between its operands, and `cat` puts one after the other.
void lower_join(Builder& builder, const Operation& op) {
  const Value a = builder.operand(0), b = builder.operand(1), y = builder.result();
  const std::int64_t step = op.name == "tt.join" ? 2 : 1, second = step == 2 ? 1 : a.lanes;
  builder.emit([=](Program& program) {
    for (std::int64_t i = 0; i < a.lanes; ++i) {
      program[y][i * step] = program[a][i];
      program[y][i * step + second] = program[b][i];
    }
  });
  emit_barrier(builder);
}

// An index that is out of range gives an unspecified value, which masked lanes may well have.
void lower_gather(Builder& builder, const Operation& op) {
  const Value x = builder.operand(0), indices = builder.operand(1), y = builder.result();
  const std::int64_t axis = op.integer("axis");
  Dims strides = row_major_strides(x.type.dims);
  const std::int64_t step = std::exchange(strides[axis], 0);
  builder.emit([=](Program& program) {
    std::int64_t lane = 0;
    for_each_offset(y.type.dims, strides, [&](std::int64_t line) {
      const std::uint64_t index = program[indices][lane].integer;
      program[y][lane++] = index < x.type.dims[axis]
                               ? program[x][line + index * step]
                               : unset_lane(program, y.type.dtype, Unset::gathered);
    });
  });
  emit_barrier(builder);
}

void lower_range(Builder& builder, const Operation& op) {
  const Value y = builder.result();
  builder.emit([y, start = op.integer("start")](Program& program) {
    Lane* out = program[y];
    for (std::int64_t i = 0, count = y.lanes; i < count; ++i) out[i].integer = start + i;
  });
}

void lower_grid_query(Builder& builder, const Operation& op) {
  const Value y = builder.result();
  const bool is_id = op.name == "tt.get_program_id";
  builder.emit([=, axis = op.integer("axis")](Program& program) {
    std::fill_n(program[y], program.count(y),
                lane_of(is_id ? program.id[axis] : program.setup->grid[axis]));
  });
}

}  // namespace

void add_shapes(Lowerings& table) {
  table["tt.reshape"] = table["tt.expand_dims"] = table["tt.unsplat"] = lower_reshape;
  table["tt.splat"] = table["tt.broadcast"] = lower_broadcast;
  table["tt.trans"] = lower_transpose;
  table["tt.split"] = lower_split;
  table["tt.join"] = table["tt.cat"] = lower_join;
  table["tt.gather"] = lower_gather;
  table["tt.make_range"] = lower_range;
  table["tt.get_program_id"] = table["tt.get_num_programs"] = lower_grid_query;
  table["ttg.barrier"] =
      table["gpu.barrier"] = [](Builder& builder, const Operation&) { emit_barrier(builder); };
}

}  // namespace shapefuzz::tritonsim
