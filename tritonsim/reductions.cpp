// Lowers reductions, scans and matrix products. A GPU's threads meet at a barrier in each of them.

#include "tritonsim/builder.hpp"
#include "tritonsim/memory.hpp"
#include "tritonsim/strided.hpp"

namespace shapefuzz::tritonsim {
namespace {

// The function in an operation's region, such as the `a + b` of a sum. It is written for scalars,
// and is run on many lanes at once unless it has branches.
class LaneFunction {
 public:
  LaneFunction(Builder& builder, const Operation& op, std::int64_t most_lanes) {
    if (op.regions[0].size() > 1)
      builder.refuse("a return from the middle of a combining function");
    const Block& block = op.regions[0][0];
    const auto has_branches = [](const Operation& inner) {
      return !inner.regions.empty() || inner.name == "tt.call" || inner.name == "tt.load";
    };
    constexpr std::int64_t max_width = 1024;
    width_ = std::ranges::any_of(block.operations, has_branches)
                 ? 1
                 : std::clamp<std::int64_t>(most_lanes, 1, max_width);
    builder.jump(end_);
    builder.place(start_);
    builder.with_width(width_, [&] {
      arguments_ = builder.define(block.arguments);
      results_ = builder.lower_block(block);
    });
    builder.place(end_);
  }

  // Runs it on `count` lanes. `argument(n)` and `result(n)` say where the nth of each is.
  template <class Argument, class Result>
  void run(Program& program, std::int64_t count, const Argument& argument,
           const Result& result) const {
    const std::size_t caller = program.next_step;
    const std::int64_t outer_width = program.width;
    for (std::int64_t done = 0; done < count; done += width_) {
      program.width = std::min(width_, count - done);
      for (std::size_t n = 0; n < arguments_.size(); ++n)
        std::copy_n(argument(n) + done, program.width, program[arguments_[n]]);
      program.next_step = *start_;
      program.run_until(*end_);
      for (std::size_t n = 0; n < results_.size(); ++n)
        std::copy_n(program[results_[n]], program.width, result(n) + done);
    }
    program.width = outer_width;
    program.next_step = caller;
  }

 private:
  Label start_ = new_label();
  Label end_ = new_label();
  std::int64_t width_;
  Values arguments_;
  Values results_;
};

// Copies of an operation's operands with one axis moved to the front, so that each index along it
// is a slice of consecutive lanes.
class Slices {
 public:
  Slices(Builder& builder, const Operation& op) : operands_(builder.operands()) {
    dims_ = operands_[0].type.dims;
    strides_ = row_major_strides(dims_);
    for (Dims* list : {&dims_, &strides_}) {
      const auto axis = list->begin() + op.integer("axis");
      std::rotate(list->begin(), axis, axis + 1);
    }
    for (const Value& operand : operands_) copies_.push_back(builder.allocate(operand.type));
  }

  std::int64_t count() const { return dims_[0]; }
  std::int64_t size() const { return operands_[0].lanes / dims_[0]; }

  void fill(Program& program) const {
    for (std::size_t n = 0; n < operands_.size(); ++n)
      gather_strided(program[operands_[n]], dims_, strides_, program[copies_[n]]);
  }
  Lane* at(Program& program, std::size_t operand, std::int64_t slice) const {
    return program[copies_[operand]] + slice * size();
  }
  // Combines `length` slices from `left` with as many from `right`, and leaves them at `target`.
  void combine(Program& program, const LaneFunction& function, std::int64_t left,
               std::int64_t right, std::int64_t target, std::int64_t length) const {
    const std::size_t operands = operands_.size();
    function.run(
        program, length * size(),
        [&](std::size_t n) { return at(program, n % operands, n < operands ? left : right); },
        [&](std::size_t n) { return at(program, n, target); });
  }
  // Copies an operand's slices to `to`, with the axes in their first order.
  void restore(Program& program, std::size_t operand, Lane* to) const {
    const Lane* from = at(program, operand, 0);
    for_each_offset(dims_, strides_, [&](std::int64_t offset) { to[offset] = *from++; });
  }

