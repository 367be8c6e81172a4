"""Functions that are their own references. The real arithmetic must be within the derived bounds,
and a result that is off by a thousandth must not be."""

import numpy as np
import torch
import torch.nn.functional as F

import shapefuzz

MATRIX = (
    "(x: f32[r, c] in -4..4 dense, z: f32[r, c] in 0.5..2 dense) -> y{} where 1 < r < 6, 1 < c < 6"
)


def assigning(x, z):
    y = torch.zeros(x.shape)
    y[0] = x[1] * 2
    view = y[1:]
    view += z[1:]
    view.mul_(3).clamp_(max=4)
    y[x > 1] = 5
    return y.unsqueeze_(0)[0]


def rotating(x, z):
    angles = torch.outer(torch.arange(len(x)).float(), 100 ** (-torch.arange(x.shape[1]) / 8))
    return x * angles.cos() + z * angles.sin()


def numpy_assigning(x, z):
    y = np.zeros(x.shape, np.float32)
    y[0] = x[1] * 2
    y[1:] += z[1:]
    np.add.at(y, ([0, 0], [1, 1]), z[0, :2])
    return y


TORCH = {
    "arithmetic": ("", lambda x, z: (1 - x) / z + torch.add(x, z, alpha=2) - z**-0.5 + z**1.5),
    "functions": ("", lambda x, z: x.exp2() + z.log2() + x.erf() + x.tanh() + z.reciprocal()),
    "activations": ("", lambda x, z: F.gelu(x) + F.elu(x) + F.softplus(x, 2) - F.logsigmoid(x)),
    "choices": ("", lambda x, z: torch.where(x > 0, x, z).masked_fill(z > 1, 2) + x.sign()),
    "moves": ("", lambda x, z: torch.cat([x.T, z.T]).roll(1, 0)[::2].T.tril().contiguous()),
    "indexing": ("", lambda x, z: x[torch.arange(len(x)).flip(0)] + z.gather(1, (x > 0).long())),
    "assigning": ("", assigning),
    "rotating": ("", rotating),
    "reductions": (": f32[r]", lambda x, z: x.sum(1) + z.prod(1) + x.logsumexp(1) + z.max(1)[0]),
    "statistics": (": f32[c]", lambda x, z: x.var(0) + z.norm(dim=0) + x.mean()),
    "norms": ("", lambda x, z: F.layer_norm(x, x.shape[1:], z[0]) + F.rms_norm(x, x.shape[1:])),
    "softmaxes": ("", lambda x, z: x.softmax(0) + x.log_softmax(1) + z.cumsum(1)),
    "products": (
        ": f32[r, r]",
        lambda x, z: F.linear(x, z, z[:, 0]) + torch.einsum("ik,jk->ij", z, z),
    ),
    "attention": (
        "",
        lambda x, z: F.scaled_dot_product_attention(x[None, None], z[None, None], z[None, None])[
            0, 0
        ],
    ),
    "convolution": ("", lambda x, z: F.conv1d(x[:, None], z[:1, None, :2], padding=1)[:, 0, 1:]),
    "largest": (": f32[r, 2]", lambda x, z: (x * z).topk(2).values),
    "scattering": ("", lambda x, z: x.index_add(0, torch.zeros(len(x), dtype=torch.int64), z)),
}
NUMPY = {
    "arithmetic": ("", lambda x, z: np.exp(x) / np.sqrt(z) + np.maximum(x, 0) ** 2 - x.clip(0, 1)),
    "reductions": (": f32[r]", lambda x, z: x.sum(axis=1) + np.max(z, 1) + x.var(1) + x.mean()),
    "moves": ("", lambda x, z: np.where(x > 0, np.concatenate([x, z])[::2], z.T.reshape(z.shape))),
    "products": (": f32[r, r]", lambda x, z: x @ z.T + np.einsum("ik,jk->ij", z, z)),
    "assigning": ("", numpy_assigning),
}


def declare(name, function, factor, output, **options):
    def target(x, z):
        return function(x, z) * factor

    target.__name__ = name
    shapefuzz.kernel("Own" + MATRIX.format(output), reference=function, **options)(target)


for form, factor in (("right", 1), ("faulty", 1.001)):
    for name, (output, function) in TORCH.items():
        declare(f"torch_{name}_{form}", function, factor, output)
        declare(f"gradient_{name}_{form}", function, factor, output, backward=True)
    for name, (output, function) in NUMPY.items():
        declare(f"numpy_{name}_{form}", function, factor, output, arrays="numpy")
