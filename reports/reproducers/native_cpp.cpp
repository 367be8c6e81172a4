// Writes the C++ reproducer of a finding in a real library. See native.hpp.

#include <fmt/format.h>

#include "reports/reproducers/literals.hpp"
#include "reports/reproducers/native.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

using namespace fmt::literals;

// A value such as {main} is whole lines, and brings its own final newline.
constexpr const char* library_program_template = R"({preface}
{heading}{system_includes}{definitions}
int main() {{
{main}  puts("no fault");
}}
)";

constexpr const char* catching_call_template = R"({inputs}try {{
{call}}} catch (const {refusal}& error) {{
  refused(error.what());
}}
{checks})";

// The program's definitions are chosen from the following.

constexpr const char* includes = R"(
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <type_traits>
#include <vector>

// Compilers convert 16-bit floats only through float.
template <class T>
using Wide = std::conditional_t<sizeof(T) == 2 && !std::is_integral_v<T>, float, T>;
// A list of one number stands for any count of it.
using Numbers = std::vector<long double>;
using Shape = std::vector<int64_t>;
static long double at(const Numbers& numbers, size_t index) { return numbers[index % numbers.size()]; }
)";

constexpr const char* plain_allocate = R"(template <class T>
T* allocate(size_t count) {
  const size_t bytes = (count * sizeof(T) / 64 + 1) * 64;
  return static_cast<T*>(memset(aligned_alloc(64, bytes), 0xfe, bytes));
}
)";

constexpr const char* guarded_allocate = R"(// The memory {touches} pages that cannot be accessed.
template <class T>
T* allocate(size_t count) {{
  const size_t guard = 1 << 28, used = (count * sizeof(T) + 15) / 16 * 16, size = (used / 4096 + 1) * 4096;
  char* pages = static_cast<char*>(mmap(0, guard + size + guard, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) + guard;
  mprotect(pages, size, PROT_READ | PROT_WRITE);
  memset(pages, 0xff, size);
  return reinterpret_cast<T*>({start});
}}
)";

constexpr const char* input_function = R"(template <class T>
T* input(size_t count, const Numbers& values, size_t offset = 0) {
  T* data = allocate<T>(offset + count) + offset;
  for (size_t index = 0; index < count; ++index) data[index] = T(Wide<T>(at(values, index)));
  return data;
}
)";

constexpr const char* strided_input_function =
    R"(// The values are row-major. The gaps hold NaN, or 0 for integers.
template <class T>
T* strided_input(size_t extent, const Shape& shape, const Shape& strides, const Numbers& values, size_t offset = 0) {
  T* data = input<T>(extent, {std::is_integral_v<T> ? 0 : NAN}, offset);
  size_t count = 1;
  for (int64_t dim : shape) count *= dim;
  for (size_t index = 0; index < count; ++index) {
    size_t place = 0;
    for (size_t axis = shape.size(), rest = index; axis-- > 0; rest /= shape[axis]) place += rest % shape[axis] * strides[axis];
    data[place] = T(Wide<T>(at(values, index)));
  }
  return data;
}
)";

constexpr const char* refused_function = R"([[noreturn]] void refused(const char* why) {{
  printf("{label}: %s\n", why);
  exit({status});
}}
)";

constexpr const char* shape_function = R"(void answer_shape(int output, const Shape& shape) {{
{early_return}  printf("FAULT {kind}: output %d has the dims", output);
  for (int64_t dim : shape) printf(" %ld", dim);
  puts("");
  exit({status});
}}
)";

constexpr const char* answer_function = R"(template <class T>
void answer(int output, const T* values, const Shape& shape) {{
  answer_shape(output, shape);
  const Numbers expected[] = {{{values}}};
  const Numbers tolerances[] = {{{tolerances}}};
  size_t count = 1;
  for (int64_t dim : shape) count *= dim;
  for (size_t index = 0; index < count; ++index) {{
    const long double is = Wide<T>(values[index]), right = Wide<T>(T(Wide<T>(at(expected[output], index))));
    const long double tolerance = at(tolerances[output], index);
    if (is == right || (is != is && right != right) || fabsl(is - right) <= tolerance || std::isinf(tolerance)) continue;
    printf("FAULT wrong-value: element %zu of output %d is %.9Lg, and should be %.9Lg\n", index, output, is, right);
    exit({status});
  }}
}}
)";

constexpr const char* unchecked_answer_function =
    R"(void answer(int output, const void*, const Shape& shape) { answer_shape(output, shape); }
)";

std::string numbers(const Tensor& tensor) {
  std::vector<std::string> texts(tensor.is_uniform() ? 1 : tensor.size());
  for (int64_t position = 0; position < texts.size(); ++position)
    texts[position] = cpp_number(number_text(tensor, position));
  return "{" + wrapped(texts, "      ") + "}";
}

// C++ has no types of 4 bits and no small floats, so such a tensor is written as its bytes.
Tensor as_stored(Tensor tensor) {
  if (is_packed(tensor.dtype)) {
    Tensor packed = Tensor::unset(DType::u8, {bytes_for(tensor.dtype, tensor.size())});
    pack_nibbles(tensor.bytes(), packed.as<std::byte>());
    return packed;
  }
  if (is_small_float(tensor.dtype)) tensor.dtype = DType::u8;
  return tensor;
}

