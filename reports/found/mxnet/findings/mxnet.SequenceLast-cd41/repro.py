# Exits with 3, or crashes, for as long as this fault is there.
#
# MXNet 1.9.1: SequenceLast(axis=0)
# memory: read 4 bytes before data

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import guarded, may_refuse
from for_mxnet import REFUSALS, mx


def run(in0, in1):
    x0 = mx.nd.from_numpy(in0)
    x1 = mx.nd.from_numpy(in1)
    y = mx.nd.SequenceLast(x0, x1, use_sequence_length=True, axis=0)
    return [y.asnumpy()]


in0 = guarded(np.full([1, 1], 0, np.float32), [1, 1], 0, 1, before=True)  # data
in1 = guarded(np.full([1], 0, np.int64), [1], 0, 1, before=True)  # lengths
may_refuse(REFUSALS, run, in0, in1)
