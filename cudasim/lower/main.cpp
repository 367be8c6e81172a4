// This program turns the device code of one .cu file into bitcode for the host, which calls the
// simulator's hooks. The input is clang's unoptimised bitcode, or a PTX module. steps.hpp lists the
// steps.
//
//   shapefuzz-lower IN.bc|IN.ptx OUT.bc UNIT_SYMBOL [OPTION]...
//
// UNIT_SYMBOL names the file's Unit table (abi.hpp).

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>

#include <cstdio>
#include <stdexcept>
#include <string>

#include "cudasim/lower/ptx/module.hpp"
#include "cudasim/lower/race_comments.hpp"
#include "cudasim/lower/steps.hpp"

namespace shapefuzz::cudasim {
namespace {

namespace cl = llvm::cl;

cl::opt<std::string> input_file(cl::Positional, cl::Required);
cl::opt<std::string> output_file(cl::Positional, cl::Required);
cl::opt<std::string> unit_symbol(cl::Positional, cl::Required);
cl::list<std::string> allowed_races("allow-race",
                                    cl::desc("A FILE:LINE at which races are allowed"));
cl::opt<std::string> host_file("host-bitcode",
                               cl::desc("Fail if this registers a kernel that the input lacks"));
cl::opt<std::string> ptxas_log("ptxas-log", cl::desc("The output of ptxas -v"));
// These are as in BuildOptions.
cl::opt<int> architecture_option("sm", cl::init(BuildOptions().architecture));
cl::opt<bool> ftz_option("ftz");
cl::opt<bool> approximate_division_option("approx-div");
cl::opt<bool> precise_division_option("prec-div", cl::init(true));
cl::opt<bool> precise_square_root_option("prec-sqrt", cl::init(true));
cl::opt<bool> fmad_option("fmad", cl::init(true));

std::unique_ptr<llvm::MemoryBuffer> contents_of(const std::string& path) {
  auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer) throw std::runtime_error("cannot read " + path + ": " + buffer.getError().message());
  return std::move(*buffer);
}

LLVMModuleRef read_bitcode(LLVMContextRef context, const std::string& path) {
  LLVMModuleRef module = nullptr;
  if (LLVMParseBitcodeInContext2(context, llvm::wrap(contents_of(path).get()), &module) != 0) {
    throw std::runtime_error(path + " is not bitcode");
  }
  return module;
}

BuildOptions read_options() {
  BuildOptions options = {architecture_option,         ftz_option,
                          approximate_division_option, precise_division_option,
                          precise_square_root_option,  fmad_option};
  if (ptxas_log.empty()) return options;
  const auto log = contents_of(ptxas_log);
  llvm::SmallVector<llvm::StringRef> reports, match;
  log->getBuffer().split(reports, "Compiling entry function '");
  for (const llvm::StringRef report : llvm::drop_begin(reports)) {
    if (llvm::Regex("Used ([0-9]+) registers").match(report, &match))
      match[1].getAsInteger(10, options.registers[report.split('\'').first.str()]);
  }
  return options;
}

// Code that tests __CUDA_ARCH__ can make the host pass choose another overload of a kernel than the
// device pass did. nvcc settles that, and clang does not.
void require_kernels_of(const llvm::Module& host, const llvm::Module& device) {
  const llvm::Function* registration = host.getFunction("__cudaRegisterFunction");
  if (registration == nullptr) return;
  for (const llvm::User* call : registration->users()) {
    const auto* text = llvm::cast<llvm::GlobalVariable>(call->getOperand(2));
    const llvm::StringRef name =
        llvm::cast<llvm::ConstantDataArray>(text->getInitializer())->getAsCString();
    if (device.getFunction(name) == nullptr)
      throw std::runtime_error("the device pass did not compile the kernel " + name.str());
  }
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

void lower(const BuildOptions& options) {
  LLVMContextRef context = LLVMContextCreate();
  const bool is_ptx = llvm::StringRef(input_file).ends_with(".ptx");
  LLVMModuleRef handle = is_ptx ? LLVMModuleCreateWithNameInContext("ptx", context)
                                : read_bitcode(context, input_file);
  llvm::Module& module = *llvm::unwrap(handle);
  set_host_target(handle);
  if (is_ptx) translate_ptx_module(contents_of(input_file)->getBuffer(), module);
  if (!host_file.empty())
    require_kernels_of(*llvm::unwrap(read_bitcode(context, host_file)), module);
  const std::vector<KernelFunction> kernels = retarget(module);
  lower_operations(module, options);
  mark_joins(module);
  define_unit(module, kernels, unit_symbol, options);

  // None of these passes merges, widens or moves an access, so each keeps its line. They do drop
  // loads whose values are unused, as a device compiler would. Small `#pragma unroll` loops are
  // unrolled, which puts the arrays that they index in registers, where their uses can be followed.
  const std::string simplify = "sroa,instsimplify,simplifycfg";
  run_passes(handle, "verify,globaldce,cgscc(inline,function(" + simplify +
                         ",loop(loop-unroll-full)," + simplify + ",adce)),globaldce");
  for (llvm::Function& function : module) {
    // retarget gave this attribute to all device code except libdevice's arithmetic.
    if (!function.hasFnAttribute(llvm::Attribute::SanitizeAddress)) continue;
    follow_arithmetic_flags(function, options);
    lower_exits(function);
    identify_barriers(function, is_ptx);
    hook_accesses(function);
  }
  run_passes(handle, "function(adce),verify");
  if (LLVMWriteBitcodeToFile(handle, output_file.c_str()) != 0) {
    throw std::runtime_error("cannot write " + output_file);
  }
}

}  // namespace
}  // namespace shapefuzz::cudasim

int main(int argc, char** argv) {
  try {
    using namespace shapefuzz::cudasim;
    std::vector<const char*> words(argv, argv + argc);
    // These make LLVM unroll a loop only if it is small and has `#pragma unroll`.
    words.insert(words.end(), {"-unroll-threshold=1", "-pragma-unroll-threshold=400"});
    cl::ParseCommandLineOptions(words.size(), words.data());
    for (const std::string& place : allowed_races) allow_race_at(place);
    lower(read_options());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "shapefuzz-lower: %s\n", error.what());
    return 1;
  }
}
