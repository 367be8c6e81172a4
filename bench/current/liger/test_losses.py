"""Liger-Kernel's losses, each with its backward pass."""

import functools

import torch
import torch.nn.functional as F
from liger_kernel.ops.cross_entropy import LigerCrossEntropyFunction
from liger_kernel.ops.fused_ce_tvd import LigerFusedCETVDFunction
from liger_kernel.ops.fused_linear_cross_entropy import LigerFusedLinearCrossEntropyFunction
from liger_kernel.ops.fused_linear_jsd import LigerFusedLinearJSDFunction
from liger_kernel.ops.fused_linear_kl_div import LigerFusedLinearKLDivFunction
from liger_kernel.ops.grpo_loss import fused_selective_log_softmax
from liger_kernel.ops.jsd import LigerJSDFunction
from liger_kernel.ops.kl_div import LigerKLDivLossFunction
from liger_kernel.ops.tvd import LigerTVDLossFunction

import shapefuzz

kernel = functools.partial(shapefuzz.kernel, device="cuda", backward=True)
ROWS = "where rows > 0, v > 0"
LABELS = "i64[rows] in 0..v or -100"
OPTIONS = f"labels: {LABELS}, weights?: f32[v] in 0.1..2, smoothing=0.0|0.1, cap=0.0|30.0"
REDUCTION = "reduction='batchmean'|'sum'|'mean'"
LINEAR = "x: f32[rows, d] finite, w: f32[v, d] finite"
SIZES = "where 0 < rows <= 70, d in 1|6, v in 7|40"


def cross_entropy(x, labels, weights, smoothing, cap, z):
    x = cap * torch.tanh(x / cap) if cap else x
    loss = F.cross_entropy(x, labels, weights, reduction="none", label_smoothing=smoothing)
    return loss + z * x.logsumexp(-1) ** 2 * (labels != -100) if z else loss


@kernel(
    f"CrossEntropy(x: bf16|f32[rows, v], {OPTIONS}, z=0.0|0.01) -> loss: bf16|f32[rows] "
    f"backward(dloss) -> dx {ROWS}",
    reference=cross_entropy,
)
def test_cross_entropy(x, labels, weights, smoothing, cap, z):
    # It leaves the gradient in the logits.
    options = (-100, z, smoothing, "none", cap or None)
    return LigerCrossEntropyFunction.apply(x.clone(), labels, weights, *options)[0]


def linear_cross_entropy(x, w, bias, labels, weights, smoothing, cap, frozen):
    logits = F.linear(x.detach() if frozen else x, w, bias)
    return cross_entropy(logits, labels, weights, smoothing, cap, 0).sum()


# The input is frozen when only the head of a model is trained.
@kernel(
    f"LinearCrossEntropy({LINEAR}, bias?: f32[v] finite, {OPTIONS}, frozen=0|1) -> loss: f32[] "
    f"backward(dloss) -> dx, dw, dbias {SIZES} varying reduction=sum|none",
    reference=linear_cross_entropy,
)
def test_linear_cross_entropy(x, w, bias, labels, weights, smoothing, cap, frozen, reduction):
    x = x.detach() if frozen else x
    options = (-100, 0.0, smoothing, reduction, cap or None)
    return LigerFusedLinearCrossEntropyFunction.apply(x, w, labels, bias, weights, *options)[
        0
    ].sum()


def reduce(losses, labels, reduction):
    kept = losses if labels is None else losses[labels != -100]
    return kept.sum() / max({"sum": 1, "batchmean": len(kept), "mean": kept.numel()}[reduction], 1)


@kernel(
    f"KL(x: f32[rows, v] in -20..0, target: f32[rows, v] in 1e-6..1, {REDUCTION}) -> loss: f32[] "
    f"backward(dloss) -> dx {ROWS}",
    reference=lambda x, target, reduction: reduce(target * (target.log() - x), None, reduction),
)
def test_kl_div(x, target, reduction):
    return LigerKLDivLossFunction.apply(x, target, reduction)


def linear_kl_div(x, w, target, labels, temperature, reduction):
    log_q = (x @ w.T / temperature).log_softmax(-1)
    return reduce(target * (target.log() - log_q), labels, reduction)