 private:
  Values operands_;
  Values copies_;
  Dims dims_;
  Dims strides_;
};

Values all_results(Builder& builder) {
  // Lowering the operation's function has dropped the record of what the step reads.
  builder.operands();
  return builder.results();
}

// Each dim of a block is a power of two, so it can be folded in halves.
void lower_reduce(Builder& builder, const Operation& op) {
  const Slices slices(builder, op);
  const LaneFunction function(builder, op, slices.count() * slices.size() / 2);
  const Values results = all_results(builder);
  builder.emit([=](Program& program) {
    slices.fill(program);
    for (std::int64_t half = slices.count() / 2; half > 0; half /= 2)
      slices.combine(program, function, 0, half, 0, half);
    for (std::size_t n = 0; n < results.size(); ++n)
      std::copy_n(slices.at(program, n, 0), slices.size(), program[results[n]]);
    program.memory->pass_barrier(program);
  });
}

void lower_scan(Builder& builder, const Operation& op) {
  const Slices slices(builder, op);
  const LaneFunction function(builder, op, slices.size());
  const Values results = all_results(builder);
  const std::int64_t step = op.flag("reverse") ? -1 : 1;
  builder.emit([=](Program& program) {
    slices.fill(program);
    std::int64_t slice = step > 0 ? 0 : slices.count() - 1;
    for (std::int64_t done = 1; done < slices.count(); ++done, slice += step)
      slices.combine(program, function, slice, slice + step, slice + step, 1);
    for (std::size_t n = 0; n < results.size(); ++n)
      slices.restore(program, n, program[results[n]]);
    program.memory->pass_barrier(program);
  });
}

void lower_map(Builder& builder, const Operation& op) {
  if (op.integer("pack") != 1) builder.refuse("map_elementwise with a pack above 1");
  const Values operands = builder.operands();
  const LaneFunction function(builder, op, operands[0].lanes);
  const Values results = all_results(builder);
  builder.emit([=](Program& program) {
    function.run(
        program, operands[0].lanes, [&](std::size_t n) { return program[operands[n]]; },
        [&](std::size_t n) { return program[results[n]]; });
  });
}

void lower_histogram(Builder& builder, const Operation&) {
  const Value x = builder.operand(0), mask = builder.operand(1), y = builder.result();
  builder.emit([=](Program& program) {
    std::fill_n(program[y], y.lanes, Lane{});
    for (std::int64_t i = 0; i < x.lanes; ++i) {
      const std::uint64_t bin = program[x][i].integer;
      if (bin < y.lanes && (!mask || program[mask][i].integer != 0)) ++program[y][bin].integer;
    }
    program.memory->pass_barrier(program);
  });
}

// Adds a * b to y. Most of a small case's block is padding, so zeros in `a` are skipped unless `b`
// has something that would turn them into NaN.
template <auto Number>
[[gnu::always_inline]] inline void add_product(const Lane* a, const Lane* b, Lane* __restrict y,
                                               std::int64_t m, std::int64_t k, std::int64_t n) {
  const bool is_finite = std::all_of(b, b + k * n, [](Lane x) { return std::isfinite(x.*Number); });
  for (std::int64_t row = 0; row < m; ++row) {
    for (std::int64_t inner = 0; inner < k; ++inner) {
      const auto factor = a[row * k + inner].*Number;
      if (factor == 0 && is_finite) continue;
      for (std::int64_t column = 0; column < n; ++column)
        y[row * n + column].*Number += factor * b[inner * n + column].*Number;
    }
  }
}

// Operands of f32 keep all their bits, although a GPU cuts them to TF32 by default.
void lower_dot(Builder& builder, const Operation&) {
  const Value a = builder.operand(0), b = builder.operand(1), c = builder.operand(2);
  const Value y = builder.result();
  const std::int64_t k = a.type.dims.back(), n = y.type.dims.back(), m = y.type.dims.end()[-2];
  const bool is_real = is_float(y.type.dtype);
  const FloatRounding rounding(y.type.dtype);
  builder.emit_vectorized([=](Program& program) {
    Lane* out = program[y];
    std::copy_n(program[c], y.lanes, out);
    for (std::int64_t batch = 0; batch < y.lanes / (m * n); ++batch) {
      const Lane *left = program[a] + batch * m * k, *right = program[b] + batch * k * n;
      is_real ? add_product<&Lane::real>(left, right, out + batch * m * n, m, k, n)
              : add_product<&Lane::integer>(left, right, out + batch * m * n, m, k, n);
    }
    if (is_real) rounding.apply(out, y.lanes);
    for (std::int64_t i = 0; !is_real && i < y.lanes; ++i)
      out[i].integer = IntegerWidth(y.type.dtype).wrap(out[i].integer);
    program.work += y.lanes * k / 4;
    program.memory->pass_barrier(program);
  });
}

}  // namespace

void add_reductions(Lowerings& table) {
  table["tt.reduce"] = lower_reduce;
  table["tt.scan"] = lower_scan;
  table["tt.map_elementwise"] = lower_map;
  table["tt.histogram"] = lower_histogram;
  table["tt.dot"] = lower_dot;
}

}  // namespace shapefuzz::tritonsim
