// This program turns the device code of one .cu file into bitcode for the host, which calls the
// simulator's hooks. The input is clang's unoptimised bitcode, or a PTX module. steps.hpp lists the
// steps.
//
//   shapefuzz-lower IN.bc|IN.ptx OUT.bc UNIT_SYMBOL [OPTION]...
//
// UNIT_SYMBOL names the file's Unit table (abi.hpp). With --constraints, the first argument is the
// text of one asm statement, and the symbol names the function that is made of it (assembly.hpp).

#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>

#include <cstdio>
#include <stdexcept>
#include <string>

#include "cudasim/abi.hpp"
#include "cudasim/lower/assembly.hpp"
#include "cudasim/lower/deferred_kernels.hpp"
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
cl::opt<std::string> host_file(
    "host-bitcode", cl::desc("The file's host code. With it, fail if nvcc would do better"));
cl::opt<std::string> ptxas_log("ptxas-log", cl::desc("The output of ptxas -v"));
cl::opt<std::string> constraints_option("constraints");
cl::opt<std::string> only_kernel("only", cl::desc("Lower this one kernel, which was deferred"));
// These are as in Unit. Without them, no kernel is deferred.
cl::opt<std::string> kernel_script("kernel-script");
cl::opt<std::string> kernel_folder("kernel-folder");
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

// Reads the bodies of functions only as they are asked for.
llvm::Module& open_bitcode(llvm::LLVMContext& context, const std::string& path) {
  auto module = llvm::getOwningLazyBitcodeModule(contents_of(path), context);
  if (!module) throw std::runtime_error(path + " is not bitcode");
  return *module->release();
}

llvm::Module& read_bitcode(llvm::LLVMContext& context, const std::string& path) {
  llvm::Module& module = open_bitcode(context, path);
  llvm::cantFail(module.materializeAll());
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

// The registers of a wgmma can be checked only if its accumulators are not in an array in memory,
// which takes nvcc's optimiser.
void refuse_wgmma(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      const auto* assembly =
          call == nullptr ? nullptr : llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand());
      if (assembly != nullptr &&
          llvm::StringRef(assembly->getAsmString()).contains("wgmma.mma_async"))
        throw std::runtime_error("a file with wgmma is left to nvcc");
    }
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

void write_output(LLVMModuleRef module) {
  run_passes(module, "function(adce),verify");
  if (LLVMWriteBitcodeToFile(module, output_file.c_str()) != 0) {
    throw std::runtime_error("cannot write " + output_file);
  }
}

void lower(BuildOptions options) {
  llvm::LLVMContext& context = *llvm::unwrap(LLVMContextCreate());
  const bool is_ptx = llvm::StringRef(input_file).ends_with(".ptx");
  llvm::Module& module =
      is_ptx ? *llvm::unwrap(LLVMModuleCreateWithNameInContext("ptx", llvm::wrap(&context)))
      : only_kernel.empty() ? read_bitcode(context, input_file)
                            : open_bitcode(context, input_file);
  if (!only_kernel.empty()) keep_only_kernel(module, only_kernel);
  LLVMModuleRef handle = llvm::wrap(&module);
  set_host_target(handle);
  if (is_ptx) translate_ptx_module(contents_of(input_file)->getBuffer(), module);
  if (!host_file.empty()) {
    refuse_wgmma(module);
    require_kernels_of(read_bitcode(context, host_file), module);
  }
  std::vector<KernelFunction> kernels = retarget(module);
  if (!kernel_script.empty() && defer_kernels(module, kernels)) {
    options.kernel_script = kernel_script;
    options.kernel_folder = kernel_folder;
  }
  lower_operations(module, options);
  mark_joins(module);
  define_unit(module, kernels, unit_symbol, options);
  if (!only_kernel.empty()) {
    llvm::GlobalVariable& unit = *module.getNamedGlobal(unit_symbol);
    unit.setVisibility(llvm::GlobalValue::DefaultVisibility);
    unit.setName(deferred_unit_symbol);
  }

  // None of these passes merges, widens or moves an access, so each keeps its line. They do drop
  // loads whose values are unused, as a device compiler would. Small `#pragma unroll` loops are
  // unrolled, which puts the arrays that they index in registers, where their uses can be followed.
  const std::string simplify = "sroa,instsimplify,simplifycfg";
  run_passes(handle, "verify,globaldce,cgscc(inline,function(" + simplify +
                         ",loop(loop-unroll-full)," + simplify + ",adce)),globaldce");
  for (llvm::Function& function : module) forward_members(function);
  run_passes(handle, "function(adce," + simplify + ",adce)");
  for (llvm::Function& function : module) {
    // retarget gave this attribute to all device code except libdevice's arithmetic.
    if (!function.hasFnAttribute(llvm::Attribute::SanitizeAddress)) continue;
    follow_arithmetic_flags(function, options);
    lower_exits(function);
    identify_barriers(function, is_ptx);
    check_product_registers(function);
    hook_accesses(function);
    inline_repeatable_reads(function);
  }
  write_output(handle);
}

void lower_assembly(const BuildOptions& options) {
  LLVMModuleRef handle = LLVMModuleCreateWithName("assembly");
  llvm::Module& module = *llvm::unwrap(handle);
  set_host_target(handle);
  define_assembly(module, unit_symbol, input_file, constraints_option);
  lower_operations(module, options);
  require_pure(*module.getFunction(unit_symbol));
  write_output(handle);
}

}  // namespace
}  // namespace shapefuzz::cudasim

int main(int argc, char** argv) {
  try {
    using namespace shapefuzz::cudasim;
    std::vector<const char*> words(argv, argv + argc);
    // These make LLVM unroll a loop only if it is small and has `#pragma unroll`.
    words.insert(words.begin() + 1, {"-unroll-threshold=1", "-pragma-unroll-threshold=400"});
    cl::ParseCommandLineOptions(words.size(), words.data());
    for (const std::string& place : allowed_races) allow_race_at(place);
    constraints_option.empty() ? lower(read_options()) : lower_assembly(read_options());
  } catch (const std::exception& error) {
    const bool is_for_triton = !shapefuzz::cudasim::constraints_option.empty();
    std::fprintf(stderr, "%s%s\n", is_for_triton ? "" : "shapefuzz-lower: ", error.what());
    return 1;
  }
}
