"""SGLang's activations, quantization, expert routing and LoRA."""

import types

import torch
import torch.nn.functional as F
from part_of import stand_in
from sglang_modules import kernel, load

# The LoRA kernels take only a record's type from this module, which imports the whole server.
stand_in("sglang.srt.lora.utils", LoRABatchInfo=types.SimpleNamespace)
elementwise = load("elementwise.elementwise")
experts = load("moe.moe_fused_mul_sum")
gelu = load("activation.gelu_and_mul_triton")
group_norm = load("diffusion.norm.group_norm_silu_triton")
int8 = load("quantization.int8_kernel")
int8_products = load("gemm.int8_kernel")
lora_a = load("lora.dense.sgemm_lora_a")
lora_b = load("lora.dense.sgemm_lora_b")
router = load("moe.router")


@kernel(
    "GeluAndMul(x: bf16[t, 2 * d] finite dense) -> y: bf16[t, d] where t > 0, d in 5|128|3000 with large",
    reference=lambda x, d: F.gelu(x[:, :d]).bfloat16() * x[:, d:],
)
def test_gelu_and_mul(x):
    return gelu.gelu_and_mul_triton(x)


@kernel(
    "Gate(x: bf16[t, h * d] dense, gate: bf16[t, h, d] row_strided) -> y where t > 0, h in 1|5, d in 24|256",
    reference=lambda x, gate: x * gate.flatten(1).sigmoid(),
)
def test_fused_sigmoid_mul(x, gate):
    return elementwise.fused_sigmoid_mul(x, gate)


@kernel(
    "GroupNormSilu(x: f32[b, g * c, n] in -1000..1000, weight: f32[g * c] in -4..4 dense, "
    "bias: f32[g * c] in -4..4 dense) -> y where 0 < b <= 4, g in 1|3, c in 2|4, n > 0",
    reference=lambda x, weight, bias, g: F.silu(F.group_norm(x, g, weight, bias)),
)
def test_group_norm_silu(x, weight, bias, g):
    with torch.no_grad():
        return group_norm.triton_group_norm_silu(x, weight, bias, g)


def quantize(x, size):
    groups = x.unflatten(1, (-1, size))
    scales = groups.abs().amax(-1, keepdim=True).clamp(min=1e-10) / 127
    return (groups / scales).round().to(torch.int8).flatten(1), scales[..., 0]


# The kernel does not say how it rounds, and it truncates.
@kernel(
    "Quantize(x: f32[t, g * size] finite dense) -> q: i8[t, g * size], scales: f32[t, g] "
    "where t > 0, g > 0, size in 48|128 with error(steps=1), large",
    reference=quantize,
)
def test_per_token_group_quant_int8(x, size):
    return int8.per_token_group_quant_int8(x, size)


@kernel(
    "BlockScaledMatMul(a: i8[m, k] dense, b: i8[n, k] dense, "
    "b_scale: f32[(n + 63) / 64, (k + 63) / 64] in 0.001..2 dense, a_scale: f32[m, (k + 63) / 64] in 0.001..2, "
    "block_size=64, block_rows=64, output_dtype=f32) -> y where 0 < m <= 140, 0 < n <= 140, 0 < k <= 300"
)
def test_w8a8_block_int8_matmul(a, b, a_scale, b_scale):
    return int8_products.w8a8_block_int8_matmul(a, b, a_scale, b_scale, [64, 64], torch.float32)


def route(x, weights, bias, cap):
    logits = cap * torch.tanh(x @ weights.T / cap) if cap else x @ weights.T
    return (logits if bias is None else logits + bias).softmax(-1).topk(4).values


@kernel(
    "Route(x: f32[t, d] in -4..4 dense, weights: f32[8, d] in -4..4 dense, bias?: f32[8] in -4..4 dense, "
    "cap=0|30) -> y: f32[t, 4] where t > 0, d in 5|256",
    reference=route,
)
def test_fused_moe_router(x, weights, bias, cap):
    return router.fused_moe_router_cudacore(x, weights, 4, float(cap), bias)[0]


def expert_sum(x, weights, ids, local):
    taken = ids >= 0 if local is None else (ids >= 0) & (local[ids.long()] >= 0)
    return torch.where(taken[..., None], x * (2.5 * weights[..., None]), 0).sum(1)


@kernel(
    "ExpertSum(x: bf16[t, k, d] dense, weights: f32[t, k] in 0..1 dense, ids: i32[t, k] in -1..8 dense, "
    "local?: i32[8] in -1..4 dense) -> y: bf16[t, d] where t > 0, k in 1|3, d in 7|1100",
    reference=expert_sum,
)
def test_moe_fused_mul_sum(x, weights, ids, local):
    return experts.moe_fused_mul_sum(x, weights, None, ids, local, 2.5)


BATCH = "starts: i32[b + 1] offsets(t) dense, adapters: i32[b] in 0..3 dense, ranks: i32[3] in 0..=r dense"
SIZES = "where 0 < t <= 70, 0 < b <= 5, 0 < d <= 300, r in 8|40"


def batch(starts, adapters, ranks):
    return types.SimpleNamespace(
        bs=len(adapters),
        seg_indptr=starts,
        seg_lens=starts.diff(),
        max_len=int(starts.diff().max()),
        weight_indices=adapters,
        lora_ranks=ranks,
        scalings=torch.full((3,), 0.5, device="cuda"),
        permutation=None,
    )


def owners_and_columns(starts, adapters, ranks, r):
    owners = adapters.long().repeat_interleave(starts.diff())
    return owners, torch.arange(r, device=ranks.device) < ranks[owners, None]


def shrink(x, weights, starts, adapters, ranks, r):
    owners, used = owners_and_columns(starts, adapters, ranks, r)
    return torch.where(used, (weights[owners] * x[:, None]).sum(-1), 0)


@kernel(
    f"Shrink(x: f16[t, d] in -2..2 dense, weights: f16[3, r, d] in -2..2 dense, {BATCH}) -> y: f16[t, r] {SIZES}",
    reference=shrink,
)
def test_sgemm_lora_a(x, weights, starts, adapters, ranks, r):
    y = lora_a.sgemm_lora_a_fwd(x, weights, batch(starts, adapters, ranks))
    # Columns past an adapter's rank are not defined.
    return y.masked_fill(~owners_and_columns(starts, adapters, ranks, r)[1], 0)


def expand(base, x, weights, starts, adapters, ranks, r):
    owners, used = owners_and_columns(starts, adapters, ranks, r)
    return base + ((weights[owners] * torch.where(used, x, 0)[:, None]).sum(-1) / 2).half()


@kernel(
    "ExpandRank(base: f16[t, d] in -2..2 row_strided, x: f16[t, r] in -2..2 dense, "
    f"weights: f16[3, d, r] in -2..2 dense, {BATCH}) -> y over base {SIZES}",
    reference=expand,
)
def test_sgemm_lora_b(base, x, weights, starts, adapters, ranks):
    lora_b.sgemm_lora_b_fwd(x, weights, batch(starts, adapters, ranks), base)
