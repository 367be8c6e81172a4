"""A Hypothesis test with NumPy references. It calls the kernel, built without sanitizers, by ctypes.

    with_hypothesis.py LIBRARY SEED

It takes its subject and time, and reports, as problem.hpp says.
"""

import ctypes
import os
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

Array = Any


def shifted(x: Array) -> Array:
    return x - x.max(axis=1, keepdims=True, initial=-np.inf)


REFERENCES: dict[str, Callable[..., Array]] = {
    "Add": np.add,
    "Relu": lambda x: np.maximum(x, 0),
    "Round": np.rint,
    "Exp": np.exp,
    "Sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "Softplus": lambda x: np.logaddexp(x, 0),
    "Softmax": lambda x: (e := np.exp(shifted(x))) / e.sum(axis=1, keepdims=True),
    "LogSoftmax": lambda x: (s := shifted(x)) - np.log(np.exp(s).sum(axis=1, keepdims=True)),
    "MatMul": np.matmul,
    "Gather": lambda table, ids: table[ids],
}


class Operands(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_void_p) for name in ("dims", "a", "b", "y")),
        ("y_elements", ctypes.c_int64),
    )


def draw_inputs(draw: Any, op: str, is_finite: bool) -> tuple[list[int], list[Array]]:
    elements = st.floats(-300, 300, width=32)
    if not is_finite:
        elements |= st.sampled_from([np.nan, np.inf, -np.inf])

    def floats(*shape: int) -> Array:
        return draw(arrays(np.float32, shape, elements=elements))

    if op.endswith("Softmax"):
        rows, cols = draw(st.integers(0, 16)), draw(st.integers(0, 64))
        return [rows, cols], [floats(rows, cols)]
    if op == "MatMul":
        m, k, n = (draw(st.integers(0, 32)) for _ in range(3))
        return [m, k, n], [floats(m, k), floats(k, n)]
    if op == "Gather":
        n, d, k = (draw(st.integers(least, 32)) for least in (1, 0, 0))
        return [n, d, k], [floats(n, d), draw(arrays(np.int64, k, elements=st.integers(-n, n - 1)))]
    n = draw(st.integers(0, 1024))
    return [n], [floats(n) for _ in range(2 if op == "Add" else 1)]


def check(library: ctypes.CDLL, op: str, dims: list[int], inputs: list[Array]) -> int:
    wide = [x.astype(np.float64) if x.dtype == np.float32 else x for x in inputs]
    right = REFERENCES[op](*wide)
    y = np.empty(right.shape, np.float32)
    pointed = (np.array(dims, np.int64), inputs[0], inputs[-1], y)
    library.run_subject(ctypes.byref(Operands(*(x.ctypes.data for x in pointed), y.size)))

    scale = np.abs(wide[0]) @ np.abs(wide[1]) if op == "MatMul" else np.abs(right)
    is_close = (np.abs(y - right) <= 1e-5 + 1.3e-6 * scale) & np.isfinite(scale)
    if not np.all(is_close | (y == right.astype(np.float32)) | (np.isnan(y) & np.isnan(right))):
        os.abort()
    return int(y.size)


def main() -> None:
    np.seterr(all="ignore")
    library = ctypes.CDLL(sys.argv[1])
    library.choose_subject.restype = ctypes.c_char_p
    signature = library.choose_subject(os.environb[b"SUBJECT"]).decode()
    op = signature.partition("(")[0]
    cases = elements = 0

    def test(data: Any) -> None:
        nonlocal cases, elements
        elements += check(library, op, *draw_inputs(data.draw, op, "finite" in signature))
        cases += 1
        if time.process_time() >= float(os.environ["CPU_SECONDS"]):
            print(cases, elements, flush=True)
            os._exit(0)

    endless = settings(
        max_examples=10**9,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    seed(int(sys.argv[2]))(endless(given(st.data())(test)))()


if __name__ == "__main__":
    main()
