"""Triton kernels with inline PTX, right and faulty."""

import torch
import triton
import triton.language as tl

import shapefuzz


@triton.jit
def unary(x, y, n, TEXT: tl.constexpr, CONSTRAINTS: tl.constexpr, PACK: tl.constexpr):
    at = tl.program_id(0) * 64 + tl.arange(0, 64)
    values = tl.load(x + at, mask=at < n, other=0)
    result = tl.inline_asm_elementwise(TEXT, CONSTRAINTS, [values], y.dtype.element_ty, True, PACK)
    tl.store(y + at, result, mask=at < n)


def run(x, text, constraints="=r,r", pack=1, dtype=None):
    y = torch.empty_like(x, dtype=dtype)
    unary[(triton.cdiv(len(x), 64),)](x, y, len(x), text, constraints, pack)
    return y


@shapefuzz.kernel("Neg(x: f32[n] dense) -> y", device="cuda")
def right_neg(x):
    return run(x, "neg.f32 $0, $1;", "=f,f")


@shapefuzz.kernel("Abs(x: f16[n] dense) -> y", device="cuda")
def right_pairs(x):
    return run(x, "abs.f16x2 $0, $1;", pack=2)


WIDEN = """{{
    .reg .b32 byte;
    bfe.{0}32 $0, $4, 0, 8; bfe.{0}32 $1, $4, 8, 8; bfe.{0}32 byte, $4, 16, 8; bfe.{0}32 $3, $4, 24, 8;
    mov.b32 $2, byte;
}}"""
CAST = "Cast(x: i8[n] dense, to=i32) -> y"


@shapefuzz.kernel(CAST, device="cuda")
def right_widening(x):
    return run(x, WIDEN.format("s"), "=r,=r,=r,=r,r", 4, torch.int32)


@shapefuzz.kernel(CAST, device="cuda")
def loses_the_sign(x):
    return run(x, WIDEN.format("u"), "=r,=r,=r,=r,r", 4, torch.int32)


@shapefuzz.kernel("Neg(x: f32[n] dense) -> y", device="cuda")
def asks_for_its_thread(x):
    return run(x, "mov.u32 $0, %tid.x;")


@shapefuzz.kernel("Neg(x: f32[n] dense) -> y", device="cuda")
def has_no_such_instruction(x):
    return run(x, "frobnicate.f32 $0, $1;")
