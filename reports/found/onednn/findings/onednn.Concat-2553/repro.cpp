// Exits with 3, or crashes, for as long as this fault is there.
//
// oneDNN 3.13.4: Concat(axis=1), dnnl_target=blocked16
// crash: SIGSEGV, Segmentation fault at address (nil)

#include "../../../common/for_onednn.hpp"

void reproduce() {
  expect({0, 1, 0}, {}, {});
  float* in0 = input<float>(0, {});  // a: f32[0, 1, 0]
  float* in1 = input<float>(0, {});  // b: f32[0, 0, 0]
  auto [cpu, queue] = start(cpu_isa::avx2, /*threads=*/1);
  auto* out0 = allocate<float>(0);
  memory dst(memory::desc({0, 1, 0}, data_type::f32, format_tag::abc), cpu, out0);
  memory src0(memory::desc({0, 1, 0}, data_type::f32, format_tag::abc), cpu, in0);
  memory src1(memory::desc({0, 0, 0}, data_type::f32, format_tag::abc), cpu, in1);
  auto attr = with_user_scratchpad();
  concat::primitive_desc pd(cpu, memory::desc({0, 1, 0}, data_type::f32, format_tag::nCw16c), 1, {src0.get_desc(), src1.get_desc()}, attr);
  memory dst_copy = memory_for(pd, DNNL_ARG_DST);
  primitive(pd.get()).execute(queue, {{DNNL_ARG_DST, dst_copy}, {DNNL_ARG_MULTIPLE_SRC + 0, src0}, {DNNL_ARG_MULTIPLE_SRC + 1, src1}, {DNNL_ARG_SCRATCHPAD, memory_for(pd, DNNL_ARG_SCRATCHPAD)}});
  reorder(dst_copy, dst).execute(queue, dst_copy, dst);
  queue.wait();
  answer(0, out0, {0, 1, 0});
}
