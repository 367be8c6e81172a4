// FlashInfer's paged attention. It is compiled for each configuration, and this is f16 with heads
// of 64.

#include <shapefuzz/dlpack.hpp>

#include <flashinfer/attention/decode.cuh>
#include <flashinfer/attention/default_decode_params.cuh>
#include <flashinfer/attention/variants.cuh>

using namespace flashinfer;
using Params = BatchDecodeParams<half, half, half, int>;

SHAPEFUZZ_KERNEL(
    batch_decode,
    "PagedAttention(q: f16[1, g * h, 64] finite dense, keys: f16[pages, 16, h, 64] dense, values: f16[pages, 16, h, 64] dense, table: i32[1, width] in 0..pages dense, lengths: i32[1] in 1..=16 * width dense, scale=0.125) -> y where g in 1|2|4|8, h > 0, pages > 0, width > 0") {
  int length = 0;
  cudaMemcpy(&length, call.in<int>("lengths"), sizeof length, cudaMemcpyDeviceToHost);
  // These are the first page, the end of the pages, and the tokens in the last page.
  const int extents[] = {0, (length + 15) / 16, (length - 1) % 16 + 1};
  int* on_device = call.scratch<int>(3);
  cudaMemcpy(on_device, extents, sizeof extents, cudaMemcpyHostToDevice);
  const paged_kv_t<half, int> cache(call["h"], 16, 64, 1, QKVLayout::kNHD, call.in<half>("keys"),
                                    call.in<half>("values"), call.in<int>("table"), on_device,
                                    on_device + 2);
  Params params(call.in<half>("q"), nullptr, cache, call.out<half>("y"), nullptr, nullptr,
                call.dim("q", 1), call.stride("q", 0), call.stride("q", 1), -1, 0, 0.125, 1, 1e4);
  params.padded_batch_size = 1;
  params.request_indices = params.kv_tile_indices = params.kv_chunk_size_ptr = on_device;
  BatchDecodeWithPagedKVCacheDispatched<64, PosEncodingMode::kNone,
                                        DefaultAttention<false, false, false, false>>(
      params, nullptr, nullptr, false, nullptr);
}
