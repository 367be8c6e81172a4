"""vLLM's top-k and top-p masks. Where logits tie at the cut, any of them may be kept."""

import importlib

import torch
import torch.nn.functional as F
from part_of import skip_init
from vllm_platform import set_up_vllm

import shapefuzz

skip_init("vllm")
set_up_vllm()
ops = importlib.import_module("vllm.v1.sample.ops.topk_topp_triton")
MASKS = -torch.inf, -1e4


def ban(logits, banned):
    """A grammar rules tokens out with -inf. It always leaves one, which is the first here."""
    if banned is not None:
        logits[:, 1:].masked_fill_(banned, -torch.inf)
    return logits


def keep_the_top(logits, k, p, banned, finite_mask, b, v):
    if k is None and p is None:
        return ban(logits.clone(), banned)
    allowed = ban(torch.zeros(b, v), banned) == 0
    ranked = logits.masked_fill(~allowed, -1000).topk(v).values
    count = allowed.sum(1, keepdim=True)
    count = count if k is None else count.minimum(k[:, None])
    if p is not None:
        shares = ranked.masked_fill(torch.arange(v) >= count, -torch.inf).softmax(1)
        count = count.minimum(1 + (shares.cumsum(1)[:, :-1] < p[:, None]).sum(1, keepdim=True))
    ranked = F.pad(ranked, (0, 1), value=-1000)
    cut = (ranked.gather(1, count - 1) + ranked.gather(1, count)) / 2
    # The sums round, so a tie at the cut, or nearly one, leaves the case undecided.
    kept = logits + 100 * torch.pi > cut + 100 * torch.pi
    return ban(logits.masked_fill(~kept, MASKS[finite_mask]), banned)


@shapefuzz.kernel(
    "TopKTopP(logits: f32[b, v] in -20..20 strided, k?: i32[b] in 1..=v dense, "
    "p?: f32[b] in 0.01..=1 dense, banned?: bool[b, v - 1] dense, finite_mask=0|1) "
    "-> y over logits where v > 0",
    device="cuda",
    reference=keep_the_top,
)
def test_apply_top_k_top_p(logits, k, p, banned, finite_mask):
    y = ops.apply_top_k_top_p_triton(ban(logits, banned), k, p, MASKS[finite_mask])
    if y is not logits:
        logits.copy_(y)
    if finite_mask:
        # A banned token may keep its -inf, or get the mask's value.
        ban(logits, banned)
