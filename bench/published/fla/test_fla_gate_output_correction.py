"""The output correction and gate of RWKV-7."""

from fla.ops.rwkv7.gate_output_correction import gate_output_correction

import shapefuzz

FLAT, HEADS = "bf16|f32[b, t, h * d] finite", "bf16|f32[b, t, h, d] finite"


def correct(o, r, k, r_k, v, g):
    return (o + ((r * k * r_k).sum(-1, keepdim=True) * v).flatten(2)) * g


# Eight tokens of one head must fit in Triton's largest block.
@shapefuzz.kernel(
    f"Correct(o: {FLAT}, r: {HEADS}, k: {HEADS}, r_k: bf16|f32[h, d] finite, v: {HEADS}, "
    f"g: {FLAT}) -> y where b > 0, t > 0, h > 0, 0 < d <= 131072",
    device="cuda",
    reference=correct,
    backward=True,
)
def test_gate_output_correction(o, r, k, r_k, v, g):
    return gate_output_correction(o, r, k, r_k, v, g)
