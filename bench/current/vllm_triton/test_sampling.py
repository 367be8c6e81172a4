"""vLLM's kernels on logits."""

import torch
from vllm_modules import kernel, load

argmax = load("v1.worker.gpu.sample.greedy_argmax")
logprob = load("v1.worker.gpu.sample.logprob")
penalties = load("v1.worker.gpu.sample.penalties")


def penalize(logits, requests, drafts, repetition, frequency, presence, prompts, counts, s, v):
    rows, tokens = [], torch.arange(v)
    for at, row in enumerate(logits):
        r = int(requests[at // s])
        count = counts[r] + (drafts[at - at % s + 1 : at + 1, None] == tokens).sum(0)
        seen = (prompts[r, tokens // 32] >> tokens % 32 & 1 == 1) | (count > 0)
        lowered = row.clamp(min=0) / repetition[r] + row.clamp(max=0) * repetition[r]
        row = torch.where(seen, lowered, row)
        rows.append(row - frequency[r] * count - presence[r] * (count > 0))
    return torch.stack(rows)


@kernel(
    "Penalties(logits: f32[b * s, v] in -100..100 row_strided, requests: i32[b] in 0..n distinct dense, "
    "drafts: i32[b * s] in 0..v dense, repetition: f32[n] in 0.5..2 dense, frequency: f32[n] in -2..2 dense, "
    "presence: f32[n] in -2..2 dense, prompts: i32[n, (v + 31) / 32] dense, counts: i32[n, v] in 0..3 dense) "
    "-> y over logits where 0 < b <= n <= 6, 0 < s <= 4, v > 0",
    reference=penalize,
)
def test_apply_penalties(
    logits, requests, drafts, repetition, frequency, presence, prompts, counts, b, s
):
    places = torch.arange(b * s, dtype=torch.int32, device="cuda") % s
    owners = requests.repeat_interleave(s)
    penalties.apply_penalties(
        logits, owners, drafts, places, repetition, frequency, presence, prompts, counts
    )


def count_tokens(tokens, prompt, answer, b, v):
    at = torch.arange(tokens.shape[1])
    masks = at < prompt[:, None], (at >= prompt[:, None]) & (at < (prompt + answer)[:, None])
    zeros = torch.zeros(b, v, dtype=torch.int32)
    seen, counts = (zeros.scatter_add(1, tokens.long(), mask.int()) for mask in masks)
    return seen > 0, counts


@kernel(
    "Count(tokens: i32[b, 2 * t] in 0..v dense, prompt: i32[b] in 1..=t dense, answer: i32[b] in 0..=t dense, "
    "counts: i32[b, v] dense) -> seen: bool[b, v], new_counts over counts where 0 < b <= 8, t > 0, v > 0",
    reference=count_tokens,
)
def test_bincount(tokens, prompt, answer, counts, b, v):
    bits = tokens.new_empty(b, (v + 31) // 32)
    requests, ids = torch.arange(b, device="cuda"), torch.arange(v, device="cuda")
    total = prompt + answer
    penalties.bincount(requests, tokens, prompt, total, bits, counts, int(total.max()))
    return bits[:, ids // 32] >> ids % 32 & 1 == 1, counts


@kernel(
    "Logprobs(logits: f32[b, v] finite row_strided, ids: i64[b, k] in 0..v row_strided) -> y: f32[b, k] "
    "where b > 0, v > 0, k in 1|6|1100 with large",
    reference=lambda logits, ids: logits.log_softmax(-1).gather(1, ids),
)
def test_compute_token_logprobs(logits, ids):
    return logprob.compute_token_logprobs(logits, ids)


@kernel(
    "Ranks(logits: f32[b, v] finite row_strided, ids: i64[b] in 0..v dense) -> ranks: i64[b] where b > 0, v > 0",
    reference=lambda logits, ids: (logits >= logits.gather(1, ids[:, None])).sum(-1),
)
def test_ranks(logits, ids):
    return logprob.compute_topk_scores(logits, 0, ids, logits_mode=True).selected_token_ranks


# Rows shorter than 4,096 go to PyTorch.
@kernel(
    "ArgMax(x: bf16|f32[b, v] no_nan dense, axis=1, keepdims=0) -> y where b <= 8, v in 4096|4097|12500"
)
def test_greedy_argmax(x):
    return argmax.greedy_argmax(x)
