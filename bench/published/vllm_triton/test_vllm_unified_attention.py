"""vLLM's attention over a paged cache, for prompts and for single tokens."""

import functools
import importlib
import inspect
from itertools import pairwise
from types import SimpleNamespace

import torch
from part_of import skip_init
from vllm_platform import set_up_vllm

import shapefuzz

skip_init("vllm")
set_up_vllm()
try:
    ops = importlib.import_module("vllm.v1.attention.ops.triton_unified_attention")
except ModuleNotFoundError:
    ops = importlib.import_module("vllm.attention.ops.triton_unified_attention")
PARAMETERS = inspect.signature(ops.unified_attention).parameters

# What a signature leaves out is turned off.
OFF = {
    **dict.fromkeys(["starts", "slopes", "sinks", "bias", "ranges", "prefixes", "causal_ones"]),
    **dict.fromkeys(["scales", "key_scales", "value_scales", "out_scale"]),
    **dict.fromkeys(["capped", "root", "clamped", "stale", "segments", "descriptors"], 0),
    "causal": 1,
    "lookback": -1,
}


def settings(case):
    c = SimpleNamespace(**OFF | case)
    # With prefixes that stay visible, their own window replaces the usual one.
    c.windowed = c.windowed and c.prefixes is None
    return c


def sequences(c):
    """Yields each sequence's number, its rows of q, their positions, and its slots in the cache."""
    for i, (start, end) in enumerate(
        pairwise(range(c.b + 1) if c.starts is None else c.starts.tolist())
    ):
        at = torch.arange(int(c.cached[i]) + end - start, device=c.table.device)
        slots = c.table[i].long()[at // c.page], at % c.page
        yield i, slice(start, end), at[start - end :, None], slots


def visible(c, i, query, key):
    causal = c.causal if c.causal_ones is None else c.causal_ones[i]
    seen = (key <= query) | (not causal)
    if c.prefixes is not None:
        seen = seen & ((key < c.prefixes[i]) | (query - key < c.window))
    elif c.windowed and c.lookback >= 0:
        chunk = c.window // (c.lookback + 1)
        seen = seen & (query // chunk - key // chunk <= c.lookback)
    elif c.windowed:
        seen = seen & ((query - key).abs() < c.window)
    for first, last in [] if c.ranges is None else c.ranges[i].tolist():
        both = (first <= query) & (query <= last) & (first <= key) & (key <= last)
        seen = seen | (both & (query - key < c.window) if c.clamped and c.windowed else both)
    return seen


def attend(**case):
    c, outputs = settings(case), []
    for i, rows, query, slots in sequences(c):
        k, v = c.keys[slots].float(), c.values[slots].float()
        if c.scales is not None:
            k, v = k * c.scales[0], v * c.scales[1]
        if c.key_scales is not None:
            k, v = k * c.key_scales[slots][..., None], v * c.value_scales[slots][..., None]
        k, v = (x.repeat_interleave(c.r, 1).transpose(0, 1) for x in (k, v))
        key, past = torch.arange(k.shape[1]), int(c.cached[i])
        scores = c.q[rows].float().transpose(0, 1) @ k.mT * c.scale
        if c.capped:
            # This is tanh, with the absolute error that any form from exponentials has.
            scores = c.cap * (2 * torch.sigmoid(2 * scores / c.cap) - 1)
        if c.slopes is not None:
            distances = -(query - key).clamp(min=0).sqrt() if c.root else key - past
            scores = scores + c.slopes[:, None, None] * distances
        if c.bias is not None:
            own = scores[..., past:] + c.bias[: len(query), : len(query)]
            scores = torch.cat([scores[..., :past], own], -1)
        scores = scores.masked_fill(~visible(c, i, query, key), -torch.inf)
        if c.sinks is not None:
            scores = torch.cat([scores, c.sinks[:, None, None].expand(-1, len(query), 1)], -1)
        outputs.append((scores.softmax(-1)[..., : len(key)] @ v).transpose(0, 1))
    y = torch.cat(outputs)
    return y if c.out_scale is None else (y / c.out_scale).clamp(-448, 448).to(torch.float8_e4m3fn)


def with_stale_slots(c):
    """Puts NaN in the slots that were never written, and in those that have left every window."""
    stale = torch.ones(c.keys.shape[:2], dtype=torch.bool, device="cuda")
    slides = c.windowed and c.ranges is None and c.prefixes is None and c.lookback < 0
    for i, _, _, (pages, places) in sequences(c):
        first = max(0, int(c.cached[i]) - c.window + 1) if slides else 0
        stale[pages[first:], places[first:]] = False
    return (x.masked_fill(stale[..., None, None], torch.nan) for x in (c.keys, c.values))


def options_of(c):
    """Gives only the options that are in use, since older releases lack some of them."""
    options = {
        "alibi_slopes": c.slopes,
        "sinks": c.sinks,
        "qq_bias": c.bias,
        "mm_prefix_range": c.ranges,
        "output_scale": c.out_scale,
        "k_scale_cache": c.key_scales,
        "v_scale_cache": c.value_scales,
        "rswa_prefix_lens": c.prefixes,
        "rswa_window": None if c.prefixes is None else c.window,
        "use_alibi_sqrt": bool(c.root) or None,
        "chunk_lookback": c.lookback if c.lookback >= 0 else None,
        "use_td": bool(c.descriptors) or None,
        "mm_prefix_clamp_sliding_window": bool(c.clamped) or None,
    }
    if "kv_quant_mode" in PARAMETERS and c.keys.element_size() == 1:
        kind = "INT8" if c.keys.dtype == torch.int8 else "FP8"
        mode = "FP8_PER_TENSOR" if c.key_scales is None else f"{kind}_PER_TOKEN_HEAD"
        options["kv_quant_mode"] = ops.KVQuantMode[mode]
    if c.segments and "seq_threshold_3D" in PARAMETERS:
        shape = *c.q.shape[:2], c.segments
        options |= {
            "seq_threshold_3D": c.b,
            "num_par_softmax_segments": c.segments,
            "softmax_segm_output": torch.empty(*shape, 1 << (c.d - 1).bit_length(), device="cuda"),
            "softmax_segm_max": torch.empty(shape, device="cuda"),
            "softmax_segm_expsum": torch.empty(shape, device="cuda"),
        }
    return {name: value for name, value in options.items() if value is not None}


def call(case):
    c = settings(case)
    k, v = with_stale_slots(c) if c.stale else (c.keys, c.values)
    starts = (
        torch.arange(c.b + 1, dtype=torch.int32, device="cuda") if c.starts is None else c.starts
    )
    lengths = c.cached + starts.diff()
    if c.ranges is not None:
        # A range ends within its sequence.
        c.ranges = c.ranges.minimum(lengths[:, None, None] - 1)
    dtype = c.q.dtype if c.out_scale is None else torch.float8_e4m3fn
    y = torch.empty(c.q.shape, dtype=dtype, device="cuda")
    ops.unified_attention(
        q=c.q,
        k=k,
        v=v,
        out=y,
        cu_seqlens_q=starts,
        max_seqlen_q=int(starts.diff().max()),
        seqused_k=lengths,
        max_seqlen_k=int(lengths.max()),
        softmax_scale=c.scale,
        causal=bool(c.causal) if c.causal_ones is None else c.causal_ones,
        window_size=(c.window - 1, 0) if c.windowed else (-1, -1),
        block_table=c.table,
        softcap=c.cap if c.capped else 0,
        q_descale=None,
        k_descale=None if c.scales is None else c.scales[:1],
        v_descale=None if c.scales is None else c.scales[1:],
        **options_of(c),
    )
    return y


def cache(types, values="finite", new="t"):
    # The kernel reads the table in tiles of 32 tokens, so a row has an even number of pages.
    return (
        f"keys: {types}[n, page, h, d] {values} strided, values: {types}[n, page, h, d] {values} strided, "
        f"table: i32[b, 2 * m] in 0..n row_strided, cached: i32[b] in 0..=2 * m * page - {new} dense"
    )


kernel = functools.partial(shapefuzz.kernel, device="cuda", reference=attend)
QUERIES = (
    "q: bf16|f32[t, r * h, d] finite row_strided, starts: i32[b + 1] offsets(t) distinct dense"
)
HEADS = "slopes?: f32[r * h] in 0..=1 dense, sinks?: f32[r * h] finite dense"
RANGES = "ranges?: i32[b, 2, 2] in 0..2 * m * page dense"
OPTIONS = "scale in 0.01..1, cap in 1..100, capped=0|1, window=w, windowed=0|1"
SIZES = "n > 0, r > 0, h > 0, 32 <= d <= 1024, page > 0, page % 16 == 0, 0 < w <= 4096"
# The reference holds a score for each pair of tokens.
PACKED = f"where 0 < b <= t <= 2 * m * page, t <= 1024, {SIZES}"


# The bias is read in blocks of up to 16 rows, so it has that many to spare.
@kernel(
    f"Prefill({QUERIES}, {cache('bf16|f32')}, {HEADS}, {RANGES}, "
    f"bias?: f32[t + 16, t] in -8..8 dense, {OPTIONS}) -> y {PACKED} varying stale=0|1"
)
def test_prefill(**case):
    return call(case)


@kernel(
    f"Decode(q: bf16|f32[b, r * h, d] finite row_strided, {cache('bf16|f32', new=1)}, {HEADS}, {OPTIONS}) "
    f"-> y where b > 0, m > 0, {SIZES} varying segments=16|2|0, stale=0|1"
)
def test_decode(**case):
    return call(case)


@kernel(
    f"Fp8({QUERIES}, {cache('f8e4m3', 'in -16..16')}, scales: f32[2] in 0.01..2 dense, "
    f"out_scale: f32[1] in 0.01..2 dense, {OPTIONS}) -> y: f8e4m3 {PACKED} varying segments=16|0"
)
def test_fp8(**case):
    return call(case)


if "k_scale_cache" in PARAMETERS:

    @kernel(
        f"ScaledTokens({QUERIES}, {cache('i8|f8e4m3', 'in -127..=127')}, "
        "key_scales: f32[n, page, h] in 0.001..0.1 strided, "
        f"value_scales: f32[n, page, h] in 0.001..0.1 strided, {OPTIONS}) "
        f"-> y {PACKED} varying segments=16|0"
    )
    def test_scales_for_each_token(**case):
        return call(case)


if "rswa_window" in PARAMETERS:

    @kernel(
        f"Masks({QUERIES}, {cache('bf16|f32')}, {HEADS}, {RANGES}, causal_ones?: bool[b] dense, "
        f"prefixes?: i32[b] in 0..2 * m * page dense, {OPTIONS}, causal=1|0, clamped=0|1, root=0|1) "
        f"-> y {PACKED} varying segments=16|0, stale=0|1"
    )
    def test_masks(**case):
        return call(case)


if "chunk_lookback" in PARAMETERS and "use_td" in PARAMETERS:
    # Descriptors need aligned rows, and tiles that divide a page.
    @kernel(
        "Chunks(q: bf16|f32[t, r * h, d] finite dense, starts: i32[b + 1] offsets(t) distinct dense, "
        f"{cache('bf16|f32').replace(' strided', ' dense')}, {OPTIONS}, lookback=-1|0|1) "
        f"-> y {PACKED}, w > 1, d % 8 == 0, page in 16|32|64|128 "
        "varying descriptors=0|1, segments=16|0, stale=0|1"
    )
    def test_chunks_and_descriptors(**case):
        return call(case)
