"""A function under torch.compile, with its eager form as the reference."""

import torch

import shapefuzz


def gated(x, w):
    return torch.sigmoid(x) * w


compiled = torch.compile(gated, dynamic=True)


@shapefuzz.kernel("Gated(x: f32[n] dense, w: f32[n] dense) -> y where n > 1", reference=gated)
def test_compiled(x, w):
    return compiled(x, w)
