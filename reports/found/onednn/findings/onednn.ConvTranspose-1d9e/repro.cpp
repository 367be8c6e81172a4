// Exits with 3, or crashes, for as long as this fault is there.
//
// oneDNN 3.13.4: ConvTranspose(dilations=[2147483647, 1], auto_pad=NOTSET, group=1)
// rejected-valid: the kernel refused a valid case: could not create a primitive

#include "../../../common/for_onednn.hpp"

void reproduce() {
  expect({1, 1, 1, 2}, {0}, {0});
  float* in0 = input<float>(1, {0});  // x: f32[1, 1, 1, 1]
  float* in1 = input<float>(2, {0});  // w: f32[1, 1, 1, 2]
  auto [cpu, queue] = start(cpu_isa::avx2, /*threads=*/1);
  auto* out0 = allocate<float>(2);
  memory src(memory::desc({1, 1, 1, 1}, data_type::f32, format_tag::abcd), cpu, in0);
  memory weights(memory::desc({1, 1, 1, 2}, data_type::f32, format_tag::abcd), cpu, in1);
  memory dst(memory::desc({1, 1, 1, 2}, data_type::f32, format_tag::abcd), cpu, out0);
  auto attr = with_user_scratchpad();
  deconvolution_forward::primitive_desc pd(cpu, prop_kind::forward_inference, algorithm::deconvolution_direct, memory::desc({1, 1, 1, 1}, data_type::f32, format_tag::any), memory::desc({1, 1, 1, 2}, data_type::f32, format_tag::any), memory::desc({1, 1, 1, 2}, data_type::f32, format_tag::any), {1, 1}, {2147483646, 0}, {0, 0}, {0, 0}, attr);
  memory src_copy = memory_for(pd, DNNL_ARG_SRC);
  reorder(src, src_copy).execute(queue, src, src_copy);
  memory weights_copy = memory_for(pd, DNNL_ARG_WEIGHTS);
  reorder(weights, weights_copy).execute(queue, weights, weights_copy);
  memory dst_copy = memory_for(pd, DNNL_ARG_DST);
  primitive(pd.get()).execute(queue, {{DNNL_ARG_SRC, src_copy}, {DNNL_ARG_WEIGHTS, weights_copy}, {DNNL_ARG_DST, dst_copy}, {DNNL_ARG_SCRATCHPAD, memory_for(pd, DNNL_ARG_SCRATCHPAD)}});
  reorder(dst_copy, dst).execute(queue, dst_copy, dst);
  queue.wait();
  answer(0, out0, {1, 1, 1, 2});
}
