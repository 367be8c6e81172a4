"""Right and faulty uses of a CUDA extension."""

import functools
import os
from pathlib import Path

import torch
from torch.utils.cpp_extension import load

import shapefuzz

SIGNATURE = "Neg(x: f32[n]) -> y"
kernel = shapefuzz.kernel(SIGNATURE, device="cuda")


@functools.cache
def extension():
    sources = [Path(__file__).with_name(name) for name in ("bindings.cpp", "launchers.cu")]
    return load("launchers", list(map(str, sources)), extra_cuda_cflags=["-O2 --use_fast_math"])


if "LOADS_LATE" not in os.environ:
    extension()


class Negate(torch.autograd.Function):
    @staticmethod
    def forward(context, x):
        return extension().neg(x, 0)

    @staticmethod
    def backward(context, gradient):
        return extension().neg(gradient.contiguous(), 0)


@kernel
def right_result(x):
    return extension().neg(x, 0)


@kernel
def right_operator(x):
    extension()
    return torch.ops.launchers.neg(x, 0)


@kernel
def right_resized(x):
    y = torch.empty(0, device="cuda")
    extension().neg_out(y, x, 0)
    return y


@kernel
def right_addresses(x, n):
    x, y = x.contiguous(), torch.empty(n, device="cuda")
    extension().neg_at(x.data_ptr(), y.data_ptr(), n, 0)
    return y


@kernel
def right_host_tensor(x):
    return extension().scaled(x, torch.tensor(-1.0))


@shapefuzz.kernel(SIGNATURE, device="cuda", backward=True)
def right_gradient(x):
    return Negate.apply(x)


@shapefuzz.kernel(SIGNATURE + " where n > 0", device="cuda")
def overruns(x):
    return extension().neg(x, 1)


def in_a_stream(x, fault):
    stream = torch.cuda.Stream()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        y = extension().neg(x, fault)
    torch.cuda.current_stream().wait_stream(stream)
    return y


@kernel
def right_in_a_stream(x):
    return extension().neg(in_a_stream(extension().neg(x, 0), 0), 0)


@kernel
def right_in_the_default_stream(x):
    return extension().neg(x, 5)


@kernel
def ignores_the_stream(x):
    return in_a_stream(x, 5)


@kernel
def skips_last(x):
    return extension().neg(x, 2)


@kernel
def wrong_at_one_size(x):
    return extension().neg(x, 3)


@shapefuzz.kernel(SIGNATURE + " where 0 < n < 4", device="cuda")
def overruns_a_local(x):
    return extension().neg(x, 4)


@shapefuzz.kernel(SIGNATURE, device="cuda", backward=True)
def differentiates_inside(x):
    return extension().scaled(x, torch.tensor(-1.0))
