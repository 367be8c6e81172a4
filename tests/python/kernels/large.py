"""Kernels whose offsets overflow 32 bits, each beside its right form."""

import torch
import triton
import triton.language as tl

import shapefuzz

ROWS = "where rows > 0, 0 < cols <= 4096 with large"
NEG = f"Neg(x: f16[rows, cols] dense) -> y {ROWS}"
BLOCK = tl.constexpr(4096)


def pair(name, signature, function, right=tl.int64, faulty=tl.int32, **options):
    """Declares a function's two forms, which differ in the argument that comes first."""
    for suffix, choice in (("right", right), ("faulty", faulty)):
        form = function(choice)
        form.__name__ = f"{name}_{suffix}"
        shapefuzz.kernel(signature, **{"device": "cuda"} | options)(form)


@triton.jit
def place_of(row, stride, OFFSET: tl.constexpr):
    return (row.to(OFFSET) * stride).to(OFFSET).to(tl.int64) + tl.arange(0, BLOCK)


@triton.jit
def scale_rows(x, y, factors, stride, cols, OFFSET: tl.constexpr):
    row, inside = tl.program_id(0), tl.arange(0, BLOCK) < cols
    factor = -1 if factors is None else tl.load(factors + row)
    values = tl.load(x + place_of(row, stride, OFFSET), inside)
    tl.store(y + place_of(row, cols, OFFSET), values * factor, inside)


def scaled(x, factors, offset, rows=None):
    y = x.new_empty(x.shape)
    scale_rows[(rows or len(x),)](x, y, factors, x.stride(0), x.shape[1], offset)
    return y


def negate(offset):
    return lambda x: scaled(x.clone() if x.is_contiguous() else x, None, offset)


pair("signed", NEG, negate)
pair("unsigned", NEG, negate, faulty=tl.uint32)
pair(
    "padded",
    "Neg(x: f16[rows, cols] row_strided) -> y where 0 < rows < 9, 0 < cols < 99 with large",
    negate,
)
pair(
    "capped", NEG, lambda cap: lambda x: scaled(x, None, tl.int64, min(len(x), cap)), 1 << 31, 2048
)


@triton.jit
def find_largest(x, largest, cols, OFFSET: tl.constexpr):
    row, inside = tl.program_id(0), tl.arange(0, BLOCK) < cols
    tl.store(largest + row, tl.max(tl.load(x + place_of(row, cols, OFFSET), inside, other=0)))


# The second launch needs the results of the first, which passes through PyTorch on the way.
def scale_by_largest(offset):
    def run(x, rows, cols):
        largest = torch.zeros(rows, device=x.device)
        find_largest[(rows,)](x, largest, cols, offset)
        return scaled(x, largest.clone(), tl.int64)

    return run


def times_largest(x):
    return x * x.amax(1, keepdim=True)


TIMES_LARGEST = f"TimesLargest(x: f32[rows, cols] in 0..2 dense) -> y {ROWS}"
pair("two_launches", TIMES_LARGEST, scale_by_largest, faulty=tl.uint32, reference=times_largest)


@triton.jit
def scale_many_rows(x, y, factors, rows, cols, OFFSET: tl.constexpr):
    inside = tl.arange(0, BLOCK) < cols
    for row in range(tl.program_id(0), rows, tl.num_programs(0)):
        values = tl.load(x + place_of(row, cols, OFFSET), inside)
        tl.store(y + place_of(row, cols, OFFSET), values * tl.load(factors + row), inside)


# Each program of the second launch needs results that the first has left out.
@shapefuzz.kernel(TIMES_LARGEST, device="cuda", reference=times_largest)
def persistent_faulty(x, rows, cols):
    largest, y = x.new_empty(rows), torch.empty_like(x)
    find_largest[(rows,)](x, largest, cols, tl.int64)
    programs = torch.cuda.get_device_properties().multi_processor_count
    scale_many_rows[(programs,)](x, y, largest, rows, cols, tl.int32)
    return y


@triton.jit
def look_up(table, ids, y, cols, OFFSET: tl.constexpr):
    token, inside = tl.program_id(0), tl.arange(0, BLOCK) < cols
    values = tl.load(table + place_of(tl.load(ids + token), cols, OFFSET), inside)
    tl.store(y + place_of(token, cols, tl.int64), values, inside)


def embed(offset):
    def run(table, ids, t, cols):
        y = table.new_empty(t, cols)
        look_up[(t,)](table, ids, y, cols, offset)
        return y

    return run


pair(
    "table",
    "Gather(table: f16[n, cols] dense, ids: i32[t] in 0..n dense) -> y "
    "where n > 0, 0 < t < 99, 0 < cols <= 4096 with large",
    embed,
    faulty=tl.uint32,
)


def negate_with_gradient(offset):
    class Negate(torch.autograd.Function):
        @staticmethod
        def forward(context, x):
            return scaled(x, None, tl.int64)

        @staticmethod
        def backward(context, dy):
            return scaled(dy, None, offset)

    return lambda x: Negate.apply(x)


pair("backward", NEG, negate_with_gradient, backward=True)


@shapefuzz.kernel("Neg(x: f32[n] strided) -> y where 0 < n < 99 with large")
def on_the_cpu_right(x):
    return -x


@shapefuzz.kernel("Neg(x: f32[n] strided) -> y where 0 < n < 99 with large")
def on_the_cpu_faulty(x, n):
    places = torch.arange(n) * x.stride(0) % (1 << 32)
    return -x.as_strided([(n - 1) * x.stride(0) + 1], [1])[places]


@shapefuzz.kernel(NEG, device="cuda")
def in_pytorch(x):
    return -x
