"""Triton pairs whose faults are stray accesses and unset values."""

import torch
import triton
import triton.language as tl
from pair import pair
from triton.tools.tensor_descriptor import TensorDescriptor


@triton.jit
def add_kernel(a, b, y, n, FAULTY: tl.constexpr):
    at = tl.program_id(0) * 64 + tl.arange(0, 64)
    inside = at <= n if FAULTY else at < n
    tl.store(y + at, tl.load(a + at, mask=inside) + tl.load(b + at, mask=inside), mask=at < n)


# The fault: the loads' mask admits one element too many.
@pair("memory", "Add(a: f16|f32[n] dense, b: f16|f32[n] dense) -> y")
def add_mask(a, b, n, faulty):
    y = torch.empty_like(a)
    add_kernel[(triton.cdiv(n, 64),)](a, b, y, n, faulty)
    return y


@triton.jit
def transpose_kernel(x, y, rows, cols, FAULTY: tl.constexpr):
    r = tl.program_id(0) // tl.cdiv(cols, 16) * 16 + tl.arange(0, 16)
    c = tl.program_id(0) % tl.cdiv(cols, 16) * 16 + tl.arange(0, 16)
    tile = tl.load(
        x + r[:, None] * cols + c[None, :], mask=(r[:, None] < rows) & (c[None, :] < cols)
    )
    inside = r[None, :] < rows if FAULTY else (r[None, :] < rows) & (c[:, None] < cols)
    tl.store(y + c[:, None] * rows + r[None, :], tl.trans(tile), mask=inside)


# The fault: the store's mask has only one of the two dims.
@pair("memory", "Transpose(x: f32[rows, cols] dense) -> y")
def transpose_mask(x, rows, cols, faulty):
    y = x.new_empty(cols, rows)
    transpose_kernel[(triton.cdiv(rows, 16) * triton.cdiv(cols, 16),)](x, y, rows, cols, faulty)
    return y


@triton.jit
def gather_kernel(table, ids, y, n, d, FAULTY: tl.constexpr):
    row = tl.load(ids + tl.program_id(0))
    if not FAULTY:
        row = tl.where(row < 0, row + n, row)
    for start in range(0, d, 32):
        at = start + tl.arange(0, 32)
        values = tl.load(table + row * d + at, mask=at < d)
        tl.store(y + tl.program_id(0) * d + at, values, mask=at < d)


# The fault: a negative index is not wrapped.
@pair("memory", "Gather(table: bf16[n, d] dense, ids: i64[k] in -n..n dense) -> y where n > 0")
def gather_negative(table, ids, n, d, k, faulty):
    y = table.new_empty(k, d)
    gather_kernel[(k,)](table, ids, y, n, d, faulty)
    return y


