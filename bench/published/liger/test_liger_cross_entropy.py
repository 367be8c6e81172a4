"""Liger-Kernel's cross entropy with each of its options, and its backward pass."""

import functools

import torch
from liger_kernel.ops.cross_entropy import LigerCrossEntropyFunction

import shapefuzz


def cross_entropy(x, labels, weight, ignored, z_scale, smoothing, reduction, softcap, wants_z):
    kept = (labels != -100) & (labels != ignored)
    labels = labels.clamp(min=0)
    x = softcap * torch.tanh(x / softcap) if softcap else x
    lse = x.logsumexp(-1)
    losses = lse[:, None] - x
    losses = losses if weight is None else losses * weight
    loss = losses.gather(1, labels[:, None])[:, 0]
    if smoothing:
        loss = (1 - smoothing) * loss + smoothing * losses.mean(-1)
    loss, z_loss = torch.where(kept, loss, 0), torch.where(kept, z_scale * lse * lse, 0)
    if reduction == "mean" and kept.any():
        count = int(kept.sum())
        loss = loss / (count if weight is None else weight[labels[kept]].sum())
        z_loss = z_loss / count
    if reduction != "none":
        loss, z_loss = loss.sum(), z_loss.sum()
    return loss + z_loss, z_loss.detach() if wants_z else torch.zeros_like(z_loss)


def run(x, labels, weight, ignored, z_scale, smoothing, reduction, softcap, wants_z, **_):
    # It leaves the gradient in the logits, so it gets a copy with the same strides.
    logits = x.clone() if x.is_contiguous() else x.new_empty_strided(x.shape, x.stride()).copy_(x)
    labels = labels if ignored == -100 else labels.masked_fill(labels == -100, ignored)
    options = ignored, z_scale, smoothing, reduction, softcap or None, bool(wants_z)
    loss, z_loss = LigerCrossEntropyFunction.apply(logits, labels, weight, *options)
    return loss, z_loss if wants_z else torch.zeros_like(loss)


kernel = functools.partial(shapefuzz.kernel, device="cuda", backward=True, reference=cross_entropy)
INPUTS = (
    "x: bf16|f32[rows, v], labels: i64[rows] in 0..v or -100, weight?: f32[v] in 0.01..=10, "
    "ignored=-100|2, z_scale=0.0|0.01, smoothing=0.0|0.1, softcap=0.0|30.0, wants_z=0|1"
)
REST = "backward(dloss) -> dx where rows > 0, v > 0"


@kernel(f"Reduced({INPUTS}, reduction='mean'|'sum') -> loss: [], z_loss: [] {REST}")
def test_reduced(**case):
    return run(**case)


@kernel(f"PerToken({INPUTS}, reduction='none') -> loss: [rows], z_loss: [rows] {REST}")
def test_per_token(**case):
    return run(**case)
