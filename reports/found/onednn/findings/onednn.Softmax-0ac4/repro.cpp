// Exits with 3, or crashes, for as long as this fault is there.
//
// oneDNN 3.13.4: Softmax(axis=-1)
// special-value: y[0, 0] is 0, expected nan; 1 of 2 is wrong

#include "../../../common/for_onednn.hpp"

void reproduce() {
  expect({2, 1}, {NAN, 1}, {0, 1.08e-06});
  float* in0 = input<float>(3, {-INFINITY, NAN, 0});  // x: f32[2, 1]
  auto [cpu, queue] = start(cpu_isa::avx2, /*threads=*/1);
  auto* out0 = allocate<float>(2);
  memory src(memory::desc({2, 1}, data_type::f32, memory::dims{2, 1}), cpu, in0);
  memory dst(memory::desc({2, 1}, data_type::f32, format_tag::ab), cpu, out0);
  auto attr = with_user_scratchpad();
  softmax_forward::primitive_desc pd(cpu, prop_kind::forward_inference, algorithm::softmax_accurate, src.get_desc(), memory::desc({2, 1}, data_type::f32, memory::dims{2, 1}), 1, attr);
  memory dst_copy = memory_for(pd, DNNL_ARG_DST);
  primitive(pd.get()).execute(queue, {{DNNL_ARG_SRC, src}, {DNNL_ARG_DST, dst_copy}, {DNNL_ARG_SCRATCHPAD, memory_for(pd, DNNL_ARG_SCRATCHPAD)}});
  reorder(dst_copy, dst).execute(queue, dst_copy, dst);
  queue.wait();
  answer(0, out0, {2, 1});
}
