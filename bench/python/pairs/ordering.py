"""Triton pairs whose faults are races, hangs, failed assertions and bad launches."""

import torch
import triton
import triton.language as tl
from pair import pair


@triton.jit
def total_kernel(x, y, n, FAULTY: tl.constexpr):
    at = tl.program_id(0) * 64 + tl.arange(0, 64)
    part = tl.sum(tl.load(x + at, mask=at < n, other=0))
    if FAULTY:
        tl.store(y, tl.load(y) + part)
    else:
        tl.atomic_add(y, part, sem="relaxed")


# The fault: programs add to one total with a load and a store.
@pair("race", "ReduceSum(x: f32[n] dense, keepdims=0) -> y")
def sum_without_atomics(x, n, faulty):
    y = x.new_zeros(())
    total_kernel[(triton.cdiv(n, 64),)](x, y, n, faulty)
    return y


@triton.jit
def squares_kernel(x, y, n, FAULTY: tl.constexpr):
    if FAULTY and tl.program_id(0) == 0:
        tl.store(y, 0.0)
    at = tl.program_id(0) * 64 + tl.arange(0, 64)
    values = tl.load(x + at, mask=at < n, other=0)
    tl.atomic_add(y, tl.sum(values * values))


# The fault: the first program zeroes the total that the others are adding to.
@pair("race", "ReduceSumSquare(x: f32[n] dense, keepdims=0) -> y where n > 0")
def zeroed_by_one_program(x, n, faulty):
    y = x.new_empty(()) if faulty else x.new_zeros(())
    squares_kernel[(triton.cdiv(n, 64),)](x, y, n, faulty)
    return y


@triton.jit
def flip_kernel(x, staging, y, cols, FAULTY: tl.constexpr):
    at, row = tl.arange(0, 256), tl.program_id(0) * cols
    tl.store(staging + row + at, tl.load(x + row + at, mask=at < cols), mask=at < cols)
    if not FAULTY:
        tl.debug_barrier()
    tl.store(y + row + at, tl.load(staging + row + cols - 1 - at, mask=at < cols), mask=at < cols)


# The fault: threads read what others have stored, with no barrier.
@pair(
    "race", "Flip(x: f32[rows, cols] dense) -> y where cols <= 256", reference=lambda x: x.flip(1)
)
def missing_barrier(x, rows, cols, faulty):
    y = torch.empty_like(x)
    flip_kernel[(rows,)](x, torch.empty_like(x), y, cols, faulty)
    return y


@triton.jit
def difference_kernel(x, y, n):
    at = tl.program_id(0) * 128 + tl.arange(0, 128)
    before = tl.load(x + at - 1, mask=(at > 0) & (at < n), other=0)
    tl.store(y + at, tl.load(x + at, mask=at < n) - before, mask=at < n)


def difference(x):
    return x - torch.nn.functional.pad(x, (1, 0))[:-1]


# The fault: each element is overwritten while its neighbour may still need it.
@pair("race", "Difference(x: f32[n] dense) -> y", reference=difference)
def stencil_in_place(x, n, faulty):
    y = x.clone()
    difference_kernel[(triton.cdiv(n, 128),)](y if faulty else x, y, n)
    return y


@triton.jit
def locked_sums_kernel(x, y, lock, cols, FAULTY: tl.constexpr):
    at = tl.arange(0, 64)
    row = tl.load(x + tl.program_id(0) * cols + at, mask=at < cols)
    while tl.atomic_cas(lock, 0, 1) == 1:
        pass
    sums = tl.load(y + at, mask=at < cols) + row
    if FAULTY:
        tl.atomic_xchg(lock, 0)
    tl.store(y + at, sums, mask=at < cols)
    if not FAULTY:
        tl.atomic_xchg(lock, 0)


# The fault: the lock is released before the store.
@pair("race", "ReduceSum(x: f32[rows, cols] dense, axes=[0], keepdims=0) -> y where cols <= 64")
def early_unlock(x, rows, cols, faulty):
    y, lock = x.new_zeros(cols), torch.zeros(1, dtype=torch.int32, device="cuda")
    locked_sums_kernel[(rows,)](x, y, lock, cols, faulty)
    return y


@triton.jit
def excluding_sums_kernel(x, y, lock, cols, FAULTY: tl.constexpr):
    at = tl.arange(0, 64)
    while tl.atomic_cas(lock, 0, 0 if FAULTY else 1) != 0:
        pass
    row = tl.load(x + tl.program_id(0) * cols + at, mask=at < cols)
    tl.store(y + at, tl.load(y + at, mask=at < cols) + row, mask=at < cols)
    tl.atomic_xchg(lock, 0)


