"""PyTorch's losses and distances on the CPU, each with its backward pass."""

import functools

import torch
import torch.nn.functional as F

import shapefuzz

kernel = functools.partial(shapefuzz.kernel, backward=True)
REDUCTION = "reduction='none'|'sum'|'mean'"


def reduced(losses, reduction):
    """Spreads a total over the losses' shape, so that one signature has every reduction."""
    return {"none": losses, "sum": losses.sum(), "mean": losses.mean()}[reduction].expand_as(losses)


def cross_entropy(x, labels, weight, smoothing, reduction, c):
    is_counted, classes = labels != -100, labels.clamp(min=0)
    weight = torch.ones(c) if weight is None else weight
    terms = -x.log_softmax(1) * weight[:, None]
    losses = (1 - smoothing) * terms.gather(1, classes[:, None])[:, 0] + smoothing * terms.mean(1)
    losses = torch.where(is_counted, losses, 0)
    if reduction == "mean":
        return (losses.sum() / weight[classes][is_counted].sum()).expand_as(losses)
    return reduced(losses, reduction)


@kernel(
    "Entropy(x: bf16|f32[n, c, s] finite, labels: i64[n, s] in 0..c or -100, "
    f"weight?: bf16|f32[c] in 0.1..=10, smoothing=0.0|0.25, {REDUCTION}) "
    "-> y: [n, s] backward(dy) -> dx, _ where n > 0, c > 0, s > 0",
    reference=cross_entropy,
)
def test_cross_entropy(x, labels, weight, smoothing, reduction):
    loss = F.cross_entropy(x, labels, weight, reduction=reduction, label_smoothing=smoothing)
    return loss.expand_as(labels)


@kernel(
    "Binary(p: bf16|f32[n, c] in 0.0001..=0.99, target: bf16|f32[n, c] in 0..=1, "
    f"weight?: bf16|f32[c] in 0..=10, {REDUCTION}) -> y backward(dy) -> dp, dt, _ where n * c > 0",
    reference=lambda p, target, weight, reduction: reduced(
        -(target * p.log() + (1 - target) * (-p).log1p()) * (1 if weight is None else weight),
        reduction,
    ),
)
def test_binary_cross_entropy(p, target, weight, reduction):
    return F.binary_cross_entropy(p, target, weight, reduction=reduction).expand_as(p)


@kernel(
    "Logits(x: bf16|f32[n, c] finite, target: bf16|f32[n, c] in 0..=1, "
    f"positive: bf16|f32[c] in 0.1..=10, {REDUCTION}) -> y backward(dy) -> dx, dt, _ "
    "where n * c > 0",
    reference=lambda x, target, positive, reduction: reduced(
        -positive * target * F.logsigmoid(x) - (1 - target) * F.logsigmoid(-x), reduction
    ),
)
def test_binary_cross_entropy_with_logits(x, target, positive, reduction):
    loss = F.binary_cross_entropy_with_logits(x, target, pos_weight=positive, reduction=reduction)
    return loss.expand_as(x)


def huber(x, target, delta, reduction):
    distance = (x - target).abs()
    near = distance.clamp(max=delta)
    return reduced(0.5 * near * near + delta * (distance - near), reduction)


@kernel(
    f"Huber(x: bf16|f32[n, c], target: bf16|f32[n, c], delta=0.5|3.0, {REDUCTION}) -> y "
    "where n * c > 0",
    reference=huber,
)
def test_huber_loss(x, target, delta, reduction):
    return F.huber_loss(x, target, reduction, delta).expand_as(x)


@kernel(
    f"Soft(x: f32|f64[n, c] finite, labels: i64[n, c] in 0..=1, {REDUCTION}) -> y where n * c > 0",
    reference=lambda x, labels, reduction: reduced(-F.logsigmoid(x * (2 * labels - 1)), reduction),
)
def test_soft_margin_loss(x, labels, reduction):
    return F.soft_margin_loss(x, (2 * labels - 1).to(x.dtype), reduction=reduction).expand_as(x)


