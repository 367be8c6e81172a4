"""PyTorch's interpolation, padding and pooling on the CPU, each with its backward pass."""

import functools

import torch
import torch.nn.functional as F

import shapefuzz

kernel = functools.partial(shapefuzz.kernel, backward=True)
RESIZE = "Resize(x: bf16|f32[n, c, h, w] finite, sizes=[n, c, oh, ow]"
SIZES = "where n > 0, c > 0, h > 0, w > 0, oh > 0, ow > 0"
CORNERS = "coordinate_transformation_mode=half_pixel|align_corners"
LAYOUT = "varying memory=given|channels_last"


def laid_out(x, memory):
    return x if memory == "given" else x.movedim(1, -1).contiguous().movedim(-1, 1)


def resized(x, sizes, mode, coordinates, memory, **options):
    corners = coordinates == "align_corners"
    return F.interpolate(laid_out(x, memory), sizes, mode=mode, align_corners=corners, **options)


@kernel(f"{RESIZE}, mode=linear, {CORNERS}) -> y {SIZES} {LAYOUT}")
def test_upsample_bilinear2d(x, oh, ow, coordinate_transformation_mode, memory):
    return resized(x, (oh, ow), "bilinear", coordinate_transformation_mode, memory)


@kernel(f"{RESIZE}, mode=cubic, {CORNERS}) -> y {SIZES} {LAYOUT}")
def test_upsample_bicubic2d(x, oh, ow, coordinate_transformation_mode, memory):
    return resized(x, (oh, ow), "bicubic", coordinate_transformation_mode, memory)


@kernel(
    "Resize(x: f32[n, c, h, w] finite, sizes=[n, c, oh, ow], mode=linear|cubic, antialias=1, "
    f"exclude_outside=1, cubic_coeff_a=-0.5) -> y {SIZES} {LAYOUT}"
)
def test_upsample_antialiased(x, oh, ow, mode, memory):
    return resized(x, (oh, ow), f"bi{mode}", "half_pixel", memory, antialias=True)


@kernel(
    f"Resize(x: bf16|f32[n, c, d, h, w] finite, sizes=[n, c, od, oh, ow], mode=linear, {CORNERS}) "
    f"-> y {SIZES}, d > 0, od > 0 {LAYOUT}"
)
def test_upsample_trilinear3d(x, od, oh, ow, coordinate_transformation_mode, memory):
    return resized(x, (od, oh, ow), "trilinear", coordinate_transformation_mode, memory)


@kernel(f"{RESIZE}, mode=nearest, nearest_mode=round_prefer_ceil) -> y {SIZES} {LAYOUT}")
def test_upsample_nearest_exact2d(x, oh, ow, memory):
    return F.interpolate(laid_out(x, memory), (oh, ow), mode="nearest-exact")


@kernel(
    "Pad(x: bf16|f32[n, c, h, w], pads=[0, 0, top, left, 0, 0, bottom, right], mode=reflect) -> y "
    f"where c > 0, top < h, bottom < h, left < w, right < w {LAYOUT}"
)
def test_reflection_pad2d(x, top, left, bottom, right, memory):
    return F.pad(laid_out(x, memory), (left, right, top, bottom), "reflect")


def replicated(x, front, top, left, right):
    for dim, before, after in [(2, front, 0), (3, top, top), (4, left - 2, right - 2)]:
        x = x.index_select(
            dim, torch.arange(-before, x.shape[dim] + after).clamp(0, x.shape[dim] - 1)
        )
    return x


# The last axis may be cropped by up to two elements on each side.
@kernel(
    "Edge(x: bf16|f32[n, c, d, h, w], front=front, top=top, left=left, right=right) "
    "-> y: [n, c, d + front, h + 2 * top, w + left + right - 4] "
    f"where c > 0, d > 0, h > 0, w > 4 {LAYOUT}",
    reference=replicated,
)
def test_replication_pad3d(x, front, top, left, right, memory):
    return F.pad(laid_out(x, memory), (left - 2, right - 2, top, top, front, 0), "replicate")


def adaptive(x, sizes, reduce):
    for dim, size in enumerate(sizes, 2):
        length = x.shape[dim]
        ends = [(i * length // size, -(-(i + 1) * length // size)) for i in range(size)]
        x = torch.stack([reduce(x.narrow(dim, a, b - a), dim) for a, b in ends], dim)
    return x


@kernel(
    "Mean(x: bf16|f32[n, c, h, w], oh=oh, ow=ow) -> y: [n, c, oh, ow] "
    f"{SIZES}, oh <= 9, ow <= 9 {LAYOUT}",
    reference=lambda x, oh, ow: adaptive(x, (oh, ow), torch.mean),
)
def test_adaptive_avg_pool2d(x, oh, ow, memory):
    return F.adaptive_avg_pool2d(laid_out(x, memory), (oh, ow))


@kernel(
    "Most(x: bf16|f32[n, c, d, h, w] no_nan, od=od, oh=oh, ow=ow) -> y: [n, c, od, oh, ow] "
    f"{SIZES}, d > 0, 0 < od <= 5, oh <= 5, ow <= 5 {LAYOUT}",
    reference=lambda x, od, oh, ow: adaptive(x, (od, oh, ow), torch.amax),
)
def test_adaptive_max_pool3d(x, od, oh, ow, memory):
    return F.adaptive_max_pool3d(laid_out(x, memory), (od, oh, ow))


def sampled(x, grid, corners, border, h, w):
    def weights(at, size):
        at = (at + 1) / 2 * (size - 1) if corners else ((at + 1) * size - 1) / 2
        at = at.clamp(0, size - 1) if border else at
        return F.relu(1 - (at[..., None] - torch.arange(size)).abs())

    return torch.einsum(
        "nchw,nijh,nijw->ncij", x, weights(grid[..., 1], h), weights(grid[..., 0], w)
    )


@kernel(
    "Sample(x: f32|f64[n, c, h, w] finite, grid: f32|f64[n, oh, ow, 2] in -2..=2, corners=0|1, "
    f"border=0|1) -> y: [n, c, oh, ow] {SIZES}, h <= 20, w <= 20",
    reference=sampled,
)
def test_grid_sample(x, grid, corners, border):
    return F.grid_sample(x, grid, "bilinear", "border" if border else "zeros", bool(corners))