@triton.jit
def copy_kernel(x, y, n, FAULTY: tl.constexpr):
    at = tl.program_id(0) * 32 + tl.arange(0, 32)
    values = tl.load(x + at, mask=at < n, other=0)
    tl.store(y + at, values, mask=at < (n + 1) // 2 * 2 if FAULTY else at < n)


# The fault: whole pairs are stored, past the view but within its storage.
@pair("memory", "Concat(a: f32[n] dense, b: f32[m] dense, axis=0) -> y where m > 0")
def concat_views(a, b, n, m, faulty):
    y = a.new_empty(n + m)
    copy_kernel[(triton.cdiv(n, 32),)](a, y[:n], n, faulty)
    copy_kernel[(triton.cdiv(m, 32),)](b, y[n:], m, False)
    return y


@triton.jit
def pool_kernel(x, y, n, FAULTY: tl.constexpr):
    at = tl.program_id(0) * 32 + tl.arange(0, 32)
    largest = tl.full([32], -float("inf"), tl.float32)
    for shift in tl.static_range(-1, 2):
        inside = at + shift < n if FAULTY else (at + shift >= 0) & (at + shift < n)
        largest = tl.maximum(largest, tl.load(x + at + shift, inside, -float("inf")))
    tl.store(y + at, largest, mask=at < n)


# The fault: the window's mask has no lower end.
@pair(
    "memory",
    "MaxPool(x: f32[1, 1, n] no_nan dense, kernel_shape=[3], pads=[1, 1]) -> y where n > 0",
)
def window_before_start(x, n, faulty):
    y = torch.empty_like(x)
    pool_kernel[(triton.cdiv(n, 32),)](x, y, n, faulty)
    return y


@triton.jit
def descriptor_neg_kernel(x, y, rows, cols):
    target = tl.make_tensor_descriptor(y, [rows, cols], [cols, 1], [8, 16])
    for start in range(0, cols, 16):
        target.store([tl.program_id(0) * 8, start], -x.load([tl.program_id(0) * 8, start]))


# The fault: the descriptor's rows are rounded up to whole blocks.
@pair("memory", "Neg(x: f32[rows, cols] dense) -> y where rows > 0, cols > 0, cols % 4 == 0")
def descriptor_shape(x, rows, cols, faulty):
    y, blocks = torch.empty_like(x), triton.cdiv(rows, 8)
    source = TensorDescriptor(x, [blocks * 8 if faulty else rows, cols], [cols, 1], [8, 16])
    descriptor_neg_kernel[(blocks,)](source, y, rows, cols)
    return y


@triton.jit
def strided_abs_kernel(x, y, step, n):
    at = tl.program_id(0) * 128 + tl.arange(0, 128)
    tl.store(y + at, tl.abs(tl.load(x + at * step, mask=at < n)), mask=at < n)


# The fault: the input's stride is taken to be 1.
@pair("memory", "Abs(x: i32[n]) -> y")
def stride_ignored(x, n, faulty):
    y = x.new_empty(n)
    strided_abs_kernel[(triton.cdiv(n, 128),)](x, y, 1 if faulty else x.stride(0), n)
    return y


@triton.jit
def row_max_kernel(x, y, cols, FAULTY: tl.constexpr):
    largest = tl.full([64], -float("inf"), tl.float32)
    for start in range(0, cols, 64):
        at = start + tl.arange(0, 64)
        if FAULTY:
            values = tl.load(x + tl.program_id(0) * cols + at, mask=at < cols)
        else:
            values = tl.load(x + tl.program_id(0) * cols + at, mask=at < cols, other=-float("inf"))
        largest = tl.maximum(largest, values)
    tl.store(y + tl.program_id(0), tl.max(largest))


# The fault: the masked lanes have no `other`.
@pair(
    "unwritten",
    "ReduceMax(x: f32[rows, cols] no_nan dense, axes=[1], keepdims=0) -> y where cols > 0",
)
def masked_lanes(x, rows, cols, faulty):
    y = x.new_empty(rows)
    row_max_kernel[(rows,)](x, y, cols, faulty)
    return y


@triton.jit
def partial_sums_kernel(x, partial, n):
    at = tl.program_id(0) * 32 + tl.arange(0, 32)
    tl.store(partial + tl.program_id(0), tl.sum(tl.load(x + at, mask=at < n, other=0)))


# The fault: the buffer has a slot too many when the length is whole blocks.
@pair("unwritten", "ReduceSum(x: f32[n] dense, keepdims=0) -> y")
def spare_partial_sum(x, n, faulty):
    partial = x.new_empty(n // 32 + 1 if faulty else triton.cdiv(n, 32))
    partial_sums_kernel[(triton.cdiv(n, 32),)](x, partial, n)
    return partial.sum()


@triton.jit
def sigmoid_kernel(x, y, n):
    at = tl.program_id(0) * 256 + tl.arange(0, 256)
    tl.store(y + at, tl.sigmoid(tl.load(x + at, mask=at < n).to(tl.float32)), mask=at < n)


# The fault: the grid is rounded down.
@pair("unwritten", "Sigmoid(x: bf16[n] dense) -> y")
def short_grid(x, n, faulty):
    y = torch.empty_like(x)
    sigmoid_kernel[(max(n // 256, 1) if faulty else triton.cdiv(n, 256),)](x, y, n)
    return y


@triton.jit
def column_sums_kernel(x, y, cols):
    for start in range(0, cols, 32):
        at = start + tl.arange(0, 32)
        tl.atomic_add(y + at, tl.load(x + tl.program_id(0) * cols + at, mask=at < cols), at < cols)


# The fault: the sums are added to memory that was never zeroed.
@pair("unwritten", "ReduceSum(x: f32[rows, cols] dense, axes=[0], keepdims=0) -> y where rows > 0")
def unset_accumulator(x, rows, cols, faulty):
    y = x.new_empty(cols) if faulty else x.new_zeros(cols)
    column_sums_kernel[(rows,)](x, y, cols)
    return y


@triton.jit
def stretch_kernel(x, y, n, m, FAULTY: tl.constexpr):
    at = tl.program_id(0) * 1024 + tl.arange(0, 1024)
    source = at * n // m if FAULTY else at.to(tl.int64) * n // m
    tl.store(y + at, tl.load(x + source, mask=at < m), mask=at < m)


# The fault: a product of two lengths is computed in 32 bits.
@pair(
    "undefined",
    "Stretch(x: f32[n] dense) -> y: f32[2 * n]",
    reference=lambda x: x.repeat_interleave(2),
)
def offset_overflow(x, n, faulty):
    y = x.new_empty(2 * n)
    stretch_kernel[(triton.cdiv(2 * n, 1024),)](x, y, n, 2 * n, faulty)
    return y