def multi_margin(x, labels, weight, p, reduction, c):
    gaps = F.relu(0.5 - x.gather(1, labels[:, None]) + x)
    gaps = torch.where(torch.arange(c) == labels[:, None], 0, gaps * gaps if p == 2 else gaps)
    return reduced(gaps.mean(1) * (1 if weight is None else weight[labels]), reduction)


@kernel(
    "Margin(x: f32|f64[n, c] finite, labels: i64[n] in 0..c, weight?: f32|f64[c] in 0..=10, "
    f"p=1|2, {REDUCTION}) -> y: [n] backward(dy) -> dx, _ where n > 0, c > 0",
    reference=multi_margin,
)
def test_multi_margin_loss(x, labels, weight, p, reduction, n):
    return F.multi_margin_loss(x, labels, p, 0.5, weight, reduction=reduction).expand(n)


def multilabel_margin(x, labels, reduction, c):
    is_listed = (labels >= 0).cumprod(1).bool()
    is_target = ((labels[:, :, None] == torch.arange(c)) & is_listed[:, :, None]).any(1)
    gaps = F.relu(1 - x[:, :, None] + x[:, None])
    pairs = is_target[:, :, None] & ~is_target[:, None]
    return reduced(torch.where(pairs, gaps, 0).sum((1, 2)) / c, reduction)


@kernel(
    f"Labels(x: f32|f64[n, c] finite, labels: i64[n, c] in 0..c or -1 row_distinct, {REDUCTION}) "
    "-> y: [n] where n > 0, 0 < c <= 64",
    reference=multilabel_margin,
)
def test_multilabel_margin_loss(x, labels, reduction, n):
    return F.multilabel_margin_loss(x, labels, reduction=reduction).expand(n)


def alignment(log_p, target, blank):
    """Sums the probabilities of all the paths that spell the target."""
    path = [blank] + [one for label in target for one in (label, blank)]
    can_skip = torch.tensor([i > 1 and path[i] != path[i - 2] for i in range(len(path))])
    total = F.pad(torch.ones(1, dtype=log_p.dtype), (0, len(path) - 1))
    for p in log_p[:, path].exp():
        total = p * (total + F.pad(total, (1, -1)) + F.pad(total, (2, 0))[:-2] * can_skip)
    return -total[-2:].sum().log()


# Callers pass the output of log_softmax, so the gradient is taken through that too.
@kernel(
    "Ctc(x: f32|f64[t, n, c + 1] in -3..=3, labels: i64[n, s] in 1..=c, "
    "steps: i64[n] in 2 * s..=t, lengths: i64[n] in 0..=s) -> y: [n] "
    "where 0 < n <= 3, 0 < c <= 20, 0 < s, 2 * s <= t <= 10 varying targets=padded|joined",
    reference=lambda x, labels, steps, lengths, n: torch.stack(
        [
            alignment(x[: steps[i], i].log_softmax(1), labels[i, : lengths[i]].tolist(), 0)
            for i in range(n)
        ]
    ),
)
def test_ctc_loss(x, labels, steps, lengths, targets, s):
    labels = labels if targets == "padded" else labels[torch.arange(s) < lengths[:, None]]
    return F.ctc_loss(x.log_softmax(2), labels, steps, lengths, reduction="none")


@kernel(
    "Distances(a: f32|f64[b, m, d] finite, c: f32|f64[b, n, d] finite, order=1|2|0) "
    "-> y: [b, m, n] where d > 0",
    reference=lambda a, c, order: torch.linalg.vector_norm(
        a[:, :, None] - c[:, None], order or torch.inf, -1
    ),
)
def test_cdist(a, c, order):
    return torch.cdist(a, c, order or torch.inf, "donot_use_mm_for_euclid_dist")


@kernel(
    "Pairs(x: f32|f64[n, d] finite, order=1|2|0) -> y: [n * (n - 1) / 2] where 0 < n <= 64, d > 0",
    reference=lambda x, order, n: torch.linalg.vector_norm(
        x[torch.triu_indices(n, n, 1)[0]] - x[torch.triu_indices(n, n, 1)[1]], order or torch.inf, 1
    ),
)
def test_pdist(x, order):
    return F.pdist(x, order or torch.inf)
