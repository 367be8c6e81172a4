// Exits with 3, or crashes, for as long as this fault is there.
//
// oneDNN 3.13.4: Div, in place
// wrong-value: y[0, 0, 0] is 0, expected nan; 4 of 4 are wrong

#include "../../../common/for_onednn.hpp"

void reproduce() {
  expect({2, 1, 2}, {NAN}, {0});
  float* in0 = input<float>(4, {0});  // a: f32[2, 1, 2]
  float* in1 = input<float>(1, {0});  // b: f32[]
  auto [cpu, queue] = start(cpu_isa::avx2, /*threads=*/1);
  memory src(memory::desc({2, 1, 2}, data_type::f32, memory::dims{2, 3, 1}), cpu, in0);
  memory src1(memory::desc({1, 1, 1}, data_type::f32, format_tag::abc), cpu, in1);
  memory dst(memory::desc({2, 1, 2}, data_type::f32, memory::dims{2, 3, 1}), cpu, in0);
  auto attr = with_user_scratchpad();
  binary::primitive_desc pd(cpu, algorithm::binary_div, src.get_desc(), src1.get_desc(), dst.get_desc(), attr);
  primitive(pd.get()).execute(queue, {{DNNL_ARG_SRC, src}, {DNNL_ARG_SRC_1, src1}, {DNNL_ARG_DST, dst}, {DNNL_ARG_SCRATCHPAD, memory_for(pd, DNNL_ARG_SCRATCHPAD)}});
  auto* out0 = allocate<float>(4);
  memory strided(memory::desc({2, 1, 2}, data_type::f32, memory::dims{2, 3, 1}), cpu, in0);
  memory dense(memory::desc({2, 1, 2}, data_type::f32, format_tag::abc), cpu, out0);
  reorder(strided, dense).execute(queue, strided, dense);
  queue.wait();
  answer(0, out0, {2, 1, 2});
}
