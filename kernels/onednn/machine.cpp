#include "kernels/onednn/machine.hpp"

#include <map>

// This comes from the OpenMP runtime that oneDNN links. It is null in a build without OpenMP.
extern "C" [[gnu::weak]] void omp_set_num_threads(int);

// We ask the CPU and not oneDNN, since the first query makes oneDNN fix its instruction set for the
// rest of the process.
#ifdef __x86_64__
#define CPU_HAS(feature) (__builtin_cpu_init(), __builtin_cpu_supports(feature))
#else
#define CPU_HAS(feature) false
#endif

namespace kernels::onednn {
namespace {

using dnnl::cpu_isa;

// Returns the instruction sets, best first. The best is called "native" only if it has no name
// here, since a named one means the same when a case is replayed on another machine.
std::vector<std::string_view> instruction_sets() {
  std::vector<std::string_view> names;
  if (CPU_HAS("avx512bw") || CPU_HAS("avxvnni") || !CPU_HAS("sse4.1")) names.emplace_back("native");
  if (CPU_HAS("avx2")) names.emplace_back("avx2");
  if (CPU_HAS("avx")) names.emplace_back("avx");
  if (CPU_HAS("sse4.1")) names.emplace_back("sse41");
  return names;
}

// Returns the case's limit on the instruction set, or null if it has none.
const Spelled<cpu_isa>* instruction_limit(Call& call) {
  static const std::map<std::string_view, Spelled<cpu_isa>> limits = {
      {"avx2", SPELLED(cpu_isa::avx2)},
      {"avx", SPELLED(cpu_isa::avx)},
      {"sse41", SPELLED(cpu_isa::sse41)}};
  const auto found = limits.find(call.attr_text("dnnl_isa"));
  return found == limits.end() ? nullptr : &found->second;
}

bool has_openmp() { return omp_set_num_threads != nullptr; }

}  // namespace

std::string machine_variants() {
  return fmt::format("{}dnnl_isa={} per_process", has_openmp() ? "threads=1|2|3|8, " : "",
                     fmt::join(instruction_sets(), "|"));
}

// From the developer guide's "Data Types", under "Hardware Limitations". f64 is for GPUs only.
std::string float_types() {
  return fmt::format("f32{}{}", CPU_HAS("avx512bw") ? "|bf16" : "",
                     CPU_HAS("avx512fp16") ? "|f16" : "");
}

void set_up_machine(Call& call) {
  static const bool is_limited = [&] {
    const Spelled<cpu_isa>* limit = instruction_limit(call);
    return limit == nullptr || dnnl::set_max_cpu_isa(limit->value) == dnnl::status::success;
  }();
  if (!is_limited) call.unsupported("this build cannot limit the instruction set");
  if (has_openmp()) omp_set_num_threads(call.attr<int>("threads"));
}

void write_machine(Call& call, shapefuzz::NativeCall& source) {
  if (const Spelled<cpu_isa>* limit = instruction_limit(call))
    source.body += fmt::format("set_max_cpu_isa({});\n", limit->text);
  if (!has_openmp()) return;
  source.heading +=
      "// From the library's own OpenMP runtime.\n"
      "extern \"C\" [[gnu::weak]] void omp_set_num_threads(int);\n";
  source.body +=
      fmt::format("if (omp_set_num_threads) omp_set_num_threads({});\n", call.attr("threads"));
}

}  // namespace kernels::onednn
