"""Triton pairs whose faults are wrong values, in forward and backward passes."""

import torch
import triton
import triton.language as tl
from pair import pair
from triton.language.extra import libdevice


@triton.jit
def online_softmax_kernel(x, y, cols, FAULTY: tl.constexpr):
    x, y = x + tl.program_id(0) * cols, y + tl.program_id(0) * cols
    peak, total = -float("inf"), 0.0
    for start in range(0, cols, 32):
        at = start + tl.arange(0, 32)
        scores = tl.load(x + at, mask=at < cols, other=-float("inf"))
        higher = tl.maximum(peak, tl.max(scores))
        total = (total if FAULTY else total * tl.exp(peak - higher)) + tl.sum(
            tl.exp(scores - higher)
        )
        peak = higher
    for start in range(0, cols, 32):
        at = start + tl.arange(0, 32)
        tl.store(y + at, tl.exp(tl.load(x + at, mask=at < cols) - peak) / total, mask=at < cols)


# The fault: the sum is not rescaled when the maximum rises.
@pair("wrong-value", "Softmax(x: f32[rows, cols] finite dense) -> y")
def online_softmax(x, rows, cols, faulty):
    y = torch.empty_like(x)
    online_softmax_kernel[(rows,)](x, y, cols, faulty)
    return y


@triton.autotune(
    [
        triton.Config({"TILE": tile, "DEPTH": depth})
        for tile, depth in [(16, 16), (32, 16), (16, 32)]
    ],
    key=["m", "n", "k"],
)
@triton.jit(do_not_specialize=["m", "n", "k"])
def matmul_kernel(a, b, c, m, n, k, FAULTY: tl.constexpr, TILE: tl.constexpr, DEPTH: tl.constexpr):
    rows = tl.program_id(0) // tl.cdiv(n, TILE) * TILE + tl.arange(0, TILE)[:, None]
    cols = tl.program_id(0) % tl.cdiv(n, TILE) * TILE + tl.arange(0, TILE)[None, :]
    sums = tl.zeros([TILE, TILE], tl.float32)
    for start in range(0, k, TILE if FAULTY and TILE > DEPTH else DEPTH):
        inner = start + tl.arange(0, DEPTH)
        left = tl.load(a + rows * k + inner[None, :], (rows < m) & (inner[None, :] < k), 0)
        right = tl.load(b + inner[:, None] * n + cols, (inner[:, None] < k) & (cols < n), 0)
        sums = tl.dot(left, right, sums)
    tl.store(c + rows * n + cols, sums, mask=(rows < m) & (cols < n))


# The fault: one of the three configs skips half of each step along k.
@pair("wrong-value", "MatMul(a: f16|f32[m, k] dense, b: f16|f32[k, n] dense) -> c")
def one_config(a, b, m, n, k, faulty):
    def grid(config):
        return (triton.cdiv(m, config["TILE"]) * triton.cdiv(n, config["TILE"]),)

    c = a.new_empty(m, n)
    matmul_kernel[grid](a, b, c, m, n, k, faulty)
    return c


@triton.jit
def row_sums_kernel(x, y, cols, FAULTY: tl.constexpr):
    sums = tl.zeros([16], tl.bfloat16 if FAULTY else tl.float32)
    for start in range(0, cols, 16):
        at = start + tl.arange(0, 16)
        sums += tl.load(x + tl.program_id(0) * cols + at, mask=at < cols, other=0)
    tl.store(y + tl.program_id(0), tl.sum(sums.to(tl.float32)))


# The fault: the sums are kept in bf16.
@pair("wrong-value precision", "ReduceSum(x: bf16[rows, cols] dense, axes=[1], keepdims=0) -> y")
def narrow_sums(x, rows, cols, faulty):
    y = x.new_empty(rows)
    row_sums_kernel[(rows,)](x, y, cols, faulty)
    return y


