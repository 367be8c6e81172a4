"""Prints lines of "TYPE DIRECTION VALUE BITS" by ml_dtypes, for small_floats_test.cpp.

A "read" line gives the value of a pattern of bits, and every pattern has one. A "round" line gives
the bits that a value rounds to. The values are every f16 and bf16, which include every tie, and the
f32 on each side of those.
"""

import ml_dtypes
import numpy as np

TYPES = {
    "f8e4m3": ml_dtypes.float8_e4m3fn,
    "f8e5m2": ml_dtypes.float8_e5m2,
    "f8e8m0": ml_dtypes.float8_e8m0fnu,
    "f4e2m1": ml_dtypes.float4_e2m1fn,
}

np.seterr(all="ignore")
patterns = np.arange(1 << 16, dtype=np.uint16)
values = np.concatenate(
    [patterns.view(each).astype(np.float32) for each in (np.float16, ml_dtypes.bfloat16)]
)
values = np.unique(
    np.concatenate([values, np.nextafter(values, np.inf), np.nextafter(values, -np.inf)])
)
for name, dtype in TYPES.items():
    every = np.arange(1 << ml_dtypes.finfo(dtype).bits, dtype=np.uint8)
    for direction, numbers, bits in (
        ("read", every.view(dtype).astype(np.float64), every),
        ("round", values, values.astype(dtype).view(np.uint8)),
    ):
        pairs = zip(numbers.tolist(), bits.tolist(), strict=True)
        print("\n".join(f"{name} {direction} {number.hex()} {each}" for number, each in pairs))
