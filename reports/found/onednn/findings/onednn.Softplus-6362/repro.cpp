// Exits with 3, or crashes, for as long as this fault is there.
//
// oneDNN 3.13.4: Softplus
// precision: y is 0.00020694733, expected 0.0002059752  9.5e-07; 1 of 1 is wrong

#include "../../../common/for_onednn.hpp"

void reproduce() {
  expect({}, {0.0002059752}, {9.59e-07});
  float* in0 = input<float>(1, {-8.487652});  // x: f32[]
  auto [cpu, queue] = start(cpu_isa::avx2, /*threads=*/1);
  auto* out0 = allocate<float>(1);
  memory src(memory::desc({1}, data_type::f32, format_tag::a), cpu, in0);
  memory dst(memory::desc({1}, data_type::f32, format_tag::a), cpu, out0);
  auto attr = with_user_scratchpad();
  eltwise_forward::primitive_desc pd(cpu, prop_kind::forward_inference, algorithm::eltwise_soft_relu, src.get_desc(), dst.get_desc(), 1.0f, 0.0f, attr);
  primitive(pd.get()).execute(queue, {{DNNL_ARG_SRC, src}, {DNNL_ARG_DST, dst}, {DNNL_ARG_SCRATCHPAD, memory_for(pd, DNNL_ARG_SCRATCHPAD)}});
  queue.wait();
  answer(0, out0, {});
}
