"""vLLM's quantized products, its LoRA kernels, and its sum over experts."""

import torch
from vllm_modules import kernel, load

awq = load("model_executor.layers.quantization.awq_triton")
experts = load("model_executor.layers.fused_moe.moe_fused_mul_sum")
fp8 = load("model_executor.layers.quantization.utils.fp8_utils")
lora = load("lora.ops.triton_ops")
lora_tables = load("lora.ops.triton_ops.utils")
scaled = load("model_executor.layers.quantization.compressed_tensors.triton_scaled_mm")


def scaled_product(a, b, a_scale, b_scale, zeros, bias):
    y = ((a.long() if zeros is None else a.long() - zeros) @ b.long().T) * a_scale * b_scale.T
    return y if bias is None else y + bias


@kernel(
    "Scaled(a: i8[m, k] row_strided, b: i8[n, k] dense, a_scale: f32[m, 1] in 0.001..2 dense, "
    "b_scale: f32[n, 1] in 0.001..2 dense, zeros?: i32[m, 1] in -128..128 dense, bias?: f32[n] in -8..8 dense) "
    "-> y: f32[m, n] where 0 < m <= 140, 0 < n <= 140, k in 40|256|512",
    reference=scaled_product,
)
def test_triton_scaled_mm(a, b, a_scale, b_scale, zeros, bias):
    sums = None if zeros is None else b.sum(1, dtype=torch.int32)[None]
    return scaled.triton_scaled_mm(
        a, b.T, a_scale, b_scale, torch.float32, bias, azp_adj=sums, azp=zeros
    )


@kernel(
    "BlockScaledMatMul(a: f8e4m3[m, k] finite dense, b: f8e4m3[n, k] finite row_strided, "
    "b_scale: f32[(n + 63) / 64, (k + 63) / 64] in 0.001..2 dense, a_scale: f32[m, (k + 63) / 64] in 0.001..2, "
    "block_size=64, block_rows=64, output_dtype=f32) -> y where 0 < m <= 140, 0 < n <= 140, 0 < k <= 300"
)
def test_w8a8_triton_block_scaled_mm(a, b, a_scale, b_scale):
    return fp8.w8a8_triton_block_scaled_mm(a, b, a_scale, b_scale, [64, 64], torch.float32)


def awq_product(x, weights, scales, zeros, size):
    def unpacked(words):
        return (words[..., None] >> 4 * torch.tensor([0, 4, 1, 5, 2, 6, 3, 7]) & 15).flatten(1)

    steps = unpacked(weights) - unpacked(zeros).repeat_interleave(size, 0)
    return x @ (steps * scales.repeat_interleave(size, 0)).half()


# The kernel asks for an accumulator of the output's type.
@kernel(
    "AwqProduct(x: f16[m, size * g] in -2..2 dense, weights: i32[size * g, n] dense, "
    "scales: f16[g, 8 * n] in 0.01..1 dense, zeros: i32[g, n] dense) -> y: f16[m, 8 * n] "
    "where 0 < m <= 70, 0 < g <= 4, 0 < n <= 12, size in 32|64|128 with narrow_accumulator varying splits=1|8",
    reference=awq_product,
)
def test_awq_gemm(x, weights, scales, zeros, splits):
    return awq.awq_gemm_triton(x, weights, scales, zeros, splits)


def expert_sum(x, weights, ids, local):
    taken = ids >= 0 if local is None else (ids >= 0) & (local[ids.long()] >= 0)
    return torch.where(taken[..., None], x * weights[..., None], 0).sum(1)


@kernel(
    "ExpertSum(x: bf16[t, k, d] dense, weights: f32[t, k] in 0..1 dense, ids: i32[t, k] in -1..8 dense, "
    "local?: i32[8] in -1..4 dense) -> y: bf16[t, d] where t > 0, k in 1|3, d in 7|600|4100",
    reference=expert_sum,
)
def test_moe_fused_mul_sum(x, weights, ids, local):
    return experts.moe_fused_mul_sum(x, weights, torch.zeros_like(x[:, 0]), ids, local)


def routing(adapters):
    # vLLM caches each weight's shape by its address, as a server's weights never move.
    lora_tables._LORA_A_PTR_DICT.clear()
    lora_tables._LORA_B_PTR_DICT.clear()
    meta = lora.LoRAKernelMeta.make(3, len(adapters), "cuda")
    meta.prepare_tensors(adapters)
    return meta.meta_args(len(adapters), False)


def adapted(x, weights, adapters):
    y = (weights[adapters.long()] * x[:, None]).sum(-1)
    return torch.where(adapters[:, None] >= 0, y, 0)


@kernel(
    "Shrink(x: f16[t, k] in -2..2, weights: f16[s, 3, r, k] in -2..2 dense, adapters: i32[t] in -1..3 dense) "
    "-> y: f32[s, t, r] where 0 < t <= 140, 0 < k <= 600, r in 1|8|32, s in 1|2 varying reduction=atomic|kernel",
    reference=lambda x, weights, adapters: torch.stack(
        [adapted(x, w, adapters) / 2 for w in weights]
    ),
)
def test_lora_shrink(x, weights, adapters, reduction, s, t, r):
    y = torch.zeros(s, t, r, device="cuda")
    lora.lora_shrink_op._lora_shrink(x, list(weights), y, *routing(adapters), 0.5, reduction)
    return y


def expand(base, x, first, second, adapters):
    parts = adapted(x[0].half(), first, adapters), adapted(x[1].half(), second, adapters)
    return base + torch.cat(parts, 1).half()


@kernel(
    "Expand2(base: f16[t, m + n] in -2..2 dense, x: f32[2, t, r] in -2..2 dense, "
    "first: f16[3, m, r] in -2..2 dense, second: f16[3, n, r] in -2..2 dense, adapters: i32[t] in -1..3 dense) "
    "-> y over base where 0 < t <= 140, 0 < m <= 200, 0 < n <= 200, r in 1|8|32",
    reference=expand,
)
def test_lora_expand(base, x, first, second, adapters):
    lora.lora_expand_op._lora_expand(x, [first, second], base, *routing(adapters), 0, True)
