"""Tests the same kernels with Hypothesis and Triton's interpreter, and prints cases a CPU-second."""

import contextlib
import os
import sys
import time

os.environ["TRITON_INTERPRET"] = "1"

import numpy as np
import test_kernels
import torch
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

SECONDS = float(sys.argv[2])
SHAPES = {
    "add": st.integers(1, 1024).map(lambda n: [(n,), (n,)]),
    "softmax": st.tuples(st.integers(1, 16), st.integers(1, 64)).map(lambda shape: [shape]),
    "matmul": st.tuples(*[st.integers(1, 32)] * 3).map(lambda dims: [dims[:2], dims[1:]]),
}
REFERENCES = {"add": torch.add, "softmax": lambda x: x.softmax(1), "matmul": torch.matmul}
name, cases = sys.argv[1], 0


@settings(
    max_examples=10**9,
    deadline=None,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(st.data())
def test(data):
    global cases
    values = st.floats(-4, 4, width=32)
    inputs = [
        torch.from_numpy(data.draw(arrays(np.float32, shape, elements=values)))
        for shape in data.draw(SHAPES[name])
    ]
    expected = REFERENCES[name](*(x.double() for x in inputs)).float()
    torch.testing.assert_close(getattr(test_kernels, name)(*inputs), expected, rtol=1e-4, atol=1e-4)
    cases += 1
    if time.process_time() - start > SECONDS:
        raise KeyboardInterrupt


start = time.process_time()
# Hypothesis prints its seed when it is interrupted.
with contextlib.suppress(KeyboardInterrupt), contextlib.redirect_stdout(None):
    test()
print(cases / (time.process_time() - start))
