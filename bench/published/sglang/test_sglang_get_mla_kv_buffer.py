"""Reads rows of SGLang's latent cache, splits them in two and converts them."""

import importlib

import torch
from part_of import skip_init

import shapefuzz

skip_init("sglang")
utils = importlib.import_module("sglang.srt.mem_cache.utils")


def gather(pool, slots, d):
    rows = pool[slots.long()].bfloat16()
    return rows[..., :d], rows[..., d:]


# Each part is one block of Triton's, so its size is a power of two.
@shapefuzz.kernel(
    "GetLatents(pool: bf16|f8e4m3[n, 1, d + r] row_strided, slots: i32|i64[t] in 0..n dense) "
    "-> nope: bf16[t, 1, d], rope: bf16[t, 1, r] where n > 0, d in 32|128|256|512, r in 16|32|64",
    device="cuda",
    reference=gather,
)
def test_get_mla_kv_buffer(pool, slots, t, d, r):
    nope, rope = (torch.empty(t, 1, size, dtype=torch.bfloat16, device="cuda") for size in (d, r))
    utils.get_mla_kv_buffer_triton(pool, slots, nope, rope)
    return nope, rope
