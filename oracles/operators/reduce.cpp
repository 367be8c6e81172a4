// ONNX's reductions, along `axes`, which are all axes if none is given: ReduceSum, ReduceMean,
// ReduceMax, ReduceMin, ReduceProd, ReduceL2 and ReduceLogSumExp.

#include "oracles/fast/matrix_product.hpp"
#include "oracles/numbers/exponentials.hpp"
#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  const Shape shape = choose.shape();
  draft.attr("keepdims", choose.integer(0, 1));
  draft.attr("noop_with_empty_axes", int64_t{choose.chance(15)});
  draft.input(shape);
  if (!choose.chance(85)) return;
  Buffer<int64_t> axes = draw_axes(choose, shape.rank());
  if (draft.may_be_invalid && !axes.empty() && choose.chance(20)) axes.push_back(axes[0]);
  draft.parameter(Tensor::list(axes));
}

// 1 for each axis that is reduced.
Shape reduced_axes(const Case& c) {
  const Buffer<int64_t> axes = c.integers(1);
  const int rank = c.input(0).rank();
  Shape is_reduced =
      Shape::filled(rank, axes.empty() && c.attr("noop_with_empty_axes") == 0 ? 1 : 0);
  for (const int64_t axis : axes) is_reduced[wrap(axis, rank)] = 1;
  return is_reduced;
}

// The input's shape, with 1 for each axis that is reduced, or for each that is not.
Shape part_of(const Case& c, bool reduced) {
  const Shape is_reduced = reduced_axes(c);
  Shape shape = c.input(0).shape;
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if ((is_reduced[axis] != 0) != reduced) shape[axis] = 1;
  }
  return shape;
}

int64_t group_size(const Case& c) { return part_of(c, true).elements(); }

Inferred infer(const Case& c) {
  const Tensor& data = c.input(0);
  const Validity axes = check_axes(c, 1);
  if (axes.is_invalid()) return axes;
  const Shape is_reduced = reduced_axes(c);
  TensorType out{data.dtype};
  for (int axis = 0; axis < data.rank(); ++axis) {
    if (is_reduced[axis] == 0 || c.attr("keepdims") != 0)
      out.shape.push_back(is_reduced[axis] == 0 ? data.dim(axis) : 1);
  }
  return {out, axes & check_flags(c, {"keepdims", "noop_with_empty_axes"})};
}

template <class T>
using Group = std::span<const T>;

// The input, with the elements of each output side by side.
template <class T>
Buffer<T> grouped(const Case& c) {
  const Values<T> data(c.input(0));
  const Shape within = part_of(c, true);
  Strides strides = broadcast_strides(within, data.rank());
  const Strides between = broadcast_strides(part_of(c, false), data.rank());
  for (int axis = 0; axis < data.rank(); ++axis) strides[axis] += between[axis] * within.elements();
  Buffer<T> groups(c.input(0).size());
  int64_t position = 0;
  for_each_index(data.shape(),
                 [&](const Index& at) { groups[offset_of(at, strides)] = data[position++]; });
  return groups;
}

template <class T, class Function>
Expected reduce(const Case& c, const TensorType& type, const Function& of_group) {
  const Buffer<T> groups = grouped<T>(c);
  const int64_t size = group_size(c);
  return tabulate_flat(
      type, [&](int64_t at) { return of_group(Group<T>(groups).subspan(at * size, size)); });
}

template <class T>
T sum_of(Group<T> group) {
  T sum;
  for (const T& x : group) sum += x;
  return sum;
}

template <class T>
T sum_of_squares(Group<T> group) {
  T sum;
  for (const T& x : group) sum += product_term(x, x);
  return sum;
}

Expected reduce_sum(const Case& c, OutputTypes out) {
  return with_numbers_of(out[0].dtype, [&]<class T>() { return reduce<T>(c, out[0], sum_of<T>); });
}

Expected reduce_prod(const Case& c, OutputTypes out) {
  return with_numbers_of(out[0].dtype, [&]<class T>() {
    return reduce<T>(c, out[0], [](Group<T> group) {
      Product<T> product;
      for (const T& x : group) product *= x;
      return product.result();
    });
  });
}

template <bool IsMax>
Expected reduce_extreme(const Case& c, OutputTypes out) {
  const auto from = [&]<class T>(const T& start) {
    return reduce<T>(c, out[0], [&](Group<T> group) {
      T best = start;
      for (const T& x : group) best = IsMax ? max(best, x) : min(best, x);
      return best;
    });
  };
  const IntegerRange range = is_float(out[0].dtype) ? IntegerRange() : range_of(out[0].dtype);
  return is_float(out[0].dtype) ? from(Real(IsMax ? -INFINITY : INFINITY))
                                : from(Whole(IsMax ? range.low : range.high));
}

// ONNX does not say which way a result is rounded to an integer.
AnyOf either_neighbour(const Real& x) {
  const auto whole = [](double value) {
    return static_cast<int64_t>(std::clamp(value, -0x1p63, 0x1.fffffffffffffp62));
  };
  return {whole(x.value()),
          {whole(std::floor(x.value() - x.bound())), whole(std::ceil(x.value() + x.bound()))}};
}

