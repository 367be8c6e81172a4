"""ONNX Runtime's AveragePool of opset 19, over one to three axes."""

from node_model import run

import shapefuzz

SHARED = ("kernel_shape", "strides", "dilations", "ceil_mode", "count_include_pad")


def kernel(axes, is_automatic):
    """Each letter of `axes` is a size, and ends the names of that axis's other symbols."""

    def each(pattern):
        return ", ".join(pattern.replace("#", axis) for axis in axes)

    # ONNX Runtime wants each pad to be smaller than the kernel.
    pads = f"pads=[{each('p# % k#')}, {each('q# % k#')}]"
    padding = "auto_pad=SAME_UPPER|SAME_LOWER|VALID" if is_automatic else pads
    # A window that is far wider than the input is slow.
    fits = each("(k# - 1) * d# < # + 16")
    return shapefuzz.kernel(
        f"AveragePool(x: f16|f32[n, c, {each('#')}], kernel_shape=[{each('k#')}], "
        f"strides=[{each('s#')}], dilations=[{each('d#')}], {padding}, ceil_mode=0|1, "
        f"count_include_pad=0|1) -> y where c > 0, {each('# > 0, k# > 0, s# > 0, d# > 0')}, {fits}",
        arrays="numpy",
    )


def pooled(case, padding):
    return run("AveragePool", 19, [case["x"]], **{name: case[name] for name in (*SHARED, padding)})


@kernel("w", is_automatic=False)
def test_pads_1d(**case):
    return pooled(case, "pads")


@kernel("w", is_automatic=True)
def test_auto_pad_1d(**case):
    return pooled(case, "auto_pad")


@kernel("hw", is_automatic=False)
def test_pads_2d(**case):
    return pooled(case, "pads")


@kernel("hw", is_automatic=True)
def test_auto_pad_2d(**case):
    return pooled(case, "auto_pad")


@kernel("zhw", is_automatic=False)
def test_pads_3d(**case):
    return pooled(case, "pads")


@kernel("zhw", is_automatic=True)
def test_auto_pad_3d(**case):
    return pooled(case, "auto_pad")
