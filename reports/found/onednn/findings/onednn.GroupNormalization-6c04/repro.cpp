// Exits with 3, or crashes, for as long as this fault is there.
//
// oneDNN 3.13.4: GroupNormalization(num_groups=1, epsilon=1e-05)
// rejected-valid: the kernel refused a valid case: could not create a primitive descriptor for the group normalization forward propagation primitive

#include "../../../common/for_onednn.hpp"

void reproduce() {
  expect({0, 0}, {}, {});
  float* in0 = input<float>(0, {});  // x: f32[0, 0]
  float* in1 = input<float>(0, {});  // scale: f32[0]
  float* in2 = input<float>(0, {});  // bias: f32[0]
  auto [cpu, queue] = start(cpu_isa::avx2, /*threads=*/1);
  auto* out0 = allocate<float>(0);
  memory src(memory::desc({0, 0, 1}, data_type::f32, format_tag::abc), cpu, in0);
  memory dst(memory::desc({0, 0, 1}, data_type::f32, format_tag::abc), cpu, out0);
  memory scale(memory::desc({0}, data_type::f32, format_tag::a), cpu, in1);
  memory shift(memory::desc({0}, data_type::f32, format_tag::a), cpu, in2);
  auto attr = with_user_scratchpad();
  group_normalization_forward::primitive_desc pd(cpu, prop_kind::forward_inference, src.get_desc(), dst.get_desc(), 1, 9.999999747378752e-06f, normalization_flags::use_scale | normalization_flags::use_shift, attr);
  primitive(pd.get()).execute(queue, {{DNNL_ARG_SRC, src}, {DNNL_ARG_DST, dst}, {DNNL_ARG_SCALE, scale}, {DNNL_ARG_SHIFT, shift}, {DNNL_ARG_SCRATCHPAD, memory_for(pd, DNNL_ARG_SCRATCHPAD)}});
  queue.wait();
  answer(0, out0, {0, 0});
}
