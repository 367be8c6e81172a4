"""ONNX Runtime's fused norms, activations and products."""

import numpy as np
from one_node import kernel, plus, run, sigmoid, softmax

TOKENS = "where b > 0, s > 0, d > 0"
WEIGHTS = "varying weights=constant|fed"


def rms(x):
    return x / np.sqrt((x * x).mean(-1, keepdims=True) + 1e-5)


def layer_norm(x):
    return rms(x - x.mean(-1, keepdims=True))


def skip_layer_norm(x, skip, gamma, beta, bias):
    total = plus(x + skip, bias)
    return plus(layer_norm(total) * gamma, beta), total


@kernel(
    "Skip(x: f16|f32[b, s, d] finite, skip: f16|f32[1 + own * (b - 1), s, d] finite, "
    "gamma: f16|f32[d] finite, beta?: f16|f32[d] finite, bias?: f16|f32[d] finite) -> y, total "
    f"{TOKENS}, own <= 1 {WEIGHTS}",
    reference=skip_layer_norm,
)
def test_skip_layer_normalization(x, skip, gamma, beta, bias, weights):
    inputs, constants = [x, skip, gamma, beta, bias], (2, 3, 4) * (weights == "constant")
    y, _, _, total = run("SkipLayerNormalization", inputs, 4, constants, epsilon=1e-5)
    return y, total


@kernel(
    "SkipRms(x: f16|f32[b, s, d], skip: f16|f32[b, s, d], gamma: f16|f32[d], bias?: f16|f32[d]) "
    f"-> y, total {TOKENS} {WEIGHTS}",
    reference=lambda x, skip, gamma, bias: (
        rms(plus(x + skip, bias)) * gamma,
        plus(x + skip, bias),
    ),
)
def test_skip_simplified_layer_normalization(x, skip, gamma, bias, weights):
    inputs, constants = [x, skip, gamma, bias], (2, 3) * (weights == "constant")
    y, _, _, total = run("SkipSimplifiedLayerNormalization", inputs, 4, constants, epsilon=1e-5)
    return y, total


def embed(words, ids, places, positions, gamma, beta, s):
    total = words[ids] + places[np.arange(s) if positions is None else positions]
    return layer_norm(total) * gamma + beta, total


@kernel(
    "Embed(words: f32[v, d] finite, ids: i32[b, s] in 0..v, places: f32[s + more, d] finite, "
    "positions?: i32[1 + own * (b - 1), s] in 0..s + more, gamma: f32[d] finite, "
    f"beta: f32[d] finite) -> y: [b, s, d], total: [b, s, d] {TOKENS}, v > 0, own <= 1",
    reference=embed,
)
def test_embed_layer_normalization(words, ids, places, positions, gamma, beta):
    inputs = [ids, None, words, places, None, gamma, beta, None, positions]
    y, _, total = run("EmbedLayerNormalization", inputs, 3, epsilon=1e-5)
    return y, total


def gated_rms(x, scale, gate, activation, d):
    y = (rms(x.reshape(-1, d)) * scale).reshape(x.shape) * sigmoid(gate)
    return y * gate if activation == "silu" else y


@kernel(
    "GatedRms(x: f16|f32[b, s, h * d], scale: f16|f32[d], gate: f16|f32[b, s, h * d], "
    f"activation='silu'|'sigmoid') -> y {TOKENS}, h > 0",
    reference=gated_rms,
)
def test_gated_rms_norm(x, scale, gate, activation):
    return run("GatedRMSNorm", [x, scale, gate], activation=activation, epsilon=1e-5)


@kernel(
    "Branchwise(x: f16|f32[s, c, d], scale?: f16|f32[1 + own * (c - 1), d], flat=0|1) -> y "
    "where s > 0, c > 0, d > 0, own <= 1",
    reference=lambda x, scale: rms(x) if scale is None else rms(x) * scale,
)
def test_branchwise_rms_norm(x, scale, flat, s, c):
    inputs = [x.reshape(s, -1) if flat else x, None if scale is None else scale.ravel()]
    return run("BranchwiseRMSNorm", inputs, epsilon=1e-5, num_branches=c * flat)[0].reshape(x.shape)


@kernel(
    "PreMix(x: f16|f32[s, c, d], gates: f16|f32[s, c, 1 + own * (d - 1)], flat=0|1) -> y: [s, d] "
    "where s > 0, c > 0, d > 0, own <= 1",
    reference=lambda x, gates: 0.25 * (x * gates).sum(1),
)
def test_hyper_connection_pre_mix(x, gates, flat, s, c):
    inputs = [x.reshape(s, -1), gates.reshape(s, -1)] if flat else [x, gates]
    return run("HyperConnectionPreMix", inputs, reduction_scale=0.25, num_branches=c * flat)


