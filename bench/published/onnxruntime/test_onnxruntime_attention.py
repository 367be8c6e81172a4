"""ONNX Runtime's Attention of opset 23."""

from node_model import run

import shapefuzz


def kernel(mask_type, has_scores):
    more = ", scale in 0.01..2, qk_matmul_output_mode=0|1|2|3" if has_scores else ""
    return shapefuzz.kernel(
        "Attention(q: f16|f32[b, h * g, s, d], k: f16|f32[b, h, t, d], v: f16|f32[b, h, t, e], "
        f"attn_mask?: {mask_type}[1 + own * (b - 1), 1 + each * (h * g - 1), s, p + t], "
        "past_key: f16|f32[b, h, p, d], past_value: f16|f32[b, h, p, e], is_causal=0|1, "
        f"softcap=0.0|2.0|30.0{more}) "
        f"-> y{', present_key, present_value, scores' if has_scores else ''} "
        "where b > 0, h > 0, g > 0, s > 0, t > 0, d > 0, e > 0, own <= 1, each <= 1 "
        "varying rank=4|3, mask_rank=4|3|2, empty_past=absent|given, softmax=same|f32",
        arrays="numpy",
    )


def packed(x):
    """Turns [batch, head, token, depth] into [batch, token, head * depth]."""
    return x.transpose(0, 2, 1, 3).reshape(x.shape[0], x.shape[2], -1)


def attended(outputs, names, q, k, v, attn_mask, b, h, g, s, p, rank, mask_rank, **case):
    attributes = {name: case[name] for name in ("is_causal", "softcap", *names)}
    # This is ONNX's number for f32.
    attributes["softmax_precision"] = 1 if case["softmax"] == "f32" else None
    if rank == 3:
        q, k, v = packed(q), packed(k), packed(v)
        attributes |= {"q_num_heads": h * g, "kv_num_heads": h}
    while attn_mask is not None and attn_mask.ndim > mask_rank and len(attn_mask) == 1:
        attn_mask = attn_mask[0]
    has_past = p > 0 or case["empty_past"] == "given"
    inputs = [q, k, v, attn_mask, *[case["past_key"], case["past_value"]] * has_past]
    # A node with a past has a present too.
    y, *rest = run("Attention", 23, inputs, max(outputs, 3 * has_past), **attributes)
    y = y.reshape(b, s, h * g, -1).transpose(0, 2, 1, 3) if rank == 3 else y
    return [y, *rest][:outputs]


@kernel("bool", has_scores=False)
def test_bool_mask(**case):
    return attended(1, [], **case)


@kernel("f16|f32", has_scores=False)
def test_float_mask(**case):
    return attended(1, [], **case)


@kernel("bool", has_scores=True)
def test_bool_mask_and_every_output(**case):
    return attended(4, ["scale", "qk_matmul_output_mode"], **case)


@kernel("f16|f32", has_scores=True)
def test_float_mask_and_every_output(**case):
    return attended(4, ["scale", "qk_matmul_output_mode"], **case)