@triton.jit
def gelu_kernel(x, y, n, FAULTY: tl.constexpr):
    at = tl.program_id(0) * 64 + tl.arange(0, 64)
    v = tl.load(x + at, mask=at < n)
    inner = 0.7978845608 * (v + (0.04715 if FAULTY else 0.044715) * v * v * v)
    tl.store(y + at, 0.5 * v * (1 + libdevice.tanh(inner)), mask=at < n)


@torch.library.custom_op("pairs::gelu", mutates_args=(), device_types="cuda")
def gelu(x: torch.Tensor, faulty: bool) -> torch.Tensor:
    y = torch.empty_like(x, device=x.device)
    gelu_kernel[(triton.cdiv(len(x), 64),)](x, y, len(x), faulty)
    return y


# The fault: a digit is missing from a constant.
@pair("wrong-value", "Gelu(x: f32[n] dense, approximate=tanh) -> y")
def custom_operator(x, faulty):
    return gelu(x, faulty)


@triton.jit
def quantize_kernel(x, q, scales, cols, FAULTY: tl.constexpr):
    at, row = tl.arange(0, 64), tl.program_id(0)
    values = tl.load(x + row * cols + at, mask=at < cols, other=0)
    scale = tl.maximum(tl.max(values if FAULTY else tl.abs(values)), 1e-4) / 448
    tl.store(q + row * cols + at, (values / scale).to(tl.float8e4nv), mask=at < cols)
    tl.store(scales + row, scale)


def quantize(x):
    scales = x.abs().amax(1).clamp(min=1e-4) / 448
    return (x / scales[:, None]).to(torch.float8_e4m3fn), scales


# The fault: the scale comes from the largest value, and not the largest magnitude.
@pair(
    "wrong-value",
    "Quantize(x: f32[rows, cols] finite dense) -> q: f8e4m3[rows, cols], scales: f32[rows] where 0 < cols <= 64",
    reference=quantize,
)
def fp8_scale(x, rows, cols, faulty):
    q, scales = torch.empty_like(x, dtype=torch.float8_e4m3fn), x.new_empty(rows)
    quantize_kernel[(rows,)](x, q, scales, cols, faulty)
    return q, scales


@triton.jit
def compose(decay, state, later_decay, later_state):
    return decay * later_decay, state * later_decay + later_state


@triton.jit
def recurrence_kernel(decays, x, y, n, FAULTY: tl.constexpr):
    carried = 0.0
    for start in range(0, n, 8):
        at = start + tl.arange(0, 8)
        steps = tl.load(decays + at, at < n, 1), tl.load(x + at, at < n, 0)
        decayed, states = tl.associative_scan(steps, 0, compose)
        states += carried if FAULTY else carried * decayed
        tl.store(y + at, states, mask=at < n)
        carried = tl.sum(tl.where(at == start + 7, states, 0))


def recurrence(decays, x):
    y, state = torch.zeros_like(x), 0
    for step in range(len(x)):
        y[step] = state = decays[step] * state + x[step]
    return y


# The fault: the state from the chunk before is not decayed.
@pair(
    "wrong-value",
    "Recurrence(decays: f32[n] in 0..=1 dense, x: f32[n] finite dense) -> y where n <= 20",
    reference=recurrence,
)
def scan_carry(decays, x, n, faulty):
    y = torch.empty_like(x)
    recurrence_kernel[(1,)](decays, x, y, n, faulty)
    return y


@triton.jit(do_not_specialize=["t"])
def attention_kernel(q, k, v, y, t, FAULTY: tl.constexpr):
    rows, dims = tl.program_id(0) * 16 + tl.arange(0, 16)[:, None], tl.arange(0, 16)[None, :]
    queries = tl.load(q + rows * 16 + dims, rows < t, 0)
    peak, total = tl.full([16], -float("inf"), tl.float32), tl.zeros([16], tl.float32)
    sums = tl.zeros([16, 16], tl.float32)
    for start in range(0, tl.program_id(0) * 16 + 16, 16):
        keys = start + tl.arange(0, 16)
        offsets, inside = keys[:, None] * 16 + dims, keys[:, None] < t
        scores = tl.dot(queries, tl.trans(tl.load(k + offsets, inside, 0))) * 0.25
        is_seen = keys[None, :] % 16 <= rows % 16 if FAULTY else keys[None, :] <= rows
        scores = tl.where(is_seen, scores, -float("inf"))
        higher = tl.maximum(peak, tl.max(scores, 1))
        weights, shrink = tl.exp(scores - higher[:, None]), tl.exp(peak - higher)
        total = total * shrink + tl.sum(weights, 1)
        sums = tl.dot(
            weights.to(tl.float16), tl.load(v + offsets, inside, 0), sums * shrink[:, None]
        )
        peak = higher
    tl.store(y + rows * 16 + dims, sums / total[:, None], rows < t)


