#include "cudasim/lower/nvvm_intrinsics.hpp"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <array>

namespace shapefuzz::cudasim {
namespace {

struct Rule {
  const char* pattern;
  const char* replacement;
};

// These rules rewrite NVVM's spellings of types and operations towards PTX's. All apply, in order.
constexpr auto spellings = std::to_array<Rule>({
    {R"(\.p[0-9]$)", ""},
    {R"(\.f$)", ".f32"},
    {R"(\.d$)", ".f64"},
    {R"(\.i$)", ".s32"},
    {R"(\.ui$)", ".u32"},
    {R"(\.ll$)", ".s64"},
    {R"(\.ull$)", ".u64"},
    {R"(^f(abs|min|max)\.)", R"(\1.)"},
    {R"(^mulhi)", "mul.hi"},
    {R"(^atomic\.load\.(inc|dec)\.32$)", R"(atomic.\1.u32)"},
    {R"(^atomic\.(inc|dec)\.gen\.i\.([a-z]+).*)", R"(atomic.\1.\2.u32)"},
    {R"(^atomic\.([a-z]+)\.gen\.i\.([a-z]+)\.i)", R"(atomic.\1.\2.s)"},
    {R"(^atomic\.([a-z]+)\.gen\.f\.([a-z]+))", R"(atomic.\1.\2)"},
    {R"(^read\.ptx\.sreg\.cluster\.)", "read.ptx.sreg.cluster_"},
    // Conversions, such as f2ui.rz.ftz, become cvt.rzi.ftz.<ui>.<f>.
    {R"(^([fd])2(u?i|u?ll)\.(r[nzmp])(.*))", R"(cvt.\3i\4.<\2>.<\1>)"},
    {R"(^(u?i|u?ll|f|d)2([fdh])\.(r[nzmp].*))", R"(cvt.\3.<\2>.<\1>)"},
    {"<i>", "s32"},
    {"<ui>", "u32"},
    {"<ll>", "s64"},
    {"<ull>", "u64"},
    {"<h>", "f16"},
    {"<f>", "f32"},
    {"<d>", "f64"},
    {R"(^floor(.*)(\.f..)$)", R"(cvt.rmi\1\2\2)"},
    {R"(^ceil(.*)(\.f..)$)", R"(cvt.rpi\1\2\2)"},
    {R"(^trunc(.*)(\.f..)$)", R"(cvt.rzi\1\2\2)"},
    {R"(^round(.*)(\.f..)$)", R"(cvt.rni\1\2\2)"},
    {R"(^saturate(.*)(\.f..)$)", R"(cvt.sat\1\2\2)"},
});

// These rules give the PTX statement, and the first that matches the whole name is used. Two words
// are ours and not PTX's: `.syncthreads` marks a barrier that all threads must reach at the same
// call, and `.group` marks one that they may reach at different calls. Barriers have two sets of
// rules because LLVM 21 renamed them.
constexpr auto translations = std::to_array<Rule>({
    {R"(read\.ptx\.sreg\.warpsize)", "mov.u32 $0, WARP_SZ"},
    {R"(read\.ptx\.sreg\.lanemask\.(..))", R"(mov.u32 $0, %lanemask_\1)"},
    {R"(read\.ptx\.sreg\.(.*))", R"(mov.u64 $0, %\1)"},
    {R"((cvt|abs|rcp|r?sqrt|ex2|lg2|sin|cos|tanh)(\..*))", R"(\1\2 $0, $1)"},
    {R"((add|mul|div|min|max)(\..*))", R"(\1\2 $0, $1, $2)"},
    {R"((fma|sad)(\..*))", R"(\1\2 $0, $1, $2, $3)"},
    {R"((prmt|fns))", R"(\1.b32 $0, $1, $2, $3)"},
    {R"(lohi\.i2d)", "mov.b64 $0, {$1, $2}"},
    {R"(d2i\.lo)", "mov.b64 {$0, _}, $1"},
    {R"(d2i\.hi)", "mov.b64 {_, $0}, $1"},
    {R"(barrier0)", "bar.sync.syncthreads 0"},
    {R"(barrier0\.([a-z]+))", R"(bar.red.\1.syncthreads $0, 0, $1)"},
    {R"(barrier\.cta\.sync\.aligned\.all)", "bar.sync.syncthreads $0"},
    {R"(barrier\.cta\.red\.([a-z]+)\.aligned\.all)", R"(bar.red.\1.syncthreads $0, $1, $2)"},
    {R"(barrier\.(sync|cta\.sync\.all))", "bar.sync.group $0"},
    {R"(bar\.sync|barrier\.n)", "bar.sync $0"},
    {R"(barrier|barrier\.sync\.cnt|barrier\.cta\.sync.*\.count)", "bar.sync $0, $1"},
    {R"(bar\.warp\.sync)", "bar.warp.sync $0"},
    {R"(barrier\.cluster\..*|fence\..*)", R"(\0)"},
    {R"(mapa.*)", R"(\0.u64 $0, $1, $2)"},
    {R"(getctarank.*)", R"(\0.u64 $0, $1)"},
    {R"(is_explicit_cluster|is\.explicit\.cluster)", "mov.pred $0, %is_explicit_cluster"},
    {R"(setmaxnreg\..*)", R"(\0 $0)"},
    {R"(activemask)", "activemask.b32 $0"},
    {R"((shfl\.sync\.[a-z]+)\.[if]32)", R"(\1.b32 $0, $2, $3, $4, $1)"},
    {R"((shfl\.sync\.[a-z]+)\.[if]32p)", R"(\1.b32 $0|$1, $3, $4, $5, $2)"},
    {R"(vote\.([a-z]+)\.sync)", R"(vote.sync.\1 $0, $2, $1)"},
    {R"(match\.any\.sync\.i(..))", R"(match.any.sync.b\1 $0, $2, $1)"},
    {R"(match\.all\.sync\.i(..)p)", R"(match.all.sync.b\1 $0|$1, $3, $2)"},
    {R"(redux\.sync\.u([a-z]+))", R"(redux.sync.\1.u32 $0, $1, $2)"},
    {R"(redux\.sync\.([a-z]+))", R"(redux.sync.\1.s32 $0, $1, $2)"},
    {R"(membar\.[a-z]+)", R"(\0)"},
    {R"((cp\.async(\.bulk)?\.(commit|wait))\.(group|all)(\.read)?)", R"(\1_\4\5 $0)"},
    {R"(cp\.async\.c[ag]\.shared\.global\.([0-9]+))", R"(cp.async.shared.global [$0], [$1], \1)"},
    {R"(cp\.async\.c[ag]\.shared\.global\.([0-9]+)\.s)",
     R"(cp.async.shared.global [$0], [$1], \1, $2)"},
    {R"(cp\.async\.mbarrier\..*)", R"(\0 [$0])"},
    {R"(mbarrier\.(init|inval)(\.shared)?)", R"(\0 [$0], $1)"},
    {R"(mbarrier\.arrive(\.shared)?)", R"(\0 $0, [$1])"},
    {R"(mbarrier\.arrive\.noComplete(\.shared)?)", R"(\0 $0, [$1], $2)"},
    {R"(mbarrier\.test\.wait(\.shared)?)", R"(mbarrier.test_wait\1 $0, [$1], $2)"},
    {R"(f2tf32\.rna)", "cvt.rna.tf32.f32 $0, $1"},
    {R"(nanosleep)", "nanosleep.u32 $0"},
    {R"(isspacep\.shared\.cluster)", "isspacep.shared::cluster $0, $1"},
    {R"(isspacep\.[a-z]+)", R"(\0 $0, $1)"},
    {R"(atomic\.(cas\..*))", R"(atom.\1 $0, [$1], $2, $3)"},
    {R"(atomic\.(.*))", R"(atom.\1 $0, [$1], $2)"},
});

std::string vector_of(int first, int count) {
  std::string text = "{$" + std::to_string(first);
  for (int index = 1; index < count; ++index) text += ", $" + std::to_string(first + index);
  return text + "}";
}

// A wmma intrinsic is already named like its PTX opcode, so only its operands need arranging. A
// store has no results, a load has two arguments, and a product has more.
std::string ptx_of_wmma(std::string_view name, int results, int arguments) {
  const std::string opcode = llvm::Regex(R"(\.stride(\.[a-z0-9]+)\.p[0-9]$)").sub("\\1", name);
  const std::string stride = ", $" + std::to_string(results + arguments - 1);
  if (results == 0) return opcode + " [$0], " + vector_of(1, arguments - 2) + stride;
  const std::string start = opcode + " " + vector_of(0, results) + ", ";
  if (arguments > 2) return start + vector_of(results, arguments);
  return start + "[$" + std::to_string(results) + "]" + stride;
}

}  // namespace

std::string ptx_of_intrinsic(std::string_view name, int results, int arguments) {
  if (name.starts_with("wmma.")) return ptx_of_wmma(name, results, arguments);
  std::string spelled(name);
  for (const Rule& rule : spellings) {
    spelled = llvm::Regex(rule.pattern).sub(rule.replacement, spelled);
  }
  for (const Rule& rule : translations) {
    const llvm::Regex pattern(rule.pattern);
    llvm::SmallVector<llvm::StringRef> match;
    if (pattern.match(spelled, &match) && match[0] == spelled) {
      return pattern.sub(rule.replacement, spelled);
    }
  }
  return "nvvm." + std::string(name);
}

}  // namespace shapefuzz::cudasim