@kernel(
    f"LinearKL({LINEAR}, target: f32[rows, v] in 1e-6..1, labels?: {LABELS}, temperature=1.0|2.0, "
    f"{REDUCTION}) -> loss: f32[] backward(dloss) -> dx, dw {SIZES}",
    reference=lambda x, w, target, labels, temperature, reduction: linear_kl_div(
        x, w, target / target.sum(-1, keepdim=True), labels, temperature, reduction
    ),
)
def test_linear_kl_div(x, w, target, labels, temperature, reduction):
    target = target / target.sum(-1, keepdim=True)
    return LigerFusedLinearKLDivFunction.apply(x, w, target, labels, reduction, -100, temperature)


@kernel(
    f"TVD(p: f32[rows, v] in 0..1, q: f32[rows, v] in 0..1, labels?: {LABELS}, {REDUCTION}) "
    f"-> loss: f32[] backward(dloss) -> dp {ROWS}",
    reference=lambda p, q, labels, reduction: reduce(0.5 * (p - q).abs(), labels, reduction),
)
def test_tvd(p, q, labels, reduction):
    return LigerTVDLossFunction.apply(p, q, labels, reduction)


def cross_entropy_and_tvd(x, teacher, labels):
    distance = 0.5 * (x.softmax(-1) - teacher.softmax(-1)).abs().sum(-1)
    return F.cross_entropy(x, labels, reduction="none"), distance * (labels != -100)


@kernel(
    f"CrossEntropyAndTVD(x: f32[rows, v] finite, teacher: f32[rows, v] finite, labels: {LABELS}) "
    f"-> loss: f32[rows], distance: f32[rows] backward(dloss, ddistance) -> dx {ROWS}",
    reference=cross_entropy_and_tvd,
)
def test_cross_entropy_and_tvd(x, teacher, labels):
    return LigerFusedCETVDFunction.apply(x, teacher, labels)


def jsd(log_q, log_p, labels, beta):
    """A beta of 0 or 1 gives the forward or the reverse KL divergence."""
    if beta in (0, 1):
        a, b = (log_q, log_p) if beta else (log_p, log_q)
        return reduce(a.exp() * (a - b), labels, "batchmean")
    top = torch.maximum(log_p, log_q).detach()
    log_mean = top + torch.log(beta * (log_p - top).exp() + (1 - beta) * (log_q - top).exp())
    terms = (share * x.exp() * (x - log_mean) for share, x in ((beta, log_p), (1 - beta, log_q)))
    return reduce(sum(terms), labels, "batchmean")


@kernel(
    f"JSD(log_q: f32[rows, v] in -20..0, log_p: f32[rows, v] in -20..0, labels?: {LABELS}, "
    f"beta=0.5|0.0|0.25|1.0) -> loss: f32[] backward(dloss) -> dq {ROWS}",
    reference=jsd,
)
def test_jsd(log_q, log_p, labels, beta):
    return LigerJSDFunction.apply(log_q, log_p, labels, beta)


def linear_jsd(x, w, teacher_x, teacher_w, labels, beta, temperature):
    logits = (x @ w.T, teacher_x @ teacher_w.T)
    return jsd(*((y / temperature).log_softmax(-1) for y in logits), labels, beta)


@kernel(
    f"LinearJSD({LINEAR}, teacher_x: f32[rows, 3] finite, teacher_w: f32[v, 3] finite, "
    f"labels?: {LABELS}, beta=0.5|0.0|1.0, temperature=1.0|2.0) -> loss: f32[] "
    f"backward(dloss) -> dx, dw {SIZES}",
    reference=linear_jsd,
)
def test_linear_jsd(x, w, teacher_x, teacher_w, labels, beta, temperature):
    options = (labels, beta, -100, temperature)
    return LigerFusedLinearJSDFunction.apply(x, w, teacher_x, teacher_w, *options)


def selective_log_softmax(x, ids, mask, t):
    log_p = (x[:, :-1] / 0.9).log_softmax(-1).gather(-1, ids[:, -t:, None])[..., 0]
    return log_p if mask is None else torch.where(mask[:, -t:] != 0, log_p, 0)


@kernel(
    "Selective(x: f32[b, t + 1, v] no_nan dense, ids: i64[b, prompt + t] in 0..v, "
    "mask?: i32[b, prompt + t] in 0..=1) -> y: f32[b, t] where b > 0, t in 1|5, v in 7|2100",
    reference=selective_log_softmax,
    backward=False,
)
def test_selective_log_softmax(x, ids, mask):
    return fused_selective_log_softmax(x, ids, 0.9, mask)