def attention(q, k, v):
    return torch.nn.functional.scaled_dot_product_attention(q, k, v, is_causal=True)


# The fault: the causal mask of the diagonal block is applied to every block.
@pair(
    "wrong-value",
    "Causal(q: f16[t, 16] finite dense, k: f16[t, 16] finite dense, v: f16[t, 16] finite dense) -> y where t <= 50",
    reference=attention,
)
def causal_mask(q, k, v, t, faulty):
    y = torch.empty_like(q)
    attention_kernel[(triton.cdiv(t, 16),)](q, k, v, y, t, faulty)
    return y


@triton.jit
def rms_kernel(x, y, inverses, cols):
    at, row = tl.arange(0, 64), tl.program_id(0)
    values = tl.load(x + row * cols + at, at < cols, 0)
    inverse = tl.rsqrt(tl.sum(values * values) / cols + 1e-5)
    tl.store(y + row * cols + at, values * inverse, at < cols)
    tl.store(inverses + row, inverse)


@triton.jit
def rms_backward_kernel(y, inverses, dy, dx, cols, FAULTY: tl.constexpr):
    at, row = tl.arange(0, 64), tl.program_id(0)
    outputs, given = (
        tl.load(y + row * cols + at, at < cols, 0),
        tl.load(dy + row * cols + at, at < cols, 0),
    )
    along = tl.sum(outputs * given) / (64 if FAULTY else cols)
    tl.store(dx + row * cols + at, (given - outputs * along) * tl.load(inverses + row), at < cols)


class Rms(torch.autograd.Function):
    @staticmethod
    def forward(context, x, faulty):
        y, inverses = torch.empty_like(x), torch.empty(len(x), device=x.device)
        rms_kernel[(len(x),)](x, y, inverses, x.shape[1])
        context.save_for_backward(y, inverses)
        context.faulty = faulty
        return y

    @staticmethod
    def backward(context, dy):
        y, inverses = context.saved_tensors
        dx = torch.empty(y.shape, device=dy.device)
        rms_backward_kernel[(len(y),)](y, inverses, dy, dx, y.shape[1], context.faulty)
        return dx, None


# The fault: the backward pass divides by the block's width, and not the row's.
@pair(
    "wrong-value",
    "Rms(x: f32[rows, cols] dense) -> y where 0 < cols <= 64",
    reference=lambda x: x * torch.rsqrt(x.pow(2).mean(-1, keepdim=True) + 1e-5),
    backward=True,
)
def rms_backward(x, faulty):
    return Rms.apply(x, faulty)


@triton.jit
def argmax_kernel(x, y, cols, FAULTY: tl.constexpr):
    best, place = -float("inf"), 0
    for start in range(0, cols, 16):
        at = start + tl.arange(0, 16)
        values = tl.load(x + tl.program_id(0) * cols + at, at < cols, -float("inf"))
        largest, within = tl.max(values, 0, return_indices=True)
        if largest >= best if FAULTY else largest > best:
            best, place = largest, start + within
    tl.store(y + tl.program_id(0), place)


# The fault: a tie between blocks goes to the later one.
@pair(
    "wrong-value", "ArgMax(x: f32[rows, cols] no_nan dense, axis=1, keepdims=0) -> y where cols > 0"
)
def argmax_ties(x, rows, cols, faulty):
    y = torch.empty(rows, dtype=torch.int64, device="cuda")
    argmax_kernel[(rows,)](x, y, cols, faulty)
    return y
