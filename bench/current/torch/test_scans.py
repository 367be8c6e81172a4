"""PyTorch's scans and reductions by index on the CPU, each with its backward pass."""

import functools
import itertools

import torch
import torch.nn.functional as F

import shapefuzz

kernel = functools.partial(shapefuzz.kernel, backward=True)
LINES = "[a, n, c]"
SHORT = "where 0 < n <= 24"
REDUCE = {
    "sum": torch.sum,
    "mean": torch.mean,
    "prod": torch.prod,
    "max": torch.amax,
    "min": torch.amin,
}


def scan(reduce):
    return lambda x, n: torch.stack([reduce(x[:, : i + 1], 1) for i in range(n)], 1)


@kernel(f"Products(x: f32|f64{LINES}) -> y {SHORT}", reference=scan(torch.prod))
def test_cumprod(x):
    return x.cumprod(1)


@kernel(f"Totals(x: bf16|f32{LINES}) -> y {SHORT}", reference=scan(torch.logsumexp))
def test_logcumsumexp(x):
    return x.logcumsumexp(1)


@kernel(f"Highest(x: bf16|f32{LINES}) -> y {SHORT}", reference=scan(torch.amax))
def test_cummax(x):
    return x.cummax(1).values


def bags(table, ids, starts, weights, mode, padding):
    kept = ids != padding
    rows = table[ids] if weights is None or mode != "sum" else table[ids] * weights[:, None]
    parts = [rows[a:b][kept[a:b]] for a, b in itertools.pairwise(starts.tolist())]
    return torch.stack([REDUCE[mode](part, 0) if len(part) else part.sum(0) for part in parts])


@kernel(
    "Bags(table: bf16|f32|f64[v, d] finite, ids: i32|i64[k] in 0..v, "
    "starts: i32|i64[b + 1] offsets(k), weights?: bf16|f32|f64[k] finite, "
    "mode='sum'|'mean'|'max', padding=-1|0) -> y: [b, d] where v > 0, d > 0, 0 < b <= 12 "
    "varying last=0|1",
    reference=bags,
)
def test_embedding_bag(table, ids, starts, weights, mode, padding, last):
    return F.embedding_bag(
        ids,
        table,
        starts if last else starts[:-1],
        mode=mode,
        per_sample_weights=weights if mode == "sum" else None,
        include_last_offset=bool(last),
        padding_idx=None if padding < 0 else padding,
    )


def segments(x, starts, mode, initial):
    parts = [x[a:b] for a, b in itertools.pairwise(starts.tolist())]
    if initial and mode != "mean":
        parts = [F.pad(part, (0, 0, 1, 0), value=initial) for part in parts]
    return torch.stack([REDUCE[mode](part, 0) for part in parts])


@kernel(
    "Segments(x: f32|f64[k, d] finite, starts: i64[b + 1] offsets(k) distinct, "
    "mode='sum'|'mean'|'max'|'min'|'prod', initial=0|2) -> y: [b, d] where 0 < b <= 12, b <= k "
    "varying given=offsets|lengths",
    reference=segments,
)
def test_segment_reduce(x, starts, mode, initial, given):
    ends = {given: starts if given == "offsets" else starts.diff()}
    return torch.segment_reduce(
        x, mode, **ends, initial=initial or None if mode != "mean" else None
    )


def by_index(x, ids, source, mode, own):
    parts = [torch.cat([x[i : i + 1]] * own + [source[ids == i]]) for i in range(len(x))]
    return torch.stack([REDUCE[mode](p, 0) if len(p) else x[i] for i, p in enumerate(parts)])


INDEXED = "x: f32|f64[n, d] finite, ids: i64[k] in 0..n, source: f32|f64[k, d] finite, own=0|1"
NAMES = {"max": "amax", "min": "amin"}


@kernel(
    f"Scatter({INDEXED}, mode='sum'|'mean'|'max'|'min'|'prod') -> y where 0 < n <= 12 "
    "varying index=expanded|copied",
    reference=by_index,
)
def test_scatter_reduce(x, ids, source, mode, own, index):
    ids = ids[:, None].expand_as(source)
    ids = ids if index == "expanded" else ids.contiguous()
    return x.scatter_reduce(0, ids, source, NAMES.get(mode, mode), include_self=bool(own))


@kernel(
    f"Index({INDEXED}, mode='mean'|'max'|'min'|'prod') -> y where 0 < n <= 12", reference=by_index
)
def test_index_reduce(x, ids, source, mode, own):
    return x.index_reduce(0, ids, source, NAMES.get(mode, mode), include_self=bool(own))


@kernel(
    "Weight(v: bf16|f32[n, d] finite, g: bf16|f32[n, 1] finite, last=0|1) -> y where n > 0, d > 0",
    reference=lambda v, g: v * (g / torch.linalg.vector_norm(v, dim=1, keepdim=True)),
)
def test_weight_norm(v, g, last):
    return torch._weight_norm(v.T, g.T, 1).T if last else torch._weight_norm(v, g, 0)