@kernel(
    "PostMix(x: f16|f32[s, c, d], block: f16|f32[s, d], gates: f16|f32[s, c, 1 + own * (d - 1)], "
    "mix?: f16|f32[s, c, c], flat=0|1) -> y where s > 0, c > 0, d > 0, own <= 1",
    reference=lambda x, block, gates, mix: (
        (x if mix is None else mix.mT @ x) + gates * block[:, None]
    ),
)
def test_hyper_connection_post_mix(x, block, gates, mix, flat, s, c):
    inputs = [x.reshape(s, -1) if flat else x, block, gates, mix]
    return run("HyperConnectionPostMix", inputs, num_branches=c * flat)[0].reshape(x.shape)


def fast_gelu(x, bias):
    x = plus(x, bias)
    return 0.5 * x * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3)))


@kernel(f"Fast(x: f32[b, s, d], bias?: f32[d]) -> y {TOKENS}", reference=fast_gelu)
def test_fast_gelu(x, bias):
    return run("FastGelu", [x, bias])


@kernel("Swish(x: f16|f32[rows, d], alpha in 0.5..2) -> y")
def test_quick_gelu(x, alpha):
    return run("QuickGelu", [x], alpha=float(alpha))


@kernel(
    "Gates(a: f32[b, s, d], bias: f32[d], scale: f32[d] in -100..0, rate: f32[b, s, d]) "
    f"-> decay, beta {TOKENS}",
    reference=lambda a, bias, scale, rate: (scale * np.logaddexp(a + bias, 0), sigmoid(rate)),
)
def test_linear_attention_gate(a, bias, scale, rate):
    return run("LinearAttentionGate", [a, bias, scale, rate], 2)


@kernel(
    "Fused(a: f32[p, q, m, k], b: f32[p, q, k, n], ta=0|1, tb=0|1, batch_a=0|1, batch_b=0|1) "
    "-> y: [p, q, m, n]",
    reference=lambda a, b: 0.5 * (a @ b),
)
def test_fused_matmul(a, b, ta, tb, batch_a, batch_b):
    a, b = a.mT if ta else a, b.mT if tb else b
    a, b = np.moveaxis(a, 2, 0) if batch_a else a, np.moveaxis(b, 2, 0) if batch_b else b
    flags = {"transA": ta, "transB": tb, "transBatchA": batch_a, "transBatchB": batch_b}
    return run("FusedMatMul", [a, b], alpha=0.5, **flags)


def distances(a, b, metric):
    squares = np.square(a[:, None] - b).sum(-1)
    return np.sqrt(squares) if metric == "euclidean" else squares


@kernel(
    "Distances(a: f32|f64[m, d] finite, b: f32|f64[n, d] finite, "
    "metric='euclidean'|'sqeuclidean') -> y: [m, n] where m > 0, n > 0, d > 0",
    reference=distances,
)
def test_cdist(a, b, metric):
    return run("CDist", [a, b], metric=metric)


def experts(x, order, up, up_bias, down, down_bias, k, normalize):
    weights = softmax(np.zeros(order.shape) + order / 4)
    weights = np.where(order >= np.sort(order)[:, -k, None], weights, 0)
    if normalize:
        weights = weights / weights.sum(-1, keepdims=True)
    both = plus((up @ x.T).transpose(2, 0, 1), up_bias)
    gate, linear = np.minimum(both[..., ::2], 7), np.clip(both[..., 1::2], -7, 7)
    hidden = gate * sigmoid(1.5 * gate) * (linear + 1)
    return (plus((down @ hidden[..., None])[..., 0], down_bias) * weights[..., None]).sum(1)


# The router's scores come from distinct integers, so that no two experts tie.
@kernel(
    "Experts(x: f32[s, d] finite, order: i32[s, e] in -20..20 row_distinct, "
    "up: f32[e, 2 * f, d] finite, up_bias?: f32[e, 2 * f] finite, down: f32[e, d, f] finite, "
    "down_bias?: f32[e, d] finite, k=k, normalize=0|1) -> y "
    "where s > 0, d > 0, f > 0, 0 < k <= e <= 32",
    reference=experts,
)
def test_moe(x, order, up, up_bias, down, down_bias, k, normalize):
    return run(
        "MoE",
        [x, (order / 4).astype(x.dtype), up, up_bias, down, down_bias],
        k=k,
        normalize_routing_weights=normalize,
        activation_type="swiglu",
        swiglu_fusion=1,
        swiglu_limit=7.0,
        activation_alpha=1.5,
        activation_beta=1.0,
    )
