// Exits with 3, or crashes, for as long as this fault is there.
//
// oneDNN 3.13.4: Transpose
// wrong-value: y is 0, expected 9e-41; 1 of 1 is wrong

#include "../../../common/for_onednn.hpp"

void reproduce() {
  expect({}, {9e-41}, {0});
  __bf16* in0 = input<__bf16>(1, {9e-41});  // x: bf16[]
  auto [cpu, queue] = start(cpu_isa::avx2, /*threads=*/1);
  auto* out0 = allocate<__bf16>(1);
  memory src(memory::desc({1}, data_type::bf16, format_tag::a), cpu, in0);
  memory dst(memory::desc({1}, data_type::bf16, format_tag::a), cpu, out0);
  auto attr = with_user_scratchpad();
  reorder::primitive_desc pd(cpu, src.get_desc(), cpu, dst.get_desc(), attr);
  primitive(pd.get()).execute(queue, {{DNNL_ARG_SRC, src}, {DNNL_ARG_DST, dst}, {DNNL_ARG_SCRATCHPAD, memory_for(pd, DNNL_ARG_SCRATCHPAD)}});
  queue.wait();
  answer(0, out0, {});
}
