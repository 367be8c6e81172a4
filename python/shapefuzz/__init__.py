"""Fuzzes tensor kernels that are called from Python, with no GPU and no tolerances.

    @shapefuzz.kernel("Softmax(x: f16|f32[rows, cols]) -> y where cols > 0", device="cuda")
    def test_softmax(x):
        return triton_softmax(x)

Run such a file with `pytest`, or with `shapefuzz fuzz FILE.py`.
"""

from shapefuzz._kernels import kernel

__all__ = ["kernel"]
