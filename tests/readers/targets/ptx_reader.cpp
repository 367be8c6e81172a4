#include <algorithm>

#include "cudasim/lower/ptx/opcode.hpp"
#include "cudasim/lower/ptx/parser.hpp"
#include "tests/readers/targets/readers.hpp"

namespace shapefuzz {
namespace {

using namespace cudasim;

std::vector<std::string> ptx_seeds() {
  return {
      "fma.rn.ftz.f32 $0, $1, ${2:r}, 0f3F800000; // comment\nvadd4.u32.u32.u32.sat $0, $1, $2, $3;",
      "{ .reg .pred p, q; .reg .b32 r<4>;\nAGAIN${:uid}: setp.ltu.f32 p|q, $1, r3; /* ; */\n"
      "@!p bra AGAIN; }",
      "ld.global.nc.L2::128B.v2.f32 {$0, $1}, [$2+8]; .pragma \"nounroll\"; cvt.rni.s8.f32 $0, $1;",
      "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {$0, $1}, {$2}; dp4a.s32.s32 $0, $1, $2, $3;"};
}

bool is_arithmetic(const std::string& text) {
  try {
    PtxOpcode opcode(text);
    opcode.drop_cache_hints();
    if (opcode.name() == "mma") opcode.take_matrix_shape();
    const int lanes = opcode.take_arithmetic(opcode.name()).lanes;
    require(lanes == 1 || lanes == 2 || lanes == 4, "lanes divide a register evenly");
    return true;
  } catch (const UnsupportedPtx&) {
    return false;
  }
}

// Any text parses. What the simulator lacks is refused a statement at a time.
bool read_ptx(std::string_view bytes) {
  const std::vector<PtxStatement> statements = PtxParser().parse(bytes);
  require(statements.size() <= bytes.size(), "each statement has some text");
  return std::ranges::count_if(statements, is_arithmetic, &PtxStatement::opcode) > 0;
}

}  // namespace

const Reader ptx_reader{ptx_seeds, read_ptx};

}  // namespace shapefuzz
