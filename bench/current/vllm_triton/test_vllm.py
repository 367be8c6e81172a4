"""Triton kernels of vLLM. Its callers pass rows that are dense, and so do these signatures."""

import functools

import torch
import torch.nn.functional as F
from vllm.model_executor.layers.mamba.ops.layernorm_gated import rms_norm_gated
from vllm.model_executor.layers.mamba.ops.ssd_bmm import _bmm_chunk_fwd
from vllm.model_executor.layers.quantization.awq_triton import awq_dequantize_triton
from vllm.model_executor.layers.quantization.utils.int8_utils import per_token_quant_int8
from vllm.v1.attention.ops.triton_decode_attention import decode_attention_fwd
from vllm.v1.attention.ops.triton_merge_attn_states import merge_attn_states
from vllm.v1.attention.ops.triton_per_tensor_fp8_quant import fused_per_tensor_fp8_quant
from vllm.v1.attention.ops.triton_prefill_attention import context_attention_fwd
from vllm.v1.attention.ops.triton_reshape_and_cache_flash import triton_reshape_and_cache_flash
from vllm.v1.attention.ops.triton_unified_attention import unified_attention
from vllm.v1.worker.gpu.sample.min_p import apply_min_p

import shapefuzz

kernel = functools.partial(shapefuzz.kernel, device="cuda")
PAGED = (
    "PagedAttention(q: f16[b, g * h, d] finite dense, keys: f16[pages, 16, h, d] dense, "
    "values: f16[pages, 16, h, d] dense, table: i32[b, 8 * width] in 0..pages dense, "
    "lengths: i32[b] in 1..=128 * width dense, scale=0.125) -> y "
    "where b > 0, g in 1|2|4, h in 1|2, d in 32|64|80, pages > 0, width > 0"
)


@kernel(
    "VarlenAttention(q: f16[t, g * h, d] finite row_strided, k: f16[t, h, d] finite row_strided, "
    "v: f16[t, h, d] finite row_strided, starts: i32[b + 1] offsets(t) dense, is_causal=0|1) -> y "
    "where t > 0, b > 0, g in 1|2, h in 1|2, d in 32|64|80 with large"
)
def test_prefill_attention(q, k, v, starts, is_causal):
    y, lengths = torch.empty_like(q), starts.diff()
    context_attention_fwd(q, k, v, y, starts[:-1], lengths, int(lengths.max()), bool(is_causal))
    return y


@kernel(PAGED + " varying splits=4|1")
def test_decode_attention(q, keys, values, table, lengths, scale, splits, d):
    y, lse = torch.empty_like(q), q.new_empty(q.shape[:2], dtype=torch.float32)
    partial = lse.new_empty(*lse.shape, splits, d + 1)
    decode_attention_fwd(q, keys, values, y, lse, table, lengths, partial, splits, scale, 16)
    return y


@kernel(PAGED)
def test_unified_attention(q, keys, values, table, lengths, scale, b):
    y, starts = torch.empty_like(q), torch.arange(b + 1, dtype=torch.int32, device="cuda")
    longest = int(lengths.max())
    unified_attention(
        q,
        keys,
        values,
        y,
        starts,
        1,
        lengths,
        longest,
        scale,
        True,
        (-1, -1),
        table,
        0,
        None,
        None,
        None,
    )
    return y


@kernel(
    "MergeAttentionStates(a: f16[t, h, d] finite dense, a_lse: f32[t, h] finite, "
    "b: f16[t, h, d] finite dense, b_lse: f32[t, h] finite) -> y, lse where t > 0, 0 < h <= 128, 0 < d <= 256 with large"
)
def test_merge_states(a, a_lse, b, b_lse):
    y, lse = torch.empty_like(a), torch.empty_like(a_lse)
    merge_attn_states(y, a, a_lse.T, b, b_lse.T, lse.T)
    return y, lse


