// Exits with 3, or crashes, for as long as this fault is there.
//
// oneDNN 3.13.4: Softmax(axis=0)
// unwritten: y[0, 0] was never written; 19 of 19 are wrong

#include "../../../common/for_onednn.hpp"

void reproduce() {
  expect({1, 19}, {1}, {6.84e-06, 3.96e-06, 1.8e-06, 6.84e-06, 1.8e-06, 3.24e-06, 2.52e-06, 6.12e-06,
      2.52e-06, 6.84e-06, 3.96e-06, 6.12e-06, 4.68e-06, 4.68e-06, 5.4e-06, 4.68e-06,
      3.96e-06, 6.12e-06, 2.52e-06});
  mallopt(M_PERTURB, 1);  // New memory is not zero by luck.
  float* in0 = input<float>(19, {8, 4, 1, 8, 1, 3, 2, 7, 2, 8, 4, 7, 5, 5, 6, 5, 4, 7, 2}, 1);  // x: f32[1, 19]
  auto [cpu, queue] = start(cpu_isa::avx2, /*threads=*/1);
  auto* out0 = allocate<float>(19);
  memory src(memory::desc({1, 19}, data_type::f32, memory::dims{21, 1}), cpu, in0);
  memory dst(memory::desc({1, 19}, data_type::f32, format_tag::ab), cpu, out0);
  auto attr = with_user_scratchpad();
  softmax_forward::primitive_desc pd(cpu, prop_kind::forward_inference, algorithm::softmax_accurate, src.get_desc(), memory::desc({1, 19}, data_type::f32, memory::dims{21, 1}), 0, attr);
  memory dst_copy = memory_for(pd, DNNL_ARG_DST);
  primitive(pd.get()).execute(queue, {{DNNL_ARG_SRC, src}, {DNNL_ARG_DST, dst_copy}, {DNNL_ARG_SCRATCHPAD, memory_for(pd, DNNL_ARG_SCRATCHPAD)}});
  reorder(dst_copy, dst).execute(queue, dst_copy, dst);
  queue.wait();
  answer(0, out0, {1, 19});
}