// For an integer result that is worked out from a total, which must not overflow.
template <class Finish>
Expected reduce_integers(const Case& c, const TensorType& type, Whole (*total_of)(Group<Whole>),
                         const Finish& finish) {
  bool is_defined = true;
  Expected expected = reduce<Whole>(c, type, [&](Group<Whole> group) {
    const Whole total = total_of(group);
    is_defined &= total.is_defined();
    return finish(total.is_defined() ? total.value() : 0);
  });
  if (!is_defined) return out_of_contract("an integer overflows");
  return expected;
}

Expected reduce_mean(const Case& c, OutputTypes out) {
  const int64_t count = group_size(c);
  if (count == 0 && out[0].shape.elements() > 0) return unspecified("nothing has no mean");
  if (is_float(out[0].dtype))
    return reduce<Real>(c, out[0], [&](Group<Real> group) { return mean(sum_of(group), count); });
  return reduce_integers(c, out[0], sum_of, [&](int64_t sum) {
    const int64_t truncated = sum / count;
    return AnyOf{truncated,
                 {truncated - (sum % count < 0 ? 1 : 0), truncated + (sum % count > 0 ? 1 : 0)}};
  });
}

Expected reduce_l2(const Case& c, OutputTypes out) {
  if (is_float(out[0].dtype))
    return reduce<Real>(c, out[0], [](Group<Real> group) {
      // A kernel may divide by the largest element first, and then the squares are not integers.
      return sqrt(sum_of_squares(group) * Real::within(1, 4 * arithmetic.roundoff));
    });
  return reduce_integers(c, out[0], sum_of_squares, [](int64_t squares) {
    return either_neighbour(sqrt(Real(static_cast<double>(squares))));
  });
}

Expected reduce_log_sum_exp(const Case& c, OutputTypes out) {
  Exponentials exponentials;
  const auto of_group = [&](Group<Real> group) {
    exponentials.take(group);
    return exponentials.log_of_sum();
  };
  if (is_float(out[0].dtype)) return reduce<Real>(c, out[0], of_group);
  if (group_size(c) == 0 && out[0].shape.elements() > 0) return unspecified("no integer is -inf");
  if (!all_within(c.input(0), {-(1 << 20), 1 << 20}))
    return out_of_contract("an integer is too large for the floats that a kernel works in");
  return reduce<Real>(c, out[0],
                      [&](Group<Real> group) { return either_neighbour(of_group(group)); });
}

Domain domain_of_prod(const Case& c, int /*input*/) { return {.factors = group_size(c)}; }

Domain domain_of_sum(const Case& c, int /*input*/) {
  Domain domain{.terms = group_size(c)};
  const Shape is_reduced = reduced_axes(c);
  for (int axis = 0; axis < is_reduced.rank(); ++axis) {
    if (is_reduced[axis] != 0) domain.line_axis = axis;
  }
  return domain;
}

Domain domain_of_l2(const Case& c, int input) {
  Domain domain = domain_of_products(c.input(0).dtype, group_size(c));
  domain.is_paired = false;
  domain.line_axis = domain_of_sum(c, input).line_axis;
  return domain;
}

Domain domain_of_log_sum_exp(const Case& c, int input) {
  Domain domain = domain_of_sum(c, input);
  domain.is_scores = is_float(c.input(0).dtype);
  (domain.is_scores ? domain.decidable : domain.defined) = RealRange{-3e4, 3e4};
  return domain;
}

Operator reduction(Name name, Expected (*reference)(const Case&, OutputTypes),
                   Domain (*domain)(const Case&, int) = nullptr) {
  return {
      .name = name,
      .inputs = {{"data", float_types | index_types}, axis_list("axes", true)},
      .attributes = {integer_attribute("keepdims", 1),
                     integer_attribute("noop_with_empty_axes", 0)},
      .draw = draw,
      .infer = infer,
      .domain = domain,
      .reference = reference,
  };
}

Operator extreme(Name name, Expected (*reference)(const Case&, OutputTypes)) {
  Operator op = reduction(name, reference);
  op.inputs[0].dtypes = op.inputs[0].dtypes | DTypeSet{DType::i8, DType::u8, DType::boolean};
  op.rounds = false;
  return op;
}

const bool registered = register_operators({
    reduction("ReduceSum", reduce_sum, domain_of_sum),
    reduction("ReduceMean", reduce_mean, domain_of_sum),
    reduction("ReduceProd", reduce_prod, domain_of_prod),
    reduction("ReduceL2", reduce_l2, domain_of_l2),
    reduction("ReduceLogSumExp", reduce_log_sum_exp, domain_of_log_sum_exp),
    extreme("ReduceMax", reduce_extreme<true>),
    extreme("ReduceMin", reduce_extreme<false>),
});

}  // namespace
}  // namespace shapefuzz
