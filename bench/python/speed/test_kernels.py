"""The kernels whose speed is measured, with the ranges of bench/speed."""

import torch
import torch.nn.functional as F
import triton
import triton.language as tl

import shapefuzz


@triton.jit
def add_kernel(a, b, y, n):
    at = tl.program_id(0) * 256 + tl.arange(0, 256)
    tl.store(y + at, tl.load(a + at, at < n) + tl.load(b + at, at < n), at < n)


@shapefuzz.kernel("Add(a: f32[n] dense, b: f32[n] dense) -> y where 0 < n <= 1024", device="cuda")
def add(a, b):
    y = torch.empty_like(a)
    add_kernel[(triton.cdiv(len(a), 256),)](a, b, y, len(a))
    return y


@triton.jit
def softmax_kernel(x, y, cols, BLOCK: tl.constexpr):
    row, at = tl.program_id(0) * cols, tl.arange(0, BLOCK)
    scores = tl.load(x + row + at, at < cols, -float("inf"))
    powers = tl.exp(scores - tl.max(scores))
    tl.store(y + row + at, powers / tl.sum(powers), at < cols)


@shapefuzz.kernel(
    "Softmax(x: f32[rows, cols] dense) -> y where 0 < rows <= 16, 0 < cols <= 64", device="cuda"
)
def softmax(x):
    y, (rows, cols) = torch.empty_like(x), x.shape
    softmax_kernel[(rows,)](x, y, cols, triton.next_power_of_2(cols))
    return y


@triton.jit
def matmul_kernel(a, b, c, m, n, k):
    rows = tl.program_id(0) * 16 + tl.arange(0, 16)[:, None]
    cols = tl.program_id(1) * 16 + tl.arange(0, 16)[None, :]
    sums = tl.zeros([16, 16], tl.float32)
    for start in range(0, k, 16):
        inner = start + tl.arange(0, 16)
        left = tl.load(a + rows * k + inner[None, :], (rows < m) & (inner[None, :] < k), 0)
        right = tl.load(b + inner[:, None] * n + cols, (inner[:, None] < k) & (cols < n), 0)
        sums = tl.dot(left, right, sums)
    tl.store(c + rows * n + cols, sums, (rows < m) & (cols < n))


@shapefuzz.kernel(
    "MatMul(a: f32[m, k] dense, b: f32[k, n] dense) -> c where 0 < m <= 32, 0 < k <= 32, 0 < n <= 32",
    device="cuda",
)
def matmul(a, b):
    (m, k), (_, n) = a.shape, b.shape
    c = a.new_empty(m, n)
    matmul_kernel[(triton.cdiv(m, 16), triton.cdiv(n, 16))](a, b, c, m, n, k)
    return c


@shapefuzz.kernel(
    "SwiGLU(a: f32[rows, d], b: f32[rows, d]) -> y where rows <= 8, d <= 32",
    reference=lambda a, b: F.silu(a) * b,
)
def swiglu(a, b):
    return a * torch.sigmoid(a) * b
