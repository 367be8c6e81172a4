"""MXNet, set up as its reproducers need it."""

import faulthandler
import os
from importlib import import_module
from typing import Any

# Without this, MXNet turns a segmentation fault into exit(-1).
faulthandler.enable()
# MXNet reads these as it is imported.
os.environ["MXNET_ENGINE_TYPE"] = "NaiveEngine"
os.environ["OMP_NUM_THREADS"] = "1"
mx = import_module("mxnet")
mx.set_np_shape(True)

REFUSALS = (mx.MXNetError, IndexError, ValueError)


def inferred_shapes(symbol: Any, **input_shapes: Any) -> Any:
    """Gives the outputs' shapes. Leaving one unknown counts as a refusal."""
    shapes = symbol.infer_shape(**input_shapes)[1]
    if shapes is None:
        raise mx.MXNetError("some shapes are left unknown")
    return shapes
