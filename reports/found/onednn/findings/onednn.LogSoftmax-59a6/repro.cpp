// Exits with 3, or crashes, for as long as this fault is there.
//
// oneDNN 3.13.4: LogSoftmax(axis=-1), in place, dnnl_source=blocked16
// crash: SIGFPE, Floating point exception

#include <oneapi/dnnl/dnnl.hpp>

using namespace dnnl;
using data_type = memory::data_type;
using format_tag = memory::format_tag;
// From the library's own OpenMP runtime.
extern "C" [[gnu::weak]] void omp_set_num_threads(int);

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

template <class T>
T* allocate(size_t count) {
  const size_t bytes = (count * sizeof(T) / 64 + 1) * 64;
  return static_cast<T*>(memset(aligned_alloc(64, bytes), 0xfe, bytes));
}

template <class T>
T* input(size_t count, const Numbers& values, size_t offset = 0) {
  T* data = allocate<T>(offset + count) + offset;
  for (size_t index = 0; index < count; ++index) data[index] = T(Wide<T>(at(values, index)));
  return data;
}

// The values are row-major. The gaps hold NaN, or 0 for integers.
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

[[noreturn]] void refused(const char* why) {
  printf("FAULT rejected-valid: %s\n", why);
  exit(3);
}

void answer_shape(int output, const Shape& shape) {
  const Shape expected[] = {{24577}};
  if (shape == expected[output]) return;
  printf("FAULT wrong-shape: output %d has the dims", output);
  for (int64_t dim : shape) printf(" %ld", dim);
  puts("");
  exit(3);
}

template <class T>
void answer(int output, const T* values, const Shape& shape) {
  answer_shape(output, shape);
  const Numbers expected[] = {{-10.109566}};
  const Numbers tolerances[] = {{0.0015}};
  size_t count = 1;
  for (int64_t dim : shape) count *= dim;
  for (size_t index = 0; index < count; ++index) {
    const long double is = Wide<T>(values[index]), right = Wide<T>(T(Wide<T>(at(expected[output], index))));
    const long double tolerance = at(tolerances[output], index);
    if (is == right || (is != is && right != right) || fabsl(is - right) <= tolerance || std::isinf(tolerance)) continue;
    printf("FAULT wrong-value: element %zu of output %d is %.9Lg, and should be %.9Lg\n", index, output, is, right);
    exit(3);
  }
}

int main() {
  float* in0 = strided_input<float>(98305, {24577}, {4}, {0});  // x: f32[24577]
  try {
    set_max_cpu_isa(cpu_isa::avx2);
    if (omp_set_num_threads) omp_set_num_threads(1);
    engine cpu(engine::kind::cpu, 0);
    stream queue(cpu);
    memory src(memory::desc({24577}, data_type::f32, memory::dims{4}), cpu, in0);
    memory dst(memory::desc({24577}, data_type::f32, memory::dims{4}), cpu, in0);
    primitive_attr attr;
    attr.set_scratchpad_mode(scratchpad_mode::user);
    softmax_forward::primitive_desc pd(cpu, prop_kind::forward_inference, algorithm::softmax_log, memory::desc({24577}, data_type::f32, format_tag::a), memory::desc({24577}, data_type::f32, format_tag::a), 0, attr);
    auto memory_for = [&](int argument) {
      const memory::desc layout = pd.query_md(query::exec_arg_md, argument);
      return memory(layout, cpu, allocate<char>(layout.get_size()));
    };
    memory src_copy = memory_for(DNNL_ARG_SRC);
    reorder(src, src_copy).execute(queue, src, src_copy);
    primitive(pd.get()).execute(queue, {{DNNL_ARG_SRC, src_copy}, {DNNL_ARG_DST, src_copy}, {DNNL_ARG_SCRATCHPAD, memory_for(DNNL_ARG_SCRATCHPAD)}});
    reorder(src_copy, dst).execute(queue, src_copy, dst);
    auto* out0 = allocate<float>(24577);
    memory strided(memory::desc({24577}, data_type::f32, memory::dims{4}), cpu, in0);
    memory dense(memory::desc({24577}, data_type::f32, format_tag::a), cpu, out0);
    reorder(strided, dense).execute(queue, strided, dense);
    queue.wait();
    answer(0, out0, {24577});
  } catch (const dnnl::error& error) {
    refused(error.what());
  }
  puts("no fault");
}
