// Exits with 3, or crashes, for as long as this fault is there.
//
// oneDNN 3.13.4: Concat(axis=1), dnnl_target=channels_last
// wrong-value: y[0, 0, 0] is 33554436, expected 33554437; 1 of 64 is wrong

#include "../../../common/for_onednn.hpp"

void reproduce() {
  expect({1, 8, 8}, {33554437, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
      0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
      0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}, {0});
  int32_t* in0 = input<int32_t>(0, {});  // a: i32[1, 0, 8]
  int32_t* in1 = input<int32_t>(64, {33554437, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
        0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
        0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});  // b: i32[1, 8, 8]
  auto [cpu, queue] = start(cpu_isa::avx2, /*threads=*/1);
  auto* out0 = allocate<int32_t>(64);
  memory dst(memory::desc({1, 8, 8}, data_type::s32, format_tag::abc), cpu, out0);
  memory src0(memory::desc({1, 0, 8}, data_type::s32, format_tag::abc), cpu, in0);
  memory src1(memory::desc({1, 8, 8}, data_type::s32, format_tag::abc), cpu, in1);
  auto attr = with_user_scratchpad();
  concat::primitive_desc pd(cpu, memory::desc({1, 8, 8}, data_type::s32, format_tag::nwc), 1, {src0.get_desc(), src1.get_desc()}, attr);
  memory dst_copy = memory_for(pd, DNNL_ARG_DST);
  primitive(pd.get()).execute(queue, {{DNNL_ARG_DST, dst_copy}, {DNNL_ARG_MULTIPLE_SRC + 0, src0}, {DNNL_ARG_MULTIPLE_SRC + 1, src1}, {DNNL_ARG_SCRATCHPAD, memory_for(pd, DNNL_ARG_SCRATCHPAD)}});
  reorder(dst_copy, dst).execute(queue, dst_copy, dst);
  queue.wait();
  answer(0, out0, {1, 8, 8});
}
