// Gives a Python reference the oracle's arithmetic. Every Real that the reference makes is kept in
// one list, and Python holds only "labels", which are places in that list. So NumPy and PyTorch can
// slice, gather and reshape a tensor by doing that to its labels. Label 0 is zero.

#include <deque>
#include <numeric>
#include <unordered_map>

#include "core/tensor/dtypes.hpp"
#include "oracles/custom/built_in_call.hpp"
#include "support/text/json.hpp"
#include "targets/python/bridge/bridge.hpp"
#include "targets/python/bridge/description.hpp"
#include "targets/python/bridge/words.hpp"

namespace shapefuzz::python {
namespace {

RunningReference* reference = nullptr;
std::vector<Real> numbers;
// What the latest function returned: for each tensor its first label, its ONNX type, its rank and
// its dims. The count of tensors comes first.
std::vector<int64_t> results;
std::string latest_error;

// Python passes a tensor as its ONNX type, its rank, its dims, and then its labels. Those are
// either 0 and the first of a consecutive run, or their address and their strides in bytes.
struct Operand {
  explicit Operand(Words& words)
      : dtype(*dtype_of_onnx_number(words.take())),
        shape(Shape::of(words.take(words.take()))),
        labels(reinterpret_cast<const int64_t*>(words.take())),
        strides(dense_strides(shape)) {
    if (labels == nullptr) {
      first = words.take();
      return;
    }
    for (int64_t& stride : strides) stride = words.take() / static_cast<int64_t>(sizeof(int64_t));
  }

  // Returns the labels in row-major order, repeated as broadcasting to that shape needs.
  Buffer<int64_t> labels_for(const Shape& wanted) const {
    Buffer<int64_t> all(wanted.elements());
    if (shape == wanted && strides == dense_strides(shape)) {
      std::iota(all.begin(), all.end(), 0);
    } else {
      Strides steps = Shape::filled(wanted.rank(), 0);
      for (int axis = 0; axis < shape.rank(); ++axis)
        steps[wanted.rank() - shape.rank() + axis] = shape[axis] == 1 ? 0 : strides[axis];
      int64_t* next = all.data();
      for_each_index(wanted, [&](const Index& at) { *next++ = offset_of(at, steps); });
    }
    for (int64_t& offset : all) offset = labels == nullptr ? first + offset : labels[offset];
    return all;
  }

