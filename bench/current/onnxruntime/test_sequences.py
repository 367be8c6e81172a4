"""ONNX Runtime's operators that carry a state along a sequence."""

import itertools

import numpy as np
from one_node import kernel, plus, run, sigmoid


def causal(x, w, bias, state, activation, taps, gap):
    length, kept = x.shape[-1], (taps - 1) * gap
    whole = np.concatenate([np.zeros((*x.shape[:-1], kept)) if state is None else state, x], -1)
    terms = [whole[..., j * gap : j * gap + length] * w[:, :, j] for j in range(taps)]
    y = plus(np.stack(terms).sum(0), None if bias is None else bias[:, None])
    return y * sigmoid(y) if activation == "silu" else y, whole[..., length:]


@kernel(
    "Causal(x: f32[b, c, s] finite, w: f32[c, 1, taps] finite, bias?: f32[c] finite, "
    "state?: f32[b, c, (taps - 1) * gap] finite, activation='none'|'silu') "
    "-> y, last: [b, c, (taps - 1) * gap] where b > 0, c > 0, s > 0, 0 < taps <= 9, 0 < gap <= 4 "
    "varying channels_last=0|1",
    reference=causal,
)
def test_causal_conv_with_state(x, w, bias, state, activation, gap, channels_last):
    def turned(tensor):
        return tensor.mT if channels_last and tensor is not None else tensor

    attributes = {"activation": activation, "dilation": gap, "channels_last": channels_last}
    results = run("CausalConvWithState", [turned(x), w, bias, turned(state)], 2, **attributes)
    return [turned(result) for result in results]


def ragged(x, w, starts, bias, state, activation, taps, gap):
    parts = [
        causal(x[start:end].T, w, bias, state[i], activation, taps, gap)
        for i, (start, end) in enumerate(itertools.pairwise(starts))
    ]
    return np.concatenate([y.T for y, _ in parts]), np.stack([last for _, last in parts])


@kernel(
    "Ragged(x: f16|f32[s, c] finite, w: f16|f32[c, 1, taps] finite, "
    "starts: i32[b + 1] offsets(s) distinct, bias?: f16|f32[c] finite, "
    "state: f16|f32[b, c, (taps - 1) * gap] finite, activation='none'|'silu') "
    "-> y, last: [b, c, (taps - 1) * gap] "
    "where 0 < b <= 8, b <= s, c > 0, 0 < taps <= 9, 0 < gap <= 4",
    reference=ragged,
)
def test_varlen_causal_conv_with_state(x, w, starts, bias, state, activation, gap):
    inputs = [x, w, starts, bias, state]
    return run("VarlenCausalConvWithState", inputs, 2, activation=activation, dilation=gap)


def scattered(cache, update, starts, b, s, n):
    y = cache.copy()
    for i in range(b):
        y[i][:, (np.arange(s) + (0 if starts is None else starts[i])) % n] = update[i]
    return y


@kernel(
    "Store(cache: f16|f32[b, h, n, d], update: f16|f32[b, h, s, d], "
    "starts?: i64[b] in 0..=n - s + ring * 2 * n, axis=-2|2, ring=ring) -> y "
    "where 0 < b <= 16, 0 < n, s <= n, ring <= 1",
    reference=scattered,
)
def test_tensor_scatter(cache, update, starts, axis, ring):
    mode = "circular" if ring else "linear"
    return run("TensorScatter", [cache, update, starts], domain="", axis=axis, mode=mode)


def products(x, exclusive, reverse, n):
    x, y = np.flip(x, 1) if reverse else x, np.ones_like(x)
    for i in range(exclusive, n):
        y[:, i] = x[:, : i + 1 - exclusive].prod(1)
    return np.flip(y, 1) if reverse else y


@kernel(
    "Products(x: f32|f64[a, n, c], exclusive=0|1, reverse=0|1, axis=1|-2) -> y where n <= 40",
    reference=products,
)
def test_cum_prod(x, exclusive, reverse, axis):
    return run("CumProd", [x, np.int64(axis)], domain="", exclusive=exclusive, reverse=reverse)
