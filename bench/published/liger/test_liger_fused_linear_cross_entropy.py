"""Liger-Kernel's linear layer and cross entropy in one, with its options and backward pass."""

import functools
import inspect

import torch
import torch.nn.functional as F
from liger_kernel.ops.fused_linear_cross_entropy import LigerFusedLinearCrossEntropyFunction

import shapefuzz

kernel = functools.partial(shapefuzz.kernel, device="cuda")
PARAMETERS = inspect.signature(LigerFusedLinearCrossEntropyFunction.forward).parameters
LAYER = (
    "x: bf16|f32[rows, h], w: bf16|f32[v, h], labels: i64[rows] in 0..v or -100, bias?: bf16|f32[v]"
)
OPTIONS = (
    "class_weight?: f32[v] in 0.01..=10, ignored=-100|2, z_scale=0.0|0.01, smoothing=0.0|0.1, "
    "softcap=0.0|30.0, scaled=0|1, wants_z=0|1"
)
GRADIENTS = "backward(dloss) -> dx, dw, dbias"
SIZES = "where rows > 0, h > 0, v > 0"


def fused(x, w, labels, **options):
    """Passes by position the options that this release has."""
    rest = [options.get(name, one.default) for name, one in list(PARAMETERS.items())[4:]]
    return LigerFusedLinearCrossEntropyFunction.apply(x, w, labels, *rest)


def losses_of(
    x, w, labels, bias, class_weight, ignored, z_scale, smoothing, softcap, scaled, wants_z, reduction
):  # fmt: skip
    kept = (labels != -100) & (labels != ignored)
    labels = labels.clamp(min=0)
    logits = F.linear(x, w, bias)
    logits = softcap * torch.tanh(logits / softcap) if softcap else logits
    lse = logits.logsumexp(-1)
    losses = lse[:, None] - logits
    losses = losses if class_weight is None else losses * class_weight
    loss, z_loss = losses.gather(1, labels[:, None])[:, 0], z_scale * lse * lse
    if smoothing:
        loss = (1 - smoothing) * loss + smoothing * losses.mean(-1)
    if scaled:
        chance = logits.detach().softmax(-1).gather(1, labels[:, None])[:, 0]
        loss, z_loss = loss * chance, z_loss * chance
    loss, z_loss = torch.where(kept, loss, 0), torch.where(kept, z_loss, 0)
    if reduction == "mean" and kept.any():
        count = int(kept.sum())
        loss = loss / (count if class_weight is None else class_weight[labels[kept]].sum())
        z_loss = z_loss / count
    if reduction != "none":
        loss, z_loss = loss.sum(), z_loss.sum()
    return loss + z_loss, z_loss.detach() if wants_z else torch.zeros_like(z_loss)


def run(x, w, labels, ignored, wants_z, accumulate="same", **case):
    loss, z_loss, *_ = fused(
        x,
        w,
        labels if ignored == -100 else labels.masked_fill(labels == -100, ignored),
        bias=case["bias"],
        ce_weight=case["class_weight"],
        ignore_index=ignored,
        lse_square_scale=case["z_scale"],
        label_smoothing=case["smoothing"],
        reduction=case["reduction"],
        softcap=case["softcap"] or None,
        return_z_loss=bool(wants_z),
        accum_dtype=torch.float32 if accumulate == "f32" else None,
        use_token_scaling=bool(case["scaled"]),
    )
    return loss, z_loss if wants_z else torch.zeros_like(loss, dtype=x.dtype)


# By default, the gradients are documented to accumulate in the layer's type.
@kernel(
    f"Reduced({LAYER}, {OPTIONS}, reduction='mean'|'sum') -> loss: f32[], z_loss: [] {GRADIENTS} "
    f"{SIZES} with narrow_accumulator",
    reference=losses_of,
    backward=True,
)
def test_reduced(**case):
    return run(**case)


@kernel(
    f"PerToken({LAYER}, {OPTIONS}, reduction='none') -> loss: f32[rows], z_loss: [rows] {GRADIENTS} "
    f"{SIZES} with narrow_accumulator varying accumulate=same|f32",
    reference=losses_of,
    backward=True,
)
def test_per_token(**case):
    return run(**case)


def trained(frozen, **tensors):
    return [x.detach() if name == frozen and x is not None else x for name, x in tensors.items()]


def partly_frozen(x, w, labels, bias, frozen):
    logits = F.linear(*trained(frozen, x=x, w=w, bias=bias))
    return F.cross_entropy(logits, labels, reduction="sum")


@kernel(
    f"Frozen({LAYER}, frozen='nothing'|'w'|'bias'|'x') -> loss: f32[] {GRADIENTS} {SIZES}",
    reference=partly_frozen,
    backward=True,
)
def test_frozen_parts_and_wide_sums(x, w, labels, bias, frozen):
    x, w, bias = trained(frozen, x=x, w=w, bias=bias)
    return fused(x, w, labels, bias=bias, reduction="sum", accum_dtype=torch.float32)[0]


def evaluated(x, w, labels, bias, reduction):
    logits, kept = F.linear(x, w, bias), labels != -100
    loss = F.cross_entropy(logits, labels, reduction="none")
    hits = (logits.argmax(-1) == labels).float()
    if reduction == "none":
        return loss, hits
    count = int(kept.sum())
    loss = loss.sum() / (max(count, 1) if reduction == "mean" else 1)
    return loss.expand(len(x)), (hits.sum() / count).expand(len(x))


# Nothing needs a gradient here. A result that is reduced is repeated for each row.
@kernel(
    f"Evaluate({LAYER}, reduction='mean'|'sum'|'none') -> loss: f32[rows], accuracy: f32[rows] {SIZES}",
    reference=evaluated,
)
def test_accuracy(x, w, labels, bias, reduction, rows):
    results = fused(x, w, labels, bias=bias, reduction=reduction, return_token_accuracy=True)
    return results[0].expand(rows), results[2].expand(rows)


def predicted(x, w, labels, bias):
    return torch.where(labels == -100, -1, F.linear(x, w, bias).argmax(-1))


if "return_predicted_tokens" in PARAMETERS:

    @kernel(f"Predict({LAYER}) -> tokens: i64[rows] {SIZES}", reference=predicted)
    def test_predicted_tokens(x, w, labels, bias):
        return fused(x, w, labels, bias=bias, return_predicted_tokens=True)[3]
