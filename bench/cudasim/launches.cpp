// Launches a second with every check on. Each is a whole call, with a schedule of its own.

#include <benchmark/benchmark.h>
#include <dlfcn.h>
#include <sys/resource.h>

#include <cstdint>
#include <vector>

#include <shapefuzz/device.hpp>

namespace {

using Launcher = void (*)(const float* a, const float* b, float* y, int count);

void launch(benchmark::State& state, const char* name) {
  void* module = dlopen(KERNELS, RTLD_LAZY | RTLD_LOCAL);
  if (module == nullptr) {
    state.SkipWithError(dlerror());
    return;
  }
  const auto launcher = reinterpret_cast<Launcher>(dlsym(module, name));
  const int count = state.range(0);
  std::vector<float> a(count, 1);
  std::vector<float> b(count, 2);
  std::vector<float> y(count);

  shapefuzz::Device& device = shapefuzz::cuda_device();
  const auto upload = [&](std::vector<float>& values) {
    return static_cast<float*>(device.upload({.host = values.data(),
                                              .bytes = count * sizeof(float),
                                              .initialized = &values != &y,
                                              .read_only = &values != &y}));
  };
  std::uint64_t schedule = 0;
  while (state.KeepRunning()) {
    device.begin_call({.schedule = schedule++});
    launcher(upload(a), upload(b), upload(y), count);
    device.end_call();
  }

  rusage usage = {};
  getrusage(RUSAGE_SELF, &usage);
  state.counters["launches"] = benchmark::Counter(state.iterations(), benchmark::Counter::kIsRate);
  state.counters["peak_MiB"] = static_cast<double>(usage.ru_maxrss) / 1024;
}

BENCHMARK_CAPTURE(launch, add, "add")->Arg(256);
BENCHMARK_CAPTURE(launch, exponential, "exponential")->Arg(256);
BENCHMARK_CAPTURE(launch, tree_sum, "tree_sum")->Arg(256);
BENCHMARK_CAPTURE(launch, shuffle_sum, "shuffle_sum")->Arg(256);
// Last, since the peak is the whole process's.
BENCHMARK_CAPTURE(launch, million_threads, "million_threads")->Arg(256);
BENCHMARK_CAPTURE(launch, add, "add")->Arg(1 << 20);

}  // namespace
