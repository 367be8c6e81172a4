// Prints what PTX instructions give on hard operands, a line for each instruction. Built by nvcc it
// is a program for a real GPU, and by shapefuzz, a kernel that writes the file named by $TABLE.

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

// The bits of a float with this many bits of exponent and of fraction: zeros, the least and
// greatest subnormals, the least normal, 1 and its successor, -1.5, 2.5, a third, the greatest,
// infinity and NaN.
template <class T>
std::vector<T> hard_floats(int exponent, int fraction) {
  const T unit = T{1} << fraction;
  const T sign = unit << exponent;
  const T one = sign / 2 - unit;
  const T infinity = sign - unit;
  return {0,
          sign,
          1,
          T(unit - 1),
          unit,
          one,
          T(one + 1),
          T(sign + one + unit / 2),
          T(one + unit + unit / 4),
          T(one - 2 * unit + unit / 3),
          T(infinity - 1),
          T(sign + infinity),
          T(infinity + unit / 2)};
}

const std::vector<std::uint16_t> f16 = hard_floats<std::uint16_t>(5, 10);
const std::vector<std::uint16_t> bf16 = hard_floats<std::uint16_t>(8, 7);
const std::vector<std::uint32_t> f32 = hard_floats<std::uint32_t>(8, 23);
const std::vector<std::uint64_t> f64 = hard_floats<std::uint64_t>(11, 52);
const std::vector<std::uint32_t> b32 = {
    0, 1, 3, 31, 32, 33, 0x1ff, 0x1000001, 0x7fffffff, 0x80000000, 0x89abcdef, 0xffffffff};

// The thread with operands i and j gets i + j as its third.
template <class In, class Out, class Instruction>
__global__ void apply(const In* operands, Out* results, Instruction instruction) {
  const unsigned count = blockDim.x;
  results[blockIdx.x * count + threadIdx.x] = instruction(
      operands[threadIdx.x], operands[blockIdx.x], operands[(threadIdx.x + blockIdx.x) % count]);
}

template <class Out, class In, class Instruction>
void print_line(std::FILE* table, const char* name, bool is_unary, const std::vector<In>& operands,
                Instruction instruction) {
  std::vector<Out> results(operands.size() * (is_unary ? 1 : operands.size()));
  In* in = nullptr;
  Out* out = nullptr;
  cudaMalloc(&in, operands.size() * sizeof(In));
  cudaMalloc(&out, results.size() * sizeof(Out));
  cudaMemcpy(in, operands.data(), operands.size() * sizeof(In), cudaMemcpyHostToDevice);
  apply<<<results.size() / operands.size(), operands.size()>>>(in, out, instruction);
  if (cudaMemcpy(results.data(), out, results.size() * sizeof(Out), cudaMemcpyDeviceToHost) !=
          cudaSuccess ||
      cudaGetLastError() != cudaSuccess) {
    std::fprintf(stderr, "cannot run %s: is there a GPU of sm_80 or later?\n", name);
    std::exit(2);
  }
  cudaFree(in);
  cudaFree(out);
  std::fputs(name, table);
  for (const Out result : results)
    std::fprintf(table, "\t%llu", static_cast<unsigned long long>(result));
  std::fputc('\n', table);
}

}  // namespace

// Registers are named by their constraints: h has 16 bits, r has 32 and l has 64.
#define TYPE_h std::uint16_t
#define TYPE_r std::uint32_t
#define TYPE_l std::uint64_t
#define LINE(name, is_unary, text, out, in, operands)                                  \
  print_line<TYPE_##out>(table, name, is_unary, operands,                              \
                         [] __device__(TYPE_##in a, TYPE_##in b, TYPE_##in c) {        \
                           TYPE_##out result = 0;                                      \
                           asm(name text : "=" #out(result) : #in(a), #in(b), #in(c)); \
                           return result;                                              \
                         })
