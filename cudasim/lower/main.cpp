// This program turns the unoptimised device bitcode of one .cu file into bitcode for the host,
// which calls the simulator's hooks. steps.hpp lists the steps.
//
//   shapefuzz-lower IN.bc OUT.bc UNIT_SYMBOL [FILE:LINE]...
//
// UNIT_SYMBOL names the file's Unit table (abi.hpp). Races are allowed at each FILE:LINE.

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/IR/Module.h>

#include <array>
#include <cstdio>
#include <stdexcept>
#include <string>

#include "cudasim/lower/race_comments.hpp"
#include "cudasim/lower/steps.hpp"

namespace shapefuzz::cudasim {
namespace {

LLVMModuleRef read_bitcode(LLVMContextRef context, const std::string& path) {
  LLVMMemoryBufferRef buffer = nullptr;
  LLVMModuleRef module = nullptr;
  char* problem = nullptr;
  if (LLVMCreateMemoryBufferWithContentsOfFile(path.c_str(), &buffer, &problem) != 0) {
    throw std::runtime_error("cannot read " + path + ": " + problem);
  }
  if (LLVMParseBitcodeInContext2(context, buffer, &module) != 0) {
    throw std::runtime_error(path + " is not bitcode");
  }
  return module;
}

void set_host_target(LLVMModuleRef module) {
  LLVMInitializeNativeTarget();
  const char* triple = LLVMGetDefaultTargetTriple();
  LLVMTargetRef target = nullptr;
  char* problem = nullptr;
  if (LLVMGetTargetFromTriple(triple, &target, &problem) != 0) throw std::runtime_error(problem);
  LLVMTargetMachineRef machine = LLVMCreateTargetMachine(
      target, triple, "", "", LLVMCodeGenLevelLess, LLVMRelocPIC, LLVMCodeModelDefault);
  LLVMSetTarget(module, triple);
  LLVMSetModuleDataLayout(module, LLVMCreateTargetDataLayout(machine));
}

void run_passes(LLVMModuleRef module, const std::string& passes) {
  if (LLVMErrorRef error =
          LLVMRunPasses(module, passes.c_str(), nullptr, LLVMCreatePassBuilderOptions())) {
    throw std::runtime_error(LLVMGetErrorMessage(error));
  }
}

void lower(const std::string& input, const std::string& output, const std::string& unit_symbol) {
  LLVMModuleRef handle = read_bitcode(LLVMContextCreate(), input);
  llvm::Module& module = *llvm::unwrap(handle);
  set_host_target(handle);
  const std::vector<KernelFunction> kernels = retarget(module);
  lower_operations(module);
  mark_joins(module);
  define_unit(module, kernels, unit_symbol);

  // None of these passes merges, widens or moves an access, so each keeps its line. They do drop
  // loads whose values are unused, as a device compiler would. Small `#pragma unroll` loops are
  // unrolled, which puts the arrays that they index in registers, where their uses can be followed.
  const std::array options = {"", "-unroll-threshold=1", "-pragma-unroll-threshold=400"};
  LLVMParseCommandLineOptions(options.size(), options.data(), nullptr);
  const std::string simplify = "sroa,instsimplify,simplifycfg";
  run_passes(handle, "verify,globaldce,cgscc(inline,function(" + simplify +
                         ",loop(loop-unroll-full)," + simplify + ",adce)),globaldce");
  for (llvm::Function& function : module) {
    // retarget gave this attribute to all device code except libdevice's arithmetic.
    if (!function.hasFnAttribute(llvm::Attribute::SanitizeAddress)) continue;
    lower_exits(function);
    identify_barriers(function);
    hook_accesses(function);
  }
  run_passes(handle, "function(adce),verify");
  if (LLVMWriteBitcodeToFile(handle, output.c_str()) != 0) {
    throw std::runtime_error("cannot write " + output);
  }
}

}  // namespace
}  // namespace shapefuzz::cudasim

int main(int argc, char** argv) {
  try {
    if (argc < 4) {
      throw std::runtime_error("usage: shapefuzz-lower IN.bc OUT.bc UNIT_SYMBOL [FILE:LINE]...");
    }
    for (int index = 4; index < argc; ++index) shapefuzz::cudasim::allow_race_at(argv[index]);
    shapefuzz::cudasim::lower(argv[1], argv[2], argv[3]);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "shapefuzz-lower: %s\n", error.what());
    return 1;
  }
}
