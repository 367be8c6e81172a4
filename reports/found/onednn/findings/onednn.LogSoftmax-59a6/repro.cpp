// Exits with 3, or crashes, for as long as this fault is there.
//
// oneDNN 3.13.4: LogSoftmax(axis=-1), in place, dnnl_source=blocked16
// crash: SIGFPE, Floating point exception

#include "../../../common/for_onednn.hpp"

void reproduce() {
  expect({24577}, {-10.109566}, {0.0015});
  float* in0 = strided_input<float>(98305, {24577}, {4}, {0});  // x: f32[24577]
  auto [cpu, queue] = start(cpu_isa::avx2, /*threads=*/1);
  memory src(memory::desc({24577}, data_type::f32, memory::dims{4}), cpu, in0);
  memory dst(memory::desc({24577}, data_type::f32, memory::dims{4}), cpu, in0);
  auto attr = with_user_scratchpad();
  softmax_forward::primitive_desc pd(cpu, prop_kind::forward_inference, algorithm::softmax_log, memory::desc({24577}, data_type::f32, format_tag::a), memory::desc({24577}, data_type::f32, format_tag::a), 0, attr);
  memory src_copy = memory_for(pd, DNNL_ARG_SRC);
  reorder(src, src_copy).execute(queue, src, src_copy);
  primitive(pd.get()).execute(queue, {{DNNL_ARG_SRC, src_copy}, {DNNL_ARG_DST, src_copy}, {DNNL_ARG_SCRATCHPAD, memory_for(pd, DNNL_ARG_SCRATCHPAD)}});
  reorder(src_copy, dst).execute(queue, src_copy, dst);
  auto* out0 = allocate<float>(24577);
  memory strided(memory::desc({24577}, data_type::f32, memory::dims{4}), cpu, in0);
  memory dense(memory::desc({24577}, data_type::f32, format_tag::a), cpu, out0);
  reorder(strided, dense).execute(queue, strided, dense);
  queue.wait();
  answer(0, out0, {24577});
}
