// The warp's instructions that came with sm_89 and sm_90.

#include "hopper.cuh"

CORRECT(one_lane_is_elected) {
  int* y = zeros<int>("y", 1);
  launch(1, 64, [=] __device__() {
    unsigned is_leader = 0;
    asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p; }"
                 : "=r"(is_leader));
    atomicAdd(y, is_leader);
  });
  CHECK(fetch(y) == 2);
}

// Lane l holds the elements 2 * l and 2 * l + 1 of each matrix.
CORRECT(matrices_stored) {
  auto* y = output<unsigned short>("y", 128);
  launch(1, 32, [=] __device__() {
    __shared__ __align__(16) unsigned short tiles[2][8][8];
    const unsigned lane = threadIdx.x, pair = 2 * lane | (2 * lane + 1) << 16;
    asm volatile("stmatrix.sync.aligned.m8n8.x1.shared.b16 [%0], {%1};" ::"r"(
                     shared_address(tiles[0][lane % 8])),
                 "r"(pair)
                 : "memory");
    asm volatile("stmatrix.sync.aligned.m8n8.x1.trans.shared.b16 [%0], {%1};" ::"r"(
                     shared_address(tiles[1][lane % 8])),
                 "r"(pair)
                 : "memory");
    for (unsigned at = lane; at < 128; at += 32) y[at] = tiles[at / 64][at / 8 % 8][at % 8];
  });
  CHECK(holds(y, 128, [](int at) { return at < 64 ? at : at % 8 * 8 + at / 8 % 8; }));
}

// Row r of A is all 1 + r / 8, in e4m3. Column c of B has 2 or 0.5 in e5m2, by its parity.
CORRECT(products_of_fp8) {
  float* y = output<float>("y", 128);
  launch(1, 32, [=] __device__() {
    const unsigned one = 0x38383838, two = 0x40404040,
                   b = threadIdx.x / 4 % 2 == 0 ? 0x40404040 : 0x38383838;
    float sums[4] = {};
    asm volatile(
        "mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e5m2.f32 {%0, %1, %2, %3}, {%4, %5, %4, %5}, {%6, %6}, {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(one), "r"(two), "r"(b));
    for (int index = 0; index < 4; ++index) y[4 * threadIdx.x + index] = sums[index];
  });
  constexpr float expected[] = {64, 16, 128, 32};
  CHECK(holds(y, 128, [&](int at) { return expected[at % 4]; }));
}

CORRECT(atomics_on_vectors) {
  float* y = zeros<float>("y", 2);
  launch(2, 3, [=] __device__() {
    asm volatile("red.global.add.v2.f32 [%0], {%1, %2};" ::"l"(y), "f"(1.F), "f"(2.F) : "memory");
  });
  CHECK(fetch(y, 0) == 6 && fetch(y, 1) == 12);
}