#define ONE(name, out, in, operands) LINE(name, true, " %0, %1;", out, in, operands)
#define TWO(name, out, in, operands) LINE(name, false, " %0, %1, %2;", out, in, operands)
#define THREE(name, out, in, operands) LINE(name, false, " %0, %1, %2, %3;", out, in, operands)

void print_table(std::FILE* table) {
  TWO("add.rn.f32", r, r, f32);
  TWO("add.rz.ftz.f32", r, r, f32);
  TWO("add.rm.sat.f32", r, r, f32);
  TWO("mul.rp.f32", r, r, f32);
  TWO("div.rn.f32", r, r, f32);
  TWO("div.approx.f32", r, r, f32);
  TWO("div.full.f32", r, r, f32);
  TWO("min.f32", r, r, f32);
  TWO("max.NaN.f32", r, r, f32);
  TWO("cvt.rn.f16x2.f32", r, r, f32);
  THREE("fma.rn.f32", r, r, f32);
  THREE("fma.rz.ftz.f32", r, r, f32);
  ONE("sqrt.rn.f32", r, r, f32);
  ONE("rcp.rn.f32", r, r, f32);
  ONE("rcp.approx.ftz.f32", r, r, f32);
  ONE("rsqrt.approx.f32", r, r, f32);
  ONE("ex2.approx.f32", r, r, f32);
  ONE("lg2.approx.f32", r, r, f32);
  ONE("sin.approx.f32", r, r, f32);
  ONE("tanh.approx.f32", r, r, f32);
  ONE("cvt.rni.f32.f32", r, r, f32);
  ONE("cvt.rzi.s32.f32", r, r, f32);
  ONE("cvt.rni.u32.f32", r, r, f32);
  ONE("cvt.rna.tf32.f32", r, r, f32);
  ONE("cvt.rn.f16.f32", h, r, f32);
  ONE("cvt.rz.f16.f32", h, r, f32);
  ONE("cvt.rn.bf16.f32", h, r, f32);
  ONE("cvt.rn.relu.f16.f32", h, r, f32);
  ONE("cvt.rzi.s64.f32", l, r, f32);
  TWO("add.f16", h, h, f16);
  TWO("mul.ftz.f16", h, h, f16);
  TWO("min.f16", h, h, f16);
  THREE("fma.rn.f16", h, h, f16);
  THREE("fma.rn.bf16", h, h, bf16);
  TWO("add.rm.f64", l, l, f64);
  TWO("div.rn.f64", l, l, f64);
  TWO("max.f64", l, l, f64);
  ONE("cvt.rn.f32.f64", r, l, f64);
  ONE("cvt.rzi.s32.f64", r, l, f64);
  TWO("add.sat.s32", r, r, b32);
  TWO("mul.hi.s32", r, r, b32);
  TWO("mul.hi.u32", r, r, b32);
  TWO("shl.b32", r, r, b32);
  TWO("shr.s32", r, r, b32);
  THREE("bfe.s32", r, r, b32);
  THREE("prmt.b32", r, r, b32);
  THREE("shf.l.wrap.b32", r, r, b32);
  THREE("shf.r.clamp.b32", r, r, b32);
  THREE("sad.s32", r, r, b32);
  THREE("dp4a.s32.s32", r, r, b32);
  ONE("clz.b32", r, r, b32);
  ONE("bfind.s32", r, r, b32);
  ONE("brev.b32", r, r, b32);
  ONE("cvt.rn.f32.s32", r, r, b32);
  ONE("cvt.rz.f32.u32", r, r, b32);
}

#if __has_include(<shapefuzz/shapefuzz.hpp>)
#include <shapefuzz/shapefuzz.hpp>

SHAPEFUZZ_KERNEL(instructions, "Neg(x: f32[1]) -> y") {
  apply<<<1, 1>>>(call.in<float>("x"), call.out<float>("y"),
                  [] __device__(float x, float, float) { return -x; });
  std::FILE* table = std::fopen(std::getenv("TABLE"), "w");
  print_table(table);
  std::fclose(table);
}
#else
int main() { print_table(stdout); }
#endif
