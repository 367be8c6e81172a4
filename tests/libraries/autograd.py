"""Adds PyTorch's gradients, as the outputs, to each backward case in the working folder.

The cases are of the starter signatures, so the attributes that those leave out have their defaults.
"""

import json
import math
from pathlib import Path
from types import SimpleNamespace

import torch
import torch.nn.functional as F


def attend(q, k, v, causal=False):
    """Takes and gives [token, head, depth]."""
    by_head = (each.transpose(0, 1) for each in (q, k, v))
    return F.scaled_dot_product_attention(*by_head, is_causal=causal).transpose(0, 1)


def paged_attention(_, q, keys, values, table, lengths):
    def of_sequence(index):
        cached = (each[table[index]].flatten(0, 1)[: lengths[index]] for each in (keys, values))
        return attend(q[index : index + 1], *cached)

    return torch.cat([of_sequence(index) for index in range(len(q))])


def varlen_attention(_, q, k, v, starts):
    sizes = starts.diff().tolist()
    pieces = zip(q.split(sizes), k.split(sizes), v.split(sizes), strict=True)
    return torch.cat([attend(*each, causal=True) for each in pieces if len(each[0])])


def cache_store(_, k, _v, keys, _values, slots):
    return keys.flatten(0, 1).index_put((slots[slots >= 0],), k[slots >= 0]).view_as(keys)


def merge(_, a, a_lse, b, b_lse):
    weights = torch.stack([a_lse, b_lse]).softmax(0).unsqueeze(-1)
    return weights[0] * a + weights[1] * b


def route(attrs, logits):
    weights = logits.softmax(-1).topk(attrs.k).values
    return weights / weights.sum(-1, keepdim=True)


def rotate(_, x, cosines, sines, ids):
    first, second = x.chunk(2, -1)
    cos, sin = cosines[ids].unsqueeze(1), sines[ids].unsqueeze(1)
    return torch.cat([first * cos - second * sin, first * sin + second * cos], -1)


def reverse(_, x, lengths):
    steps = torch.arange(len(x)).unsqueeze(1)
    return x[torch.where(steps < lengths, lengths - 1 - steps, steps), torch.arange(len(lengths))]


def local_response(attrs, x):
    # PyTorch puts the longer half of an even window before the channel, and ONNX after it.
    return F.local_response_norm(x.flip(1), attrs.size, attrs.alpha, attrs.beta, attrs.bias).flip(1)


def batch_norm(attrs, x, scale, bias, mean, variance):
    factor = scale / (variance + attrs.epsilon).sqrt()
    return (x - mean.unsqueeze(1)) * factor.unsqueeze(1) + bias.unsqueeze(1)


def plain(function):
    return lambda _, *inputs: function(*inputs)


def along_rows(function):
    return lambda _, x, _axes: function(x, 1)


