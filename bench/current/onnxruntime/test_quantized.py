"""ONNX Runtime's operators on quantized tensors."""

import numpy as np
from one_node import kernel, plus, run, softmax

SCALE = "f32[] in 0.001..=4"


def unpacked(data, bits):
    """Splits the bytes of the last axis, with the low bits first."""
    parts = data[..., None].astype(np.int32) >> np.arange(0, 8, bits) & (1 << bits) - 1
    return parts.reshape(*data.shape[:-1], -1)


def dequantized(data, scales, zeros, bits, block):
    count = scales.shape[1]
    zeros = np.full(scales.shape, 1 << bits - 1) if zeros is None else unpacked(zeros, bits)
    values = unpacked(data.reshape(len(data), -1), bits)
    owner = np.arange(values.shape[1]) // block
    return scales[:, owner] * (values - zeros[:, :count][:, owner])


@kernel(
    "NBits(a: f16|f32[m, blocks * block - short] finite, w: u8[n, blocks, block * bits / 8], "
    "scales: f16|f32[n, blocks] in -4..=4, zeros?: u8[n, (blocks * bits + 7) / 8], "
    "bias?: f16|f32[n] finite) -> y: [m, n] where m > 0, n > 0, blocks > 0, short < block, "
    "bits in 2|4|8, block in 16|32|64|128|256 varying weights=constant|fed",
    reference=lambda a, w, scales, zeros, bias, bits, block: plus(
        a @ dequantized(w, scales, zeros, bits, block)[:, : a.shape[1]].T, bias
    ),
)
def test_matmul_n_bits(a, w, scales, zeros, bias, bits, block, n, weights):
    inputs, constants = [a, w, scales, zeros, None, bias], (1, 2, 3, 5) * (weights == "constant")
    return run("MatMulNBits", inputs, 1, constants, K=a.shape[1], N=n, bits=bits, block_size=block)


@kernel(
    "Rows(scales: f16|f32[n, (d + block - 1) / block] in -4..=4, table: u8[n, d * bits / 8], "
    "zeros?: u8[n, ((d + block - 1) / block * bits + 7) / 8], ids: i32|i64[k] in -n..n) "
    "-> y: [k, d] where n > 0, d > 0, d * bits % 8 == 0, bits in 2|4|8, block in 16|32|128",
    reference=lambda scales, table, zeros, ids, bits, block: dequantized(
        table, scales, zeros, bits, block
    )[ids],
)
def test_gather_block_quantized(scales, table, zeros, ids, bits, block):
    attributes = {"bits": bits, "block_size": block, "gather_axis": 0, "quantize_axis": 1}
    return run("GatherBlockQuantized", [table, ids, scales, zeros], 1, (0, 2, 3), **attributes)


def centred(x, zero):
    return x.astype(np.int32) - zero


@kernel(
    f"Product(a_scale: {SCALE}, a: u8[m, k], a_zero: u8[], b: i8|u8[k, n], "
    "b_scale: f32[1 + own * (n - 1)] in 0.001..=4, b_zero: i8|u8[1 + own * (n - 1)], "
    "c?: i32[1 + rows * (m - 1), 1 + cols * (n - 1)] in -100000..100000, ta=0|1, tb=0|1) "
    "-> y: [m, n] where m > 0, n > 0, 0 < k < 30000, own <= 1, rows <= 1, cols <= 1 "
    "varying weights=constant|fed",
    reference=lambda a_scale, a, a_zero, b, b_scale, b_zero, c: (
        a_scale * b_scale * plus(centred(a, a_zero) @ centred(b, b_zero), c)
    ),
)
def test_qgemm(a_scale, a, a_zero, b, b_scale, b_zero, c, ta, tb, weights):
    inputs = [a.T if ta else a, a_scale, a_zero, b.T if tb else b, b_scale, b_zero, c]
    return run("QGemm", inputs, 1, (3, 4, 5) * (weights == "constant"), transA=ta, transB=tb)


def quantized(x, scale, zero):
    limits = np.iinfo(zero.dtype)
    return np.clip(x / scale + zero, limits.min, limits.max).round().astype(zero.dtype)


# ONNX Runtime's quantizer gives every softmax the output scale 1 / 256 and the lowest zero point.
@kernel(
    f"Soft(x: i8|u8[a, n, c], scale: {SCALE}, zero: i8|u8[], axis=-1|1|0) -> y "
    "where a > 0, n > 0, c > 0",
    reference=lambda x, scale, zero, axis: quantized(
        softmax(scale * centred(x, zero), axis), 1 / 256, zero.dtype.type(np.iinfo(zero.dtype).min)
    ),
)
def test_qlinear_softmax(x, scale, zero, axis):
    inputs = [x, scale, zero, np.float32(1 / 256), x.dtype.type(np.iinfo(x.dtype).min)]
    return run("QLinearSoftmax", inputs, 1, (1, 2, 3, 4), axis=axis, opset=13)


def pooled(x, scale, zero, y_scale, y_zero, size, step, pad, with_pad, ceil, n):
    sums, counts = [], []
    for start in range(-pad, n + pad - size + 1 + ceil * (step - 1), step):
        sums.append(centred(x, zero)[..., max(start, 0) : start + size].sum(-1))
        end = min(start + size, n + pad * with_pad)
        counts.append(end - (start if with_pad else max(start, 0)))
    return quantized(scale * np.stack(sums, -1) / np.array(counts), y_scale, y_zero)


# The last condition keeps the last window from starting in the padding.
@kernel(
    f"Pool(x: i8|u8[b, c, n], scale: {SCALE}, zero: i8|u8[], y_scale: {SCALE}, y_zero: i8|u8[], "
    "size=size, step=step, pad=pad, ceil=ceil, with_pad=0|1) "
    "-> y: [b, c, (n + 2 * pad - size + ceil * (step - 1)) / step + 1] "
    "where b > 0, c > 0, 0 < n <= 100, pad < size <= n, 0 < step, ceil <= 1, "
    "ceil * (step - 1) + pad < size varying channels_last=0|1",
    reference=pooled,
)
def test_qlinear_average_pool(
    x, scale, zero, y_scale, y_zero, size, step, pad, with_pad, ceil, channels_last
):
    (y,) = run(
        "QLinearAveragePool",
        [x.mT if channels_last else x, scale, zero, y_scale, y_zero],
        kernel_shape=[size],
        strides=[step],
        pads=[pad, pad],
        count_include_pad=with_pad,
        ceil_mode=ceil,
        channels_last=channels_last,
    )
    return y.mT if channels_last else y
