// Sets oneDNN up for its reproducers.
#pragma once

#include <oneapi/dnnl/dnnl.hpp>
#include <utility>

#include "checks.hpp"

using namespace dnnl;
using data_type = memory::data_type;
using format_tag = memory::format_tag;

// From the library's own OpenMP runtime.
extern "C" [[gnu::weak]] void omp_set_num_threads(int);

inline std::pair<engine, stream> start(cpu_isa newest, int threads) {
  set_max_cpu_isa(newest);
  if (omp_set_num_threads) omp_set_num_threads(threads);
  const engine cpu(engine::kind::cpu, 0);
  return {cpu, stream(cpu)};
}

inline primitive_attr with_user_scratchpad() {
  primitive_attr attr;
  attr.set_scratchpad_mode(scratchpad_mode::user);
  return attr;
}

// Gives new memory in the layout that the primitive wants for this argument.
inline memory memory_for(const primitive_desc_base& pd, int argument) {
  const memory::desc layout = pd.query_md(query::exec_arg_md, argument);
  return memory(layout, pd.get_engine(), allocate<char>(layout.get_size()));
}

int main() { return run_reproducer<dnnl::error>(); }