  DType dtype;
  Shape shape;
  const int64_t* labels;
  Strides strides;
  int64_t first = 0;
};

std::vector<Operand> operands_in(const int64_t* first) {
  Words words(first);
  std::vector<Operand> operands;
  for (int64_t count = words.take(); count > 0; --count) operands.emplace_back(words);
  return operands;
}

// Accounts for an operation on this many numbers, before it is done.
void charge_for(int64_t count) {
  state().observer->interpreting(work_per_operation + work_per_number * count);
}

// Starts a result, whose numbers the caller then appends.
void begin_result(DType dtype, const Shape& shape) {
  check_reference_size(shape, std::ssize(numbers));
  ++results[0];
  results.insert(results.end(), {std::ssize(numbers), info_of(dtype).onnx_number, shape.rank()});
  results.insert(results.end(), shape.begin(), shape.end());
}

// Runs `body`, and returns `results` or null. After null, either the reference must return, or
// `latest_error` says what it did wrong.
template <class Body>
const int64_t* computing(const Body& body) {
  results.assign(1, 0);
  latest_error.clear();
  const bool is_done = keeping_exceptions([&] {
    try {
      body();
    } catch (const Error& error) {
      latest_error = error.what();
    }
  });
  return is_done && latest_error.empty() ? results.data() : nullptr;
}

// Calls `begin` with the shape that the operands broadcast to, and `visit` with each pair of
// numbers. A single operand is given twice.
template <class Begin, class Visit>
void for_each_pair(const int64_t* words, const Begin& begin, const Visit& visit) {
  const std::vector<Operand> operands = operands_in(words);
  const Operand &a = operands.front(), &b = operands.back();
  const std::optional<Shape> shape = broadcast(a.shape, b.shape);
  if (!shape) fail("the shapes {} and {} do not broadcast", to_text(a.shape), to_text(b.shape));
  begin(*shape);
  charge_for(shape->elements());
  const Buffer<int64_t> left = a.labels_for(*shape), right = b.labels_for(*shape);
  for (std::size_t at = 0; at < left.size(); ++at) visit(numbers[left[at]], numbers[right[at]]);
}

using Rule = Real (*)(const Real&, const Real&, DType);

#define SHAPEFUZZ_RULE(name, expression)                              \
  {name,                                                              \
   []([[maybe_unused]] const Real& x, [[maybe_unused]] const Real& y, \
      [[maybe_unused]] DType dtype) -> Real { return expression; }}

// These are the operations that a reference in C++ has.
const std::unordered_map<std::string_view, Rule> rules = {
    SHAPEFUZZ_RULE("add", x + y),
    SHAPEFUZZ_RULE("subtract", x - y),
    SHAPEFUZZ_RULE("multiply", x* y),
    SHAPEFUZZ_RULE("divide", x / y),
    SHAPEFUZZ_RULE("negative", -x),
    SHAPEFUZZ_RULE("absolute", abs(x)),
    SHAPEFUZZ_RULE("maximum", max(x, y)),
    SHAPEFUZZ_RULE("minimum", min(x, y)),
    SHAPEFUZZ_RULE("power", pow(x, y)),
    SHAPEFUZZ_RULE("floor", floor(x)),
    SHAPEFUZZ_RULE("ceil", ceil(x)),
    SHAPEFUZZ_RULE("rint", round(x)),
    SHAPEFUZZ_RULE("trunc", max(floor(x), 0) + min(ceil(x), 0)),

    SHAPEFUZZ_RULE("sqrt", sqrt(x)),
    SHAPEFUZZ_RULE("rsqrt", rsqrt(x)),
    SHAPEFUZZ_RULE("exp", exp(x)),
    SHAPEFUZZ_RULE("expm1", expm1(x)),
    SHAPEFUZZ_RULE("log", log(x)),
    SHAPEFUZZ_RULE("log1p", log1p(x)),
    SHAPEFUZZ_RULE("sin", sin(x)),
    SHAPEFUZZ_RULE("cos", cos(x)),
    SHAPEFUZZ_RULE("tanh", tanh(x)),
    SHAPEFUZZ_RULE("erf", erf(x)),
    SHAPEFUZZ_RULE("sigmoid", sigmoid(x)),
    SHAPEFUZZ_RULE("softplus", softplus(x)),
    SHAPEFUZZ_RULE("rounded", rounded(x, dtype)),
    SHAPEFUZZ_RULE("maybe_rounded", maybe_rounded(x, dtype)),
    SHAPEFUZZ_RULE("detach", x.standing_for(Real()))};

#undef SHAPEFUZZ_RULE

bool holds(std::string_view test, const Real& x, const Real& y) {
  if (test == "less") return x < y;
  if (test == "less_equal") return x <= y;
  if (test == "equal") return x == y;
  // No rounding makes a decided number NaN or infinite.
  reference_state.is_in_doubt |= x.is_undecided();
  const Real exact = x.with_bound(0).standing_for(Real());
  return test == "isinf" ? abs(exact) == Real(INFINITY) : !(exact <= Real(INFINITY));
}

Buffer<Real> numbers_of(const Operand& operand) {
  Buffer<Real> reals;
  reals.reserve(operand.shape.elements());
  for (const int64_t label : operand.labels_for(operand.shape)) reals.push_back(numbers[label]);
  return reals;
}

void apply_operator(const char* op, const std::vector<Operand>& operands, const Json& attributes) {
  std::vector<Buffer<Real>> inputs;
  std::vector<Elements<const Real>> elements;
  inputs.reserve(operands.size());
  for (const Operand& operand : operands) {
    const Buffer<Real>& reals = inputs.emplace_back(numbers_of(operand));
    elements.emplace_back(op, operand.dtype, operand.shape, reals.data(), std::ssize(reals));
  }
  std::vector<Setting> settings;
  std::deque<std::vector<int64_t>> lists;
  for (auto item = attributes.begin(); item != attributes.end(); ++item) {
    const char* name = item.key().c_str();
    settings.push_back(
        item->is_array()
            ? Setting(name, Ints(lists.emplace_back(item->get<std::vector<int64_t>>())))
        : item->is_string()       ? Setting(name, item->get_ref<const std::string&>().c_str())
        : item->is_number_float() ? Setting(name, item->get<double>())
                                  : Setting(name, item->get<int64_t>()));
  }
  const auto [types, outputs] =
      call_built_in(op, elements, settings, reference->working_type(), charge_for);
  for (std::size_t index = 0; index < types.size(); ++index) {
    begin_result(types[index].dtype, outputs[index].shape());
    std::ranges::copy(outputs[index].numbers(), std::back_inserter(numbers));
  }
}

}  // namespace

void run_reference(int kernel, ReferenceCall& call) {
  reference = &static_cast<RunningReference&>(call);
  numbers.assign(1, Real());
  const auto first_label = [&](Name name) {
    const Elements<const Real> input = call.in(name.c_str());
    for (int64_t at = 0; at < input.size(); ++at) numbers.push_back(input[at]);
    return std::ssize(numbers) - input.size();
  };
  call_back(state().callbacks.run_reference, kernel, describe_reference(*reference, first_label));
}

SHAPEFUZZ_FOR_PYTHON const char* shapefuzz_python_reference_error() { return latest_error.c_str(); }

// Says that any answer will do for this case.
SHAPEFUZZ_FOR_PYTHON void shapefuzz_python_unspecified(const char* why) {
  keeping_exceptions([&] { reference->unspecified(why); });
}

SHAPEFUZZ_FOR_PYTHON const int64_t* shapefuzz_python_constants(const double* values,
                                                               int64_t count) {
  return computing([&] {
    begin_result(DType::f64, {count});
    // An infinity or a NaN needs no rounding.
    for (const double value : std::span(values, count))
      numbers.push_back(std::isfinite(value) ? Real(value) : Real::input(value));
  });
}

SHAPEFUZZ_FOR_PYTHON const int64_t* shapefuzz_python_elementwise(const char* name,
                                                                 const int64_t* words,
                                                                 int onnx_type) {
  return computing([&] {
    const Rule rule = rules.at(name);
    const DType dtype = *dtype_of_onnx_number(onnx_type);
    for_each_pair(
        words, [&](const Shape& shape) { begin_result(dtype, shape); },
        [&](const Real& x, const Real& y) { numbers.push_back(rule(x, y, dtype)); });
  });
}

SHAPEFUZZ_FOR_PYTHON const int64_t* shapefuzz_python_apply(const char* op, const int64_t* words,
                                                           const char* attributes) {
  return computing([&] { apply_operator(op, operands_in(words), Json::parse(attributes)); });
}

// These two fill an array that Python has made.
SHAPEFUZZ_FOR_PYTHON const int64_t* shapefuzz_python_test(const char* test, const int64_t* words,
                                                          bool* answers) {
  return computing([&] {
    for_each_pair(
        words, [](const Shape&) {},
        [&](const Real& x, const Real& y) { *answers++ = holds(test, x, y); });
  });
}

SHAPEFUZZ_FOR_PYTHON const int64_t* shapefuzz_python_values(const int64_t* words, double* values) {
  return computing([&] {
    for (const Real& number : numbers_of(operands_in(words)[0])) *values++ = number.value();
  });
}

// Sets an output, whose shape Python has checked. The operand holds labels, or exact integers.
SHAPEFUZZ_FOR_PYTHON const int64_t* shapefuzz_python_set_output(const char* name,
                                                                const int64_t* words,
                                                                bool has_labels) {
  return computing([&] {
    const Operand operand = operands_in(words)[0];
    const Buffer<int64_t> given = operand.labels_for(operand.shape);
    if (has_labels) {
      const Elements<Real> output = reference->out(name);
      for (int64_t at = 0; at < output.size(); ++at) output[at] = numbers[given[at]];
    } else {
      const Elements<int64_t> output = reference->out_integers(name);
      for (int64_t at = 0; at < output.size(); ++at) output[at] = given[at];
    }
  });
}

}  // namespace shapefuzz::python
