"""SGLang's kernels on logits."""

import importlib

import torch
from sglang_modules import kernel, load

argmax = load("speculative.row_argmax")
bitmask = load("grammar.bitmask_ops")
logsumexp = importlib.import_module("sglang.srt.layers.logsumexp")
renorm = load("sampling.renorm_triton")
softcap = load("activation.softcap")
softmax = load("sampling.softmax_triton")


def mask_tokens(logits, bits, v):
    at = torch.arange(v)
    return logits.masked_fill(bits[:, at // 32] >> at % 32 & 1 == 0, -torch.inf)


@kernel(
    "Mask(logits: f32[b, v] row_strided, bits: i32[b, (v + 31) / 32] dense) -> y over logits where b > 0, v > 0",
    reference=mask_tokens,
)
def test_apply_token_bitmask(logits, bits):
    bitmask.apply_token_bitmask_inplace_triton(logits, bits)


@kernel(
    "Softcap(x: f32[b, v] row_strided) -> y over x where b > 0, v > 0 with large",
    reference=lambda x: 30 * torch.tanh(x / 30),
)
def test_softcap_inplace_logits(x):
    softcap.softcap_inplace_logits(x, 30.0)


# Rows of up to 2,048 go to PyTorch.
@kernel(
    "Tempered(x: f32[b, v] finite row_strided, t: f32[b, 1] in 0.01..2 dense) -> y where 0 < b <= 4, 2048 < v <= 9000",
    reference=lambda x, t: (x / t).softmax(-1),
)
def test_temperature_softmax(x, t):
    return softmax.temperature_softmax(x, t)


def keep_top(p, k):
    kept = torch.where(p >= p.topk(k).values[:, -1:], p, 0)
    return kept / kept.sum(-1, keepdim=True)


@kernel(
    "KeepTop(p: f32[b, v] in 0.0001..1, k=1|5) -> y where 0 < b <= 8, v in 5|100|2100",
    reference=keep_top,
)
def test_top_k_renorm_probs(p, k):
    return renorm.top_k_renorm_probs_triton(p, k)


@kernel(
    "ArgMax(x: f32[b, v] no_nan dense, axis=1, keepdims=0) -> y where b > 0, v in 3|4096|9000",
)
def test_div_argmax(x):
    return argmax.div_argmax(x, torch.ones_like(x))


@kernel("ReduceLogSumExp(x: f32[b, v] no_nan strided, axes=[1], keepdims=0) -> y")
def test_row_logsumexp(x):
    largest, rest = logsumexp.row_logsumexp(x)
    return largest + rest


@kernel(
    "TopK(x: f32[b, v] no_nan dense, k=[k]) -> values, indices where b <= 8, k in 1|3|8, v in 8|100|17000"
)
def test_row_logsumexp_topk(x, k):
    return logsumexp.row_logsumexp_topk(x, *k)[2:]
