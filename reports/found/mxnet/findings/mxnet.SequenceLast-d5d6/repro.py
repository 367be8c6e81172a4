# Exits with 3, or crashes, for as long as this fault is there.
#
# MXNet 1.9.1: SequenceLast(axis=0)
# crash: SIGFPE, Floating point exception

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_mxnet import REFUSALS, mx


def run(in0):
    x0 = mx.nd.from_numpy(in0)
    y = mx.nd.SequenceLast(x0, use_sequence_length=False, axis=0)
    return [y.asnumpy()]


in0 = np.zeros([0, 0], np.float32)  # data
outputs = must_accept(REFUSALS, run, in0)
check(outputs[0], np.zeros([0], np.float32), None)
