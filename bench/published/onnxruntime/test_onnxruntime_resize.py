"""ONNX Runtime's Resize of opset 13. It interpolates only over the axes of images and volumes."""

import numpy as np
from node_model import run

import shapefuzz

COORDINATES = (
    "coordinate_transformation_mode=half_pixel|pytorch_half_pixel|align_corners|asymmetric"
)
NEAREST = "nearest_mode=round_prefer_floor|round_prefer_ceil|floor|ceil"
ALL_MODES = f"mode=nearest|linear|cubic, {NEAREST}, cubic_coeff_a=-0.75|-0.5, exclude_outside=0|1"
ATTRIBUTES = (
    *("mode", "coordinate_transformation_mode", "nearest_mode"),
    *("cubic_coeff_a", "extrapolation_value"),
)


def kernel(dims, axes, modes, by):
    """Each letter of `dims` is a size. Opset 13 has no `axes`, so `resized` fills in the others."""
    letters = [dims[axis] for axis in axes]
    positive = [f"{dim} > 0" for dim in dims]
    if by == "scales":
        target = f"scales: f32[{len(axes)}] in 0.1..=4, {COORDINATES}"
    else:
        positive += [f"new_{dim} > 0" for dim in letters]
        target = (
            f"roi: f32[{2 * len(axes)}] in -0.5..=1.5, "
            f"sizes=[{', '.join(f'new_{dim}' for dim in letters)}], "
            f"{COORDINATES}|tf_crop_and_resize, extrapolation_value=0.0|10.0"
        )
    return shapefuzz.kernel(
        f"Resize(x: f16|f32[{', '.join(dims)}], {target}, {modes}, axes={axes}) -> y "
        f"where {', '.join(positive)} varying parameters=fed|constant",
        arrays="numpy",
    )


def resized(x, axes, parameters, roi=None, scales=None, sizes=None, **case):
    def filled(given, others, dtype):
        if given is None:
            return None
        whole = np.array(others, dtype)
        whole[..., axes] = np.reshape(given, (*whole.shape[:-1], -1))
        return whole.ravel()

    inputs = [
        x,
        filled(roi, [[0] * x.ndim, [1] * x.ndim], np.float32),
        filled(scales, [1] * x.ndim, np.float32),
        filled(sizes, x.shape, np.int64),
    ]
    attributes = {name: case[name] for name in ATTRIBUTES}
    # ONNX Runtime takes this only for cubic, and the other modes do not depend on it.
    attributes["exclude_outside"] = case["exclude_outside"] if case["mode"] == "cubic" else 0
    return run("Resize", 13, inputs, 1, parameters, **attributes)


@kernel("nchw", [2, 3], ALL_MODES, "scales")
def test_images_by_scales(**case):
    return resized(**case)


@kernel("nchw", [2, 3], ALL_MODES, "sizes")
def test_images_by_sizes(**case):
    return resized(**case)


@kernel("hw", [0, 1], ALL_MODES, "sizes")
def test_matrix(**case):
    return resized(**case)


@kernel("nhwc", [1, 2], f"mode=nearest|linear, {NEAREST}", "sizes")
def test_channels_last(**case):
    return resized(**case)


@kernel("ncdhw", [2, 3, 4], f"mode=nearest|linear, {NEAREST}", "scales")
def test_volumes_by_scales(**case):
    return resized(**case)


@kernel("dhw", [0, 1, 2], f"mode=nearest|linear, {NEAREST}", "sizes")
def test_volume_by_sizes(**case):
    return resized(**case)


@kernel("nchw", [0, 1, 2, 3], NEAREST, "scales")
def test_nearest_on_every_axis(**case):
    return resized(**case)


@kernel("w", [0], NEAREST, "sizes")
def test_nearest_line(**case):
    return resized(**case)
