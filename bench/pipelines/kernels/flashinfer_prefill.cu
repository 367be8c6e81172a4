// FlashInfer's attention for Hopper, on f16 with heads of 128.

#include <shapefuzz/shapefuzz.hpp>

#include <flashinfer/attention/hopper/default_params.cuh>
#include <flashinfer/attention/hopper/prefill_sm90.cuh>
#include <flashinfer/attention/hopper/variants.cuh>

using namespace flashinfer;
using Half = cutlass::half_t;

SHAPEFUZZ_KERNEL(
    flashinfer_prefill,
    "Attention(q: f16[1, h, s, 128] finite, k: f16[1, h, t, 128] finite, v: f16[1, h, t, 128] finite, scale=0.125) -> y where h > 0, s > 0, t > 0") {
  SinglePrefillParams<Half, Half, Half> params = {};
  params.q_ptr = const_cast<Half*>(call.in<Half>("q"));
  params.k_ptr = const_cast<Half*>(call.in<Half>("k"));
  params.v_ptr = const_cast<Half*>(call.in<Half>("v"));
  params.o_ptr = call.out<Half>("y");
  params.additional_params.sm_scale = 0.125;
  params.q_stride_n = params.k_stride_n = params.v_stride_n = params.o_stride_n = 128;
  params.q_stride_h = params.o_stride_h = 128 * call["s"];
  params.k_stride_h = params.v_stride_h = 128 * call["t"];
  params.qo_len = call["s"];
  params.kv_len = call["t"];
  params.num_qo_heads = params.num_kv_heads = call["h"];
  params.group_size = 1;
  params.window_left = -1;
  SinglePrefillWithKVCacheDispatched<128, 128, MaskMode::kNone, false, StandardAttention>(params,
                                                                                          nullptr);
}
