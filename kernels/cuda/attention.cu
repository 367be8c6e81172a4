// Fused Attention, which never stores the scores. Each warp of a block has one query. The block
// brings keys and values through shared memory a tile at a time, and a lane scores one key of the
// tile. The softmax is online: the sums so far are rescaled whenever the largest score grows.

#include <shapefuzz/shapefuzz.hpp>

#include "kernels/cuda/arithmetic.cuh"
#include "kernels/cuda/launch.cuh"

namespace kernels {
namespace {

constexpr int max_depth = 64;
constexpr int max_queries_per_block = 4;
constexpr int outputs_per_lane = max_depth / warp_size;

struct Heads {
  int64_t count;  // Of query heads, in all batches.
  int64_t group;  // How many of them share a head of keys and values.
  int64_t queries;
  int64_t keys;
  int depth;
  int value_depth;
  float scale;
  bool is_causal;
};

// The padding spreads a column over the banks.
using Tile = float[warp_size][max_depth + 1];

template <class T>
__device__ void load_tile(Tile& tile, const T* source, int rows, int depth) {
  for (int row = threadIdx.y; row < rows; row += blockDim.y) {
    for (int at = threadIdx.x; at < depth; at += warp_size)
      tile[row][at] = widen(source[row * depth + at]);
  }
}

class OnlineSoftmax {
 public:
  // Each of the first `count` lanes has the score of its row of `values`.
  __device__ void add(float score, int count, const Tile& values, int depth) {
    __shared__ float weights[max_queries_per_block][warp_size];
    const float largest = fmaxf(
        largest_, reduce_lanes(score, warp_size, [](float a, float b) { return fmaxf(a, b); }));
    const float shrink = expf(largest_ - largest);
    const float weight = weights[threadIdx.y][threadIdx.x] = expf(score - largest);
    largest_ = largest;
    total_ = total_ * shrink + sum_lanes(weight, warp_size);
    __syncwarp();
    for (int part = 0, at = threadIdx.x; at < depth; ++part, at += warp_size) {
      sums_[part] *= shrink;
      for (int row = 0; row < count; ++row)
        sums_[part] += weights[threadIdx.y][row] * values[row][at];
    }
  }

  template <class T>
  __device__ void store(T* y, int depth) const {
    for (int part = 0, at = threadIdx.x; at < depth; ++part, at += warp_size) {
      y[at] = static_cast<T>(sums_[part] / total_);
    }
  }

 private:
  float largest_ = -INFINITY;
  float total_ = 0;
  float sums_[outputs_per_lane] = {};
};

template <class T>
__global__ void attend(Heads heads, const T* q, const T* k, const T* v, T* y) {
  __shared__ Tile keys;
  __shared__ Tile values;
  const int64_t blocks_per_head = divide_rounding_up(heads.queries, blockDim.y);
  for (int64_t number = blockIdx.x; number < heads.count * blocks_per_head; number += gridDim.x) {
    const int64_t head = number / blocks_per_head;
    const int64_t first_query = number % blocks_per_head * blockDim.y;
    const int64_t query = first_query + threadIdx.y;
    const int64_t row = head * heads.queries + query;
    const auto keys_for = [&](int64_t step) {
      return heads.is_causal ? min(step + 1, heads.keys) : heads.keys;
    };
    const int64_t block_keys = keys_for(first_query + blockDim.y - 1);
    const int64_t own_keys = query < heads.queries ? keys_for(query) : 0;

    OnlineSoftmax softmax;
    for (int64_t start = 0; start < block_keys; start += warp_size) {
      const int64_t first_key = head / heads.group * heads.keys + start;
      const int loaded = min(block_keys - start, int64_t{warp_size});
      load_tile(keys, k + first_key * heads.depth, loaded, heads.depth);
      load_tile(values, v + first_key * heads.value_depth, loaded, heads.value_depth);
      __syncthreads();
      if (start < own_keys) {
        const int seen = min(own_keys - start, int64_t{warp_size});
        float product = 0;
        for (int at = 0; threadIdx.x < seen && at < heads.depth; ++at) {
          product += widen(q[row * heads.depth + at]) * heads.scale * keys[threadIdx.x][at];
        }
        softmax.add(threadIdx.x < seen ? product : -INFINITY, seen, values, heads.value_depth);
      }
      __syncthreads();
    }
    if (own_keys > 0) softmax.store(y + row * heads.value_depth, heads.value_depth);
  }
}

}  // namespace

SHAPEFUZZ_KERNEL(Attention,
                 "Attention(q: f16|bf16|f32[batch, heads * group, queries, depth], "
                 "k: f16|bf16|f32[batch, heads, keys, depth], "
                 "v: f16|bf16|f32[batch, heads, keys, value_depth], is_causal=0|1) -> y "
                 "where heads > 0, group > 0, keys > 0, 0 < depth <= 64, value_depth <= 64") {
  if (call.dtype("v") != call.dtype("q")) call.unsupported("v has another type than q");
  if (call.elements("y") == 0) return;
  const Heads heads = {.count = call["batch"] * call["heads"] * call["group"],
                       .group = call["group"],
                       .queries = call["queries"],
                       .keys = call["keys"],
                       .depth = static_cast<int>(call["depth"]),
                       .value_depth = static_cast<int>(call["value_depth"]),
                       .scale = 1 / sqrtf(call["depth"]),
                       .is_causal = call.attr("is_causal") != 0};
  const dim3 block(warp_size, min(heads.queries, int64_t{max_queries_per_block}));
  with_model_float_type(call.dtype("q"), [&]<class T>(T) {
    launch_blocks(attend<T>, heads.count * divide_rounding_up(heads.queries, block.y), block, heads,
                  call.in<T>("q"), call.in<T>("k"), call.in<T>("v"), call.out<T>("y"));
  });
}

}  // namespace kernels
