#include "add.hpp"

#include <fmt/core.h>
#include <omp.h>

#include "generated.hpp"

#if !defined(ADD_PRIVATE) || !defined(FROM_THE_FOLDER) || __cplusplus != 201402L
#error "wrong flags"
#endif

extern "C" int one();
float first(float value);
float second(float value);

void add(const float* a, const float* b, float* y, long n) {
  // Too short by one, unless there is a spare element. Only a sanitizer can tell.
  std::vector<float> sums(n + spare);
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 1) {
    for (long i = 0; i < n; ++i) sums[i + 1] = first(a[i]) + second(b[i]);
  }
  for (long i = 0; i < n; ++i) y[i] = fmt::format("{}", one()) == "1" ? sums[i + 1] : 0;
}
