// Exits with 3, or crashes, for as long as this fault is there.
//
// oneDNN 3.13.4: ReduceMax(keepdims=1)
// special-value: y[0] is -3.4028235e+38, expected -inf; 1 of 1 is wrong

#include "../../../common/for_onednn.hpp"

void reproduce() {
  expect({1}, {-INFINITY}, {0});
  float* in0 = input<float>(2, {-INFINITY});  // data: f32[2]
  auto [cpu, queue] = start(cpu_isa::avx2, /*threads=*/1);
  auto* out0 = allocate<float>(1);
  memory src(memory::desc({2}, data_type::f32, format_tag::a), cpu, in0);
  memory dst(memory::desc({1}, data_type::f32, format_tag::a), cpu, out0);
  auto attr = with_user_scratchpad();
  reduction::primitive_desc pd(cpu, algorithm::reduction_max, src.get_desc(), dst.get_desc(), 2.0f, 0.0f, attr);
  primitive(pd.get()).execute(queue, {{DNNL_ARG_SRC, src}, {DNNL_ARG_DST, dst}, {DNNL_ARG_SCRATCHPAD, memory_for(pd, DNNL_ARG_SCRATCHPAD)}});
  queue.wait();
  answer(0, out0, {1});
}