# The fault: taking the lock leaves it free.
@pair("race", "ReduceSum(x: f32[rows, cols] dense, axes=[0], keepdims=0) -> y where cols <= 64")
def lock_stays_free(x, rows, cols, faulty):
    y, lock = x.new_zeros(cols), torch.zeros(1, dtype=torch.int32, device="cuda")
    excluding_sums_kernel[(rows,)](x, y, lock, cols, faulty)
    return y


@triton.jit
def chained_scan_kernel(x, y, totals, ready, n, FAULTY: tl.constexpr):
    block = tl.program_id(0)
    at = block * 64 + tl.arange(0, 64)
    values = tl.load(x + at, mask=at < n, other=0)
    before = tl.zeros([], tl.int32)
    if block > 0:
        while tl.atomic_add(ready + block - 1, 0, sem="acquire") == 0:
            pass
        before = tl.load(totals + block - 1)
    tl.store(totals + block, before + tl.sum(values))
    tl.atomic_xchg(ready + block, 1, sem="relaxed" if FAULTY else "release")
    tl.store(y + at, before + tl.cumsum(values), mask=at < n)


# The fault: the flag that publishes a block's total is set with no release.
@pair("race", "CumSum(x: i32[n] in -99..99 dense, axis=0) -> y where n <= 4096")
def relaxed_flag(x, n, faulty):
    y, blocks = torch.empty_like(x), triton.cdiv(n, 64)
    chained_scan_kernel[(blocks,)](x, y, x.new_empty(blocks), x.new_zeros(blocks), n, faulty)
    return y


@triton.jit
def scatter_kernel(y, ids, updates, k, FAULTY: tl.constexpr):
    at = tl.program_id(0) * 16 + tl.arange(0, 16)
    targets, values = y + tl.load(ids + at, mask=at < k), tl.load(updates + at, mask=at < k)
    if FAULTY:
        tl.store(targets, tl.load(targets, mask=at < k) + values, mask=at < k)
    else:
        tl.atomic_add(targets, values, mask=at < k)


# The fault: lanes with the same index overwrite each other's sums.
@pair(
    "race wrong-value",
    "IndexAdd(x: f32[n] dense, ids: i64[k] in 0..n dense, updates: f32[k] dense) -> y over x where n > 0",
    reference=lambda x, ids, updates: x.index_add(0, ids, updates),
)
def repeated_indices(x, ids, updates, k, faulty):
    scatter_kernel[(triton.cdiv(k, 16),)](x, ids, updates, k, faulty)


@triton.jit
def persistent_sqrt_kernel(x, y, blocks, n, FAULTY: tl.constexpr):
    block = tl.program_id(0)
    while block != blocks if FAULTY else block < blocks:
        at = block * 32 + tl.arange(0, 32)
        tl.store(y + at, tl.sqrt(tl.load(x + at, mask=at < n)), mask=at < n)
        block += 2


# The fault: a program that steps over the last block never stops.
@pair("hang undefined", "Sqrt(x: f32[n] dense) -> y")
def loop_steps_over_its_end(x, n, faulty):
    y, blocks = torch.empty_like(x), triton.cdiv(n, 32)
    persistent_sqrt_kernel[(min(blocks, 2),)](x, y, blocks, n, faulty)
    return y


@triton.jit
def pick_kernel(x, ids, y, n, FAULTY: tl.constexpr):
    index = tl.load(ids + tl.program_id(0))
    tl.device_assert(index < n - 1 if FAULTY else index < n, "index out of range")
    tl.store(y + tl.program_id(0), tl.load(x + index))


# The fault: the assertion refuses the last element.
@pair("crash", "Gather(x: f32[n] dense, ids: i32[k] in 0..n dense) -> y where n > 0")
def strict_assertion(x, ids, n, k, faulty):
    y = x.new_empty(k)
    pick_kernel[(k,)](x, ids, y, n, faulty)
    return y


@triton.jit
def scale_rows_kernel(x, scales, y, cols, AXIS: tl.constexpr):
    row, at = tl.program_id(AXIS), tl.arange(0, 4)
    values = tl.load(x + row * cols + at, mask=at < cols) * tl.load(scales + row)
    tl.store(y + row * cols + at, values, mask=at < cols)


# The fault: the rows are along the grid's second axis, which has at most 65,535 programs.
@pair("launch", "Mul(x: f32[rows, cols] dense, scales: f32[rows, 1] dense) -> y where cols <= 4")
def grid_limit(x, scales, rows, cols, faulty):
    y = torch.empty_like(x)
    scale_rows_kernel[(1, rows) if faulty else (rows,)](x, scales, y, cols, 1 if faulty else 0)
    return y
