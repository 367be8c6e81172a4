// Exits with 3, or crashes, for as long as this fault is there.
//
// oneDNN 3.13.4: LayerNormalization(axis=-1, epsilon=1e-05), dnnl_destination=row_major
// wrong-value: y[1, 0] is nan, expected 0  3.7e-36; 1 of 2 is wrong

#include "../../../common/for_onednn.hpp"

void reproduce() {
  expect({2, 1}, {0}, {3.76e-36});
  float* in0 = input<float>(3, {0, NAN, 0});  // x: f32[2, 1]
  float* in1 = input<float>(1, {0});  // scale: f32[]
  auto [cpu, queue] = start(cpu_isa::avx2, /*threads=*/1);
  auto* out0 = allocate<float>(2);
  memory src(memory::desc({2, 1}, data_type::f32, memory::dims{2, 1}), cpu, in0);
  memory dst(memory::desc({2, 1}, data_type::f32, format_tag::ab), cpu, out0);
  memory scale(memory::desc({1}, data_type::f32, format_tag::a), cpu, in1);
  auto attr = with_user_scratchpad();
  layer_normalization_forward::primitive_desc pd(cpu, prop_kind::forward_inference, src.get_desc(), dst.get_desc(), 9.999999747378752e-06f, normalization_flags::use_scale, attr);
  primitive(pd.get()).execute(queue, {{DNNL_ARG_SRC, src}, {DNNL_ARG_DST, dst}, {DNNL_ARG_SCALE, scale}, {DNNL_ARG_SCRATCHPAD, memory_for(pd, DNNL_ARG_SCRATCHPAD)}});
  queue.wait();
  answer(0, out0, {2, 1});
}