@kernel(
    "PagedCacheStore(k: f16[t, h, d] dense, v: f16[t, h, d] dense, keys: f16[pages, 16, h, d] dense, "
    "values: f16[pages, 16, h, d] dense, slots: i64[t] in 0..16 * pages distinct or -1 dense) "
    "-> new_keys over keys, new_values over values where t > 0, pages > 0, 0 < h <= 8, d in 32|64|80"
)
def test_cache_store(k, v, keys, values, slots):
    one = torch.ones((), device="cuda")
    triton_reshape_and_cache_flash(k, v, keys, values, slots, "auto", one, one)


@kernel(
    "GatedRms(x: bf16|f32[t, d], w: bf16|f32[d], z: bf16|f32[t, d]) -> y where t > 0, 0 < d <= 16384",
    reference=lambda x, w, z: F.rms_norm(x, w.shape, w, 1e-6) * F.silu(z),
)
def test_gated_rms_norm(x, w, z):
    return rms_norm_gated(x, w, None, z)


def chunk_products(a, b):
    return torch.einsum("cigk,cjgk->cgij", a.unflatten(0, (-1, 16)), b.unflatten(0, (-1, 16)))


@kernel(
    "ChunkProducts(a: f16[16 * c, g, k], b: f16[16 * c, g, k]) -> y: f16[c, g, 16, 16] where c > 0, g > 0, k > 0 with large",
    reference=chunk_products,
)
def test_chunk_products(a, b, c):
    return _bmm_chunk_fwd(a, b, 16, 16 * torch.arange(c + 1, dtype=torch.int32, device="cuda"))


def quantize(x):
    largest = x.abs().amax(-1, keepdim=True).clamp(min=1e-10)
    return (x * (127 / largest)).round().to(torch.int8), largest / 127


@kernel(
    "Quantize(x: f32[t, d] finite) -> q: i8[t, d], scales: f32[t, 1] where t > 0, 0 < d <= 65536 with error(steps=1), large",
    reference=quantize,
)
def test_int8_quantization(x):
    return per_token_quant_int8(x)


def awq(weights, scales, zeros):
    def unpacked(words):
        shifts = 4 * torch.tensor([0, 4, 1, 5, 2, 6, 3, 7])
        return (words[..., None] >> shifts & 15).flatten(1)

    return (
        unpacked(weights) - unpacked(zeros).repeat_interleave(32, 0)
    ) * scales.repeat_interleave(32, 0)


@kernel(
    "Awq(weights: i32[32 * g, n] dense, scales: f16[g, 8 * n] dense, zeros: i32[g, n] dense) "
    "-> y: f16[32 * g, 8 * n] where g > 0, n > 0",
    reference=awq,
)
def test_awq_dequantization(weights, scales, zeros):
    return awq_dequantize_triton(weights, scales, zeros)


def to_fp8(x):
    largest = x.float().abs().amax()
    scale = torch.where(largest == 0, 1e-6, largest / 448)
    return (x.float() / scale).to(torch.float8_e4m3fn), scale.reshape(1)


@kernel(
    "ToFp8(x: bf16[t, h, d] finite) -> y: f8e4m3[t, h, d], scale: f32[1] where t > 0, 0 < h <= 8, d in 32|64|80",
    reference=to_fp8,
)
def test_fp8_quantization(x):
    (y,), (scale,) = fused_per_tensor_fp8_quant(x)
    return y, scale.reshape(1)


def min_p(logits, p):
    threshold = logits.amax(-1, keepdim=True) + p.log()[:, None]
    return logits.masked_fill(logits < threshold, -torch.inf)


@kernel(
    "MinP(logits: f32[b, v] finite row_strided, p: f32[b] in 0.001..1 dense) -> y over logits where b > 0, v > 0",
    reference=min_p,
)
def test_min_p(logits, p, b):
    apply_min_p(logits, torch.arange(b, dtype=torch.int32, device="cuda"), p)
