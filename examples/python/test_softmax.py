"""A Triton softmax and its test. Run it with `pytest`, or `shapefuzz fuzz test_softmax.py`."""

import torch
import triton
import triton.language as tl

import shapefuzz


@triton.jit
def softmax_kernel(x, y, cols, BLOCK: tl.constexpr):
    row, at = tl.program_id(0), tl.arange(0, BLOCK)
    scores = tl.load(x + row * cols + at, mask=at < cols, other=-float("inf")).to(tl.float32)
    powers = tl.exp(scores - tl.max(scores, 0))
    tl.store(y + row * cols + at, powers / tl.sum(powers, 0), mask=at < cols)


def softmax(x):
    x = x.contiguous()
    y = torch.empty_like(x)
    rows, cols = x.shape
    softmax_kernel[(rows,)](x, y, cols, BLOCK=triton.next_power_of_2(cols))
    return y


@shapefuzz.kernel("Softmax(x: f16|f32[rows, cols]) -> y where 0 < cols <= 65536", device="cuda")
def test_softmax(x):
    return softmax(x)
