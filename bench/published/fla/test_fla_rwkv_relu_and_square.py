"""The squared ReLU of RWKV-7's channel mixing."""

import functools

from fla.ops.rwkv7.channel_mixing import rwkv_relu_and_square_fwd

import shapefuzz

kernel = functools.partial(shapefuzz.kernel, device="cuda", reference=lambda x: x.relu() * x.relu())


@kernel("ReluSquare(x: bf16|f32[b, t, d] no_nan) -> y")
def test_relu_and_square(x):
    return rwkv_relu_and_square_fwd(x, inplace=False)


@kernel("ReluSquare(x: bf16|f32[b, t, d] no_nan dense) -> y over x")
def test_relu_and_square_in_place(x):
    rwkv_relu_and_square_fwd(x, inplace=True)
