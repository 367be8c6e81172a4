"""ONNX Runtime's LayerNormalization of opset 17."""

import functools

from node_model import run

import shapefuzz

kernel = functools.partial(shapefuzz.kernel, arrays="numpy")


@kernel(
    "LayerNormalization(x: f16|f32[...], scale: f16|f32[...], bias?: f16|f32[...], axis=*, "
    "epsilon in 1e-12..0.1) -> y, mean, inv_std_dev varying weights=fed|constant"
)
def test_any_shape(x, scale, bias, axis, epsilon, weights):
    return run("LayerNormalization", 17, [x, scale, bias], 3, weights, axis=axis, epsilon=epsilon)


@kernel(
    "LayerNormalization(x: f16|f32[rows, d], scale: f16|f32[d], bias?: f16|f32[d]) -> y "
    "where d > 0 varying weights=fed|constant"
)
def test_rows(x, scale, bias, weights):
    return run("LayerNormalization", 17, [x, scale, bias], 1, weights)
