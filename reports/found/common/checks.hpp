// Inputs and checks for the C++ reproducers. A fault ends the program with status 3.
#pragma once

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <functional>
#include <numeric>
#include <string>
#include <type_traits>
#include <vector>

// Each reproducer defines this. It says what it expects, and then calls the library.
void reproduce();

using Shape = std::vector<int64_t>;
// A list of one number stands for any count of it.
using Numbers = std::vector<long double>;

// An invalid call must be refused. One whose answer is not defined may be, and need only be safe.
enum class Refusal { is_wrong, is_allowed, is_required };
inline Refusal refusal = Refusal::is_wrong;

struct Expected {
  Shape shape;
  Numbers values;
  Numbers tolerances;
};
inline std::vector<Expected> expected;

// Says what the next output should be. With no values, only its shape is checked.
inline void expect(const Shape& shape, const Numbers& values = {}, const Numbers& tolerances = {}) {
  expected.push_back({shape, values, tolerances});
}

// Which side of each new buffer touches memory that cannot be accessed.
enum class Guard { none, before, after };
inline Guard guard = Guard::none;

// Compilers convert 16-bit floats only through float.
template <class T>
using Wide = std::conditional_t<sizeof(T) == 2 && !std::is_integral_v<T>, float, T>;

template <class T>
T element(const Numbers& numbers, size_t index) {
  return T(Wide<T>(numbers[index % numbers.size()]));
}

inline size_t size_of(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), size_t{1}, std::multiplies());
}

inline void* allocate_guarded(size_t bytes) {
  constexpr size_t margin = 1 << 28;
  const size_t used = (bytes + 15) / 16 * 16;
  const size_t size = (used / 4096 + 1) * 4096;
  void* all = mmap(nullptr, margin + size + margin, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  char* pages = static_cast<char*>(all) + margin;
  mprotect(pages, size, PROT_READ | PROT_WRITE);
  memset(pages, 0xff, size);
  return guard == Guard::before ? pages : pages + size - used;
}

// The memory is filled, so that an output which is never written is not right by luck.
template <class T>
T* allocate(size_t count) {
  if (guard != Guard::none) return static_cast<T*>(allocate_guarded(count * sizeof(T)));
  const size_t bytes = (count * sizeof(T) / 64 + 1) * 64;
  return static_cast<T*>(memset(aligned_alloc(64, bytes), 0xfe, bytes));
}

template <class T>
T* input(size_t count, const Numbers& values, size_t offset = 0) {
  T* data = allocate<T>(offset + count) + offset;
  for (size_t index = 0; index < count; ++index) data[index] = element<T>(values, index);
  return data;
}

// The values are row-major. The gaps hold NaN, or 0 for integers.
template <class T>
T* strided_input(size_t extent, const Shape& shape, const Shape& strides, const Numbers& values,
                 size_t offset = 0) {
  T* data = input<T>(extent, {std::is_integral_v<T> ? 0 : NAN}, offset);
  for (size_t index = 0; index < size_of(shape); ++index) {
    size_t place = 0;
    for (size_t axis = shape.size(), rest = index; axis-- > 0; rest /= shape[axis])
      place += rest % shape[axis] * strides[axis];
    data[place] = element<T>(values, index);
  }
  return data;
}

[[noreturn]] inline void fault(const std::string& what) {
  printf("FAULT %s\n", what.c_str());
  exit(3);
}

[[noreturn]] inline void refused(const char* why) {
  if (refusal == Refusal::is_wrong) fault(std::string("rejected-valid: ") + why);
  printf("refused: %s\n", why);
  exit(0);
}

// Checks the shape that the library gave an output.
inline void answer_shape(int output, const Shape& shape) {
  std::string text = "output " + std::to_string(output) + " has the dims";
  for (const int64_t dim : shape) text += " " + std::to_string(dim);
  if (refusal == Refusal::is_required) fault("accepted-invalid: " + text);
  if (!expected.empty() && shape != expected[output].shape) fault("wrong-shape: " + text);
}

// Checks an output's shape, and then its values. NaN equals NaN.
template <class T>
void answer(int output, const T* values, const Shape& shape) {
  answer_shape(output, shape);
  if (expected.empty() || expected[output].values.empty()) return;
  for (size_t index = 0; index < size_of(shape); ++index) {
    const long double actual = Wide<T>(values[index]);
    const long double right = Wide<T>(element<T>(expected[output].values, index));
    const auto tolerance = element<long double>(expected[output].tolerances, index);
    if (actual == right || (std::isnan(actual) && std::isnan(right))) continue;
    if (fabsl(actual - right) <= tolerance || std::isinf(tolerance)) continue;
    printf("FAULT wrong-value: element %zu of output %d is %.9Lg, and should be %.9Lg\n", index,
           output, actual, right);
    exit(3);
  }
}

// `Error` is the exception by which the library refuses a call.
template <class Error>
int run_reproducer() {
  try {
    reproduce();
  } catch (const Error& error) {
    refused(error.what());
  }
  puts("no fault");
  return 0;
}
