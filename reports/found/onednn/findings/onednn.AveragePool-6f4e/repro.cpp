// Exits with 3, or crashes, for as long as this fault is there.
//
// oneDNN 3.13.4: AveragePool(dilations=[2], kernel_shape=[1], auto_pad=NOTSET, ceil_mode=0, count_include_pad=0)
// rejected-valid: the kernel refused a valid case: could not create a descriptor for a pooling forward propagation primitive

#include "../../../common/for_onednn.hpp"

void reproduce() {
  expect({0, 0, 1}, {}, {});
  float* in0 = input<float>(0, {});  // x: f32[0, 0, 1]
  auto [cpu, queue] = start(cpu_isa::avx2, /*threads=*/1);
  auto* out0 = allocate<float>(0);
  memory src(memory::desc({0, 0, 1}, data_type::f32, format_tag::abc), cpu, in0);
  memory dst(memory::desc({0, 0, 1}, data_type::f32, format_tag::abc), cpu, out0);
  auto attr = with_user_scratchpad();
  pooling_forward::primitive_desc pd(cpu, prop_kind::forward_inference, algorithm::pooling_avg_exclude_padding, src.get_desc(), dst.get_desc(), {1}, {1}, {1}, {0}, {0}, attr);
  primitive(pd.get()).execute(queue, {{DNNL_ARG_SRC, src}, {DNNL_ARG_DST, dst}, {DNNL_ARG_SCRATCHPAD, memory_for(pd, DNNL_ARG_SCRATCHPAD)}});
  queue.wait();
  answer(0, out0, {0, 0, 1});
}