std::string input_of(const Tensor& tensor) {
  const bool is_dense = tensor.is_dense();
  return fmt::format("{}<{}>({}, {}{}{})", is_dense ? "input" : "strided_input",
                     info_of(tensor.dtype).cpp_name, tensor.extent(),
                     is_dense ? "" : braced(tensor.shape) + ", " + braced(tensor.strides()) + ", ",
                     numbers(tensor),
                     tensor.layout.offset == 0 ? "" : fmt::format(", {}", tensor.layout.offset));
}

std::string input_functions(const NativePlan& plan) {
  const bool is_all_dense = std::ranges::all_of(
      plan.inputs(), [&](int position) { return plan.c().input(position).is_dense(); });
  return is_all_dense ? input_function
                      : fmt::format("{}\n{}", input_function, strided_input_function);
}

std::string allocator(const NativePlan& plan) {
  if (!plan.is_guarded) return plain_allocate;
  return plan.c().variant(guard_before_variant) != 0
             ? fmt::format(guarded_allocate, "touches"_a = "begins after", "start"_a = "pages")
             : fmt::format(guarded_allocate, "touches"_a = "ends at",
                           "start"_a = "pages + size - used");
}

std::string shape_check(const NativePlan& plan) {
  if (plan.expected().must_refuse)
    return fmt::format(shape_function, "early_return"_a = "", "kind"_a = "accepted-invalid",
                       "status"_a = native_fault_status);
  if (!plan.checks_shapes()) return "void answer_shape(int, const Shape&) {}\n";
  std::vector<std::string> shapes;
  for (const TensorType& type : plan.expected().types) shapes.push_back(braced(type.shape));
  return fmt::format(
      shape_function,
      "early_return"_a = fmt::format(
          "  const Shape expected[] = {{{}}};\n  if (shape == expected[output]) return;\n",
          join(shapes)),
      "kind"_a = "wrong-shape", "status"_a = native_fault_status);
}

std::string value_check(const NativePlan& plan) {
  if (!plan.checks_values()) return unchecked_answer_function;
  std::vector<std::string> values;
  std::vector<std::string> tolerances;
  for (const Tensor& output : plan.expected().values) values.push_back(numbers(output));
  for (const Tensor& output : plan.expected().tolerances)
    tolerances.push_back(numbers(rounded_up(output)));
  return fmt::format(answer_function, "values"_a = join(values), "tolerances"_a = join(tolerances),
                     "status"_a = native_fault_status);
}

// Returns the statements that make the inputs, call the library once, and check the inputs
// afterwards.
std::string one_call(const NativePlan& plan) {
  std::string text;
  std::string afterwards;
  for (const int position : plan.inputs()) {
    const Tensor tensor = as_stored(plan.c().input(position));
    text += fmt::format("{}* in{} = {};  // {}: {}\n", info_of(tensor.dtype).cpp_name, position,
                        input_of(tensor), plan.finding.names.inputs[position],
                        to_text(plan.c().input(position)));
    if (!plan.checks_input(position)) continue;
    afterwards += fmt::format(
        "if (memcmp(in{0}, {1}, {2}) != 0) return puts(\"FAULT input-changed: in{0}\"), {3};\n",
        position, input_of(tensor), tensor.extent() * size_of(tensor.dtype), native_fault_status);
  }
  if (plan.call.refusal.empty()) return text + plan.call.body + afterwards;
  return fmt::format(catching_call_template, "inputs"_a = text,
                     "call"_a = indented(plan.call.body, "  "), "refusal"_a = plan.call.refusal,
                     "checks"_a = afterwards);
}

}  // namespace

std::string cpp_program(const NativePlan& plan) {
  std::string main = one_call(plan);
  if (plan.rounds() > 1)
    main = fmt::format("for (int round = 0; round < {}; ++round) {{\n{}}}\n", plan.rounds(),
                       indented(main, "  "));
  std::string system_includes = plan.is_guarded ? "#include <sys/mman.h>\n" : "";
  if (plan.finding.failure.kind == FailureKind::hang) {
    system_includes += "#include <unistd.h>\n";
    main = fmt::format("alarm({});\n{}", plan.seconds_for_a_call, main);
  }
  if (plan.poisons_malloc()) {
    system_includes += "#include <malloc.h>\n";
    main = "mallopt(M_PERTURB, 1);  // New memory is not zero by luck.\n" + main;
  }
  const std::string refused =
      plan.expected().may_refuse
          ? fmt::format(refused_function, "label"_a = "refused", "status"_a = 0)
          : fmt::format(refused_function, "label"_a = "FAULT rejected-valid",
                        "status"_a = native_fault_status);
  const std::string definitions = join({includes, allocator(plan), input_functions(plan), refused,
                                        shape_check(plan), value_check(plan)},
                                       "\n");
  return fmt::format(library_program_template, "preface"_a = plan.preface("//"),
                     "heading"_a = plan.call.heading, "system_includes"_a = system_includes,
                     "definitions"_a = definitions, "main"_a = indented(main, "  "));
}

}  // namespace shapefuzz
