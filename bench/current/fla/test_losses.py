"""The losses of flash-linear-attention."""

import functools

import torch
import torch.nn.functional as F
from fla.modules.fused_cross_entropy.ops import cross_entropy_loss
from fla.modules.fused_kl_div.ops import fused_kl_div_loss
from fla.modules.fused_linear_cross_entropy.ops import fused_linear_cross_entropy_loss
from fla.modules.grpo.ops import fused_grpo_loss

import shapefuzz

kernel = functools.partial(shapefuzz.kernel, device="cuda", backward=True)
LABELS = "labels: i64[t] in 0..v or -100, smoothing=0.0|0.1, scale=1.0|0.5, cap=0.0|30.0"


def cross_entropy(x, labels, smoothing, scale, cap, z):
    x = cap * torch.tanh(x * scale / cap) if cap else x * scale
    loss = F.cross_entropy(x, labels, reduction="none", label_smoothing=smoothing)
    return loss + z * x.logsumexp(-1) ** 2 * (labels != -100) if z else loss


# A row of more than 65,536 is split between programs.
@kernel(
    f"CrossEntropy(x: f32[t, v], {LABELS}, z=0.0|0.01) -> loss: f32[t] "
    "where t > 0, v in 1|7|300|65540 typical v in 65540",
    reference=cross_entropy,
)
def test_cross_entropy(x, labels, smoothing, scale, cap, z):
    return cross_entropy_loss(x, labels, smoothing, scale, z, cap or None)[0]


def linear_cross_entropy(x, w, bias, labels, smoothing, scale, cap, reduction):
    loss = cross_entropy(F.linear(x, w, bias), labels, smoothing, scale, cap, 0).sum()
    return loss / max(int((labels != -100).sum()), 1) if reduction == "mean" else loss


@kernel(
    "LinearCrossEntropy(x: f32[t, d] finite, w: f32[v, d] finite, bias?: f32[v] finite, "
    f"{LABELS}, reduction='mean'|'sum') -> loss: f32[] where 0 < t <= 70, d in 1|6, v in 7|40",
    reference=linear_cross_entropy,
)
def test_linear_cross_entropy(x, w, bias, labels, smoothing, scale, cap, reduction):
    return fused_linear_cross_entropy_loss(
        x, labels, w, bias, -100, smoothing, scale, cap or None, reduction=reduction
    )


def kl_div(x, w, teacher_x, teacher_w):
    student, teacher = (x @ w.T).log_softmax(-1), (teacher_x @ teacher_w.T).log_softmax(-1)
    return F.kl_div(student, teacher, reduction="batchmean", log_target=True)


@kernel(
    "LinearKl(x: f32[t, d] finite, w: f32[v, d] finite, teacher_x: f32[t, d] finite, "
    "teacher_w: f32[v, d] finite) -> loss: f32[] backward(dloss) -> dx, dw "
    "where 0 < t <= 70, d in 1|6, v in 7|40",
    reference=kl_div,
)
def test_kl_div(x, w, teacher_x, teacher_w):
    return fused_kl_div_loss(x, teacher_x.detach(), w, teacher_w.detach())


def grpo(x, reference, advantages, ids, mask, t):
    log_p = x[:, :-1].log_softmax(-1).gather(-1, ids[:, -t:, None])[..., 0]
    kl = (reference - log_p).expm1() - (reference - log_p)
    loss = 0.1 * kl - (log_p - log_p.detach()).exp() * advantages[:, None]
    return (loss, kl) if mask is None else (loss * mask, kl * mask)


@kernel(
    "Grpo(x: f32[b, t + 1, v] finite, reference: f32[b, t] in -20..=0, advantages: f32[b] finite, "
    "ids: i64[b, prompt + t] in 0..v, mask?: i32[b, t] in 0..=1) -> loss: f32[b, t], kl: f32[b, t] "
    "backward(dloss, dkl) -> dx where 1 < b <= 4, 1 < t <= 9, prompt in 0|3, v in 7|1030",
    reference=grpo,
)
def test_grpo_loss(x, reference, advantages, ids, mask):
    return fused_grpo_loss(x, reference, ids, advantages, 0.1, mask, save_kl=True)