FORWARD = {
    name: plain(getattr(torch, name.lower()))
    for name in [
        "Abs",
        "Add",
        "Ceil",
        "Cos",
        "Div",
        "Erf",
        "Exp",
        "Expm1",
        "Floor",
        "Log",
        "Log1p",
        "MatMul",
        "Mul",
        "Neg",
        "Pow",
        "Reciprocal",
        "Relu",
        "Round",
        "Sigmoid",
        "Sign",
        "Sin",
        "Sqrt",
        "Sub",
        "Tanh",
        "Where",
    ]
} | {
    "AddRMSNormalization": lambda a, x, r, w: F.rms_norm(x + r, w.shape, w, a.epsilon),
    "Attention": plain(F.scaled_dot_product_attention),
    "AveragePool": lambda a, x: F.avg_pool2d(x, a.kernel_shape, a.strides),
    "BatchNormalization": batch_norm,
    "Cast": plain(torch.clone),
    "Celu": lambda a, x: F.celu(x, a.alpha),
    "Clip": plain(torch.clamp),
    "Concat": lambda a, *pieces: torch.cat(pieces, a.axis),
    "Conv": lambda a, x, w: F.conv2d(x, w, None, a.strides, a.pads[:2]),
    "ConvTranspose": lambda a, x, w: F.conv_transpose1d(x, w, None, a.strides),
    "CumSum": along_rows(torch.cumsum),
    "DepthToSpace": lambda a, x: (
        x.unflatten(1, (a.blocksize, a.blocksize, -1))
        .permute(0, 3, 4, 1, 5, 2)
        .flatten(4)
        .flatten(2, 3)
    ),
    "Elu": lambda a, x: F.elu(x, a.alpha),
    "Expand": lambda _, x, shape: x.expand(shape.tolist()),
    "Gather": lambda _, table, ids: table[ids],
    "GatherElements": lambda a, x, ids: x.gather(a.axis, ids),
    "GatherND": lambda _, table, ids: table[ids[:, 0]],
    "GeGLU": lambda _, a, b: F.gelu(a) * b,
    "Gelu": plain(F.gelu),
    "Gemm": lambda _, a, b, c: torch.addmm(c, a, b),
    "GlobalAveragePool": lambda _, x: x.mean(2, keepdim=True),
    "GroupNormalization": lambda a, x, w, b: torch.group_norm(x, a.num_groups, w, b, a.epsilon),
    "HardSigmoid": lambda a, x: (a.alpha * x + a.beta).clamp(0, 1),
    "HardSwish": plain(F.hardswish),
    "IndexPut": lambda _, x, ids, values: x.index_put((ids,), values, accumulate=True),
    "InstanceNormalization": lambda a, x, w, b: torch.group_norm(x, len(w), w, b, a.epsilon),
    "LRN": local_response,
    "LayerNormalization": lambda a, x, w, b: F.layer_norm(x, w.shape, w, b, a.epsilon),
    "LeakyRelu": lambda a, x: F.leaky_relu(x, a.alpha),
    "LogSoftmax": lambda a, x: x.log_softmax(a.axis),
    "LpNormalization": lambda a, x: F.normalize(x, a.p, a.axis, eps=0),
    "Max": plain(torch.maximum),
    "MaxPool": lambda a, x: F.max_pool2d(x, a.kernel_shape, a.strides),
    "MergeAttentionStates": merge,
    "Min": plain(torch.minimum),
    "Mish": plain(F.mish),
    "MoERouting": route,
    "Mod": plain(torch.fmod),
    "NegativeLogLikelihoodLoss": lambda _, x, labels: F.nll_loss(x, labels, reduction="none"),
    "PRelu": lambda _, x, slope: torch.where(x < 0, slope * x, x),
    "Pad": lambda _, x, pads: F.pad(x, pads[[1, 3, 0, 2]].tolist()),
    "PagedAttention": paged_attention,
    "PagedCacheStore": cache_store,
    "RMSNormalization": lambda a, x, w: F.rms_norm(x, w.shape, w, a.epsilon),
    "ReduceL1": along_rows(lambda x, axis: x.abs().sum(axis)),
    "ReduceL2": along_rows(lambda x, axis: x.norm(dim=axis)),
    "ReduceLogSumExp": along_rows(torch.logsumexp),
    "ReduceMax": along_rows(lambda x, axis: F.pad(x, (0, 1), value=-math.inf).amax(axis)),
    "ReduceMean": along_rows(torch.mean),
    "ReduceMin": along_rows(lambda x, axis: F.pad(x, (0, 1), value=math.inf).amin(axis)),
    "ReduceProd": along_rows(torch.prod),
    "ReduceSum": along_rows(torch.sum),
    "ReduceSumSquare": along_rows(lambda x, axis: x.square().sum(axis)),
    "Reshape": lambda _, x, shape: x.reshape(shape.tolist()),
    "Resize": lambda _, x, sizes: F.interpolate(x, sizes[2:].tolist(), mode="bilinear"),
    "ReverseSequence": reverse,
    "RotaryEmbedding": rotate,
    "ScatterElements": lambda _, x, ids, updates: x.scatter_add(0, ids, updates),
    "ScatterND": lambda _, x, ids, updates: x.index_add(0, ids[:, 0], updates),
    "Selu": lambda a, x: a.gamma * F.elu(x, a.alpha),
    "SequenceLast": lambda _, x, lengths: x[lengths - 1, torch.arange(len(lengths))],
    "SequenceMask": lambda _, x, lengths: x * (torch.arange(len(x))[:, None] < lengths)[..., None],
    "SequenceReverse": reverse,
    "Slice": lambda _, x, starts, ends, _axes: x[:, starts[0] : ends[0]],
    "Softmax": lambda a, x: x.softmax(a.axis),
    "SoftmaxCrossEntropyLoss": lambda _, x, labels: F.cross_entropy(x, labels, reduction="none"),
    "Softplus": plain(F.softplus),
    "Split": lambda a, x, sizes: x.split(sizes.tolist(), a.axis)[0],
    "SwiGLU": lambda _, a, b: F.silu(a) * b,
    "Swish": plain(F.silu),
    "ThresholdedRelu": lambda a, x: F.threshold(x, a.alpha, 0),
    "Tile": lambda _, x, repeats: x.repeat(repeats.tolist()),
    "TopK": lambda _, x, k: x.sort(descending=True, stable=True).values[:, : k[0]],
    "Transpose": lambda a, x: x.permute(a.perm),
    "Trilu": plain(torch.triu),
    "VarlenAttention": varlen_attention,
}


def tensor_of(saved):
    dtype = {"f64": torch.float64, "bool": torch.bool}.get(saved["dtype"], torch.int64)
    values = saved["values"]
    if not isinstance(values, list):
        values = [values] * math.prod(saved["shape"])
    numbers = [float(each) if isinstance(each, str) else each for each in values]
    tensor = torch.tensor(numbers, dtype=dtype).reshape(saved["shape"])
    return tensor.requires_grad_(tensor.is_floating_point())


def saved_form(tensor):
    values = [each if math.isfinite(each) else str(each) for each in tensor.flatten().tolist()]
    return {"dtype": "f64", "shape": list(tensor.shape), "values": values}


def add_gradients(case):
    """The comment says how many inputs the forward pass has, and how many gradients are wanted."""
    forward_count, wanted = map(int, case["comment"].split())
    inputs = [tensor_of(each) for each in case["inputs"][:forward_count] if each]
    # A real attribute is an f32, which the file gives by its shortest digits.
    attrs = {
        name: torch.tensor(value).item() if isinstance(value, float) else value
        for name, value in case.get("attrs", {}).items()
    }
    y = FORWARD[case["op"].removesuffix("Backward")](SimpleNamespace(**attrs), *inputs)
    floats = [each for each in inputs if each.requires_grad][:wanted]
    gradients = torch.autograd.grad(
        y, floats, tensor_of(case["inputs"][-1]), materialize_grads=True
    )
    case["outputs"] = [saved_form(each) for each in gradients]


for path in Path().glob("*.json"):
    case = json.loads(path.read_text())
    try:
        add_gradients(case)
    except Exception as error:
        error.add_note(path.name)
        raise
    path.write_text(json.dumps(case))
