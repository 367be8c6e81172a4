"""Right Triton kernels that use what the benchmark's pairs do not."""

import torch
import triton
import triton.language as tl
from triton.language.extra import libdevice

import shapefuzz

DEVICE = triton.runtime.driver.active.get_active_torch_device()
ONE = torch.ones(1, device="cuda")
assert torch.cuda.get_device_capability() >= (8, 0)


def elementwise(signature, reference):
    """Declares a test of a jit function of two blocks."""

    def declare(function):
        def test(a, b, n):
            assert a.is_cuda and a.device == DEVICE and not a.cpu().is_cuda
            y = torch.empty_like(a)
            with torch.cuda.device(a.device):
                apply_kernel[(triton.cdiv(n, 16),)](a, b, y, n, function)
            return y

        test.__name__ = function.__name__
        shapefuzz.kernel(signature, device="cuda", reference=reference)(test)
        return function

    return declare


@triton.jit
def apply_kernel(a, b, y, n, function: tl.constexpr):
    if tl.program_id(0) * 16 >= n:
        return
    at = tl.program_id(0) * 16 + tl.arange(0, 16)
    tl.store(y + at, function(tl.load(a + at, at < n, 1), tl.load(b + at, at < n, 1)), at < n)


INTEGERS = "Own(a: i32[n] in -999..999 dense, b: i32[n] in 1..30 dense) -> y"
REALS = "Own(a: f32[n] in -4..4 dense, b: f32[n] in 0.5..2 dense) -> y"
BLOCKS = "Own(a: i32[n] in 0..16 dense, b: i32[n] in 0..16 dense) -> y where n == 16"


@elementwise(
    INTEGERS, lambda a, b: a.div(b, rounding_mode="trunc") + a.fmod(b) + (a >> b) + (a ^ b)
)
@triton.jit
def integer_arithmetic(a, b):
    return a // b + a % b + (a >> b) + (a ^ b)


@elementwise(INTEGERS, lambda a, b: torch.ones_like(a))
@triton.jit
def rounds_a_long_integer_once(a, b):
    just_past_a_tie = (a * 0).to(tl.int64) + (2**60 + 2**36 + 1)
    return (just_past_a_tie.to(tl.float32) > 2.0**60).to(tl.int32)


@elementwise(INTEGERS, lambda a, b: (a < 0) * 2 + a.to(torch.int8) + (a & 255) + a.abs())
@triton.jit
def integer_casts(a, b):
    is_huge = a.to(tl.uint32) > b.to(tl.uint32) + 1000
    return is_huge * 2 + a.to(tl.int8) + a.to(tl.uint8).to(tl.int32) + tl.abs(a)


@elementwise(REALS, lambda a, b: a.erf() + b**a + a.expm1() + b.log2() + a.clamp(-1, 1) + a.floor())
@triton.jit
def library_functions(a, b):
    inexact = tl.erf(a) + libdevice.pow(b, a) + libdevice.expm1(a) + tl.log2(b)
    return inexact + tl.clamp(a, -1.0, 1.0) + tl.floor(a)


@elementwise(REALS, lambda a, b: a.to(torch.float8_e5m2).float() - b)
@triton.jit
def small_floats(a, b):
    flipped = (b.to(tl.int32, bitcast=True) ^ -(2**31)).to(tl.float32, bitcast=True)
    return a.to(tl.float8e5).to(tl.float32) + flipped


@elementwise(BLOCKS, lambda a, b: a.sort().values + 16 * a[b] + 256 * b.bincount(minlength=16))
@triton.jit
def sorting_and_gathering(a, b):
    return tl.sort(a) + 16 * tl.gather(a, b, 0) + 256 * tl.histogram(b, 16)


@elementwise(BLOCKS, lambda a, b: a.view(8, 2).flip(1).flatten() + 16 * b.flip(0).cumsum(0).flip(0))
@triton.jit
def rearranging(a, b):
    even, odd = tl.split(a.reshape(8, 2))
    return tl.interleave(odd, even) + 16 * tl.cumsum(b, 0, reverse=True)


@triton.jit(noinline=True)
def store_sum(y, first, second):
    tl.store(y, first + second)


@triton.jit
def table_kernel(table, y):
    first, second = tl.load(table).to(y.dtype), tl.load(table + 1).to(y.dtype)
    at = tl.program_id(0)
    store_sum(y + at, tl.load(first + at), tl.load(second + at))


@shapefuzz.kernel("Add(a: f64[n] dense, b: f64[n] dense) -> y", device="cuda")
def table_of_addresses(a, b, n):
    y = torch.empty(n, dtype=a.dtype, device=DEVICE)
    table_kernel[(n,)](torch.tensor([a.data_ptr(), b.data_ptr()]).cuda(), y)
    return y * ONE


@triton.jit
def meeting_kernel(x, copies, arrived, y):
    at, count = tl.program_id(0), tl.num_programs(0)
    tl.store(copies + at, tl.load(x + at))
    tl.atomic_add(arrived, 1)
    while tl.atomic_add(arrived, 0) < count:
        pass
    tl.store(y + at, tl.load(copies + count - 1 - at))


@shapefuzz.kernel(
    "Flip(x: i64[n] dense) -> y where n < 9", device="cuda", reference=lambda x: x.flip(0)
)
def barrier_across_the_grid(x, n):
    y = torch.empty_like(x)
    meeting_kernel[(n,)](x, torch.empty_like(x), x.new_zeros(1), y)
    return y


@triton.jit
def racing_kernel(x, y, last):
    tl.store(last, tl.program_id(0))  # shapefuzz: allow-race
    tl.store(y + tl.program_id(0), -tl.load(x + tl.program_id(0)))


@shapefuzz.kernel("Neg(x: f32[n] dense) -> y", device="cuda")
def allowed_race(x, n):
    y = torch.empty_like(x)
    racing_kernel[(n,)](x, y, torch.zeros(1, dtype=torch.int32, device="cuda"))
    return y


@triton.jit
def quantized_product_kernel(a, b, y):
    rows, inner = tl.arange(0, 16), tl.arange(0, 32)
    left = tl.load(a + rows[:, None] * 32 + inner[None, :])
    right = tl.load(b + inner[:, None] * 16 + rows[None, :])
    tl.store(y + rows[:, None] * 16 + rows[None, :], tl.dot(left, right, out_dtype=tl.int32))


@shapefuzz.kernel("MatMulInteger(a: i8[16, 32] dense, b: i8[32, 16] dense) -> y", device="cuda")
def integer_product(a, b):
    y = a.new_empty(16, 16, dtype=torch.int32)
    quantized_product_kernel[(1,)](a, b, y)
    return y
