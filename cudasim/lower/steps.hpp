// The steps that turn one file's device code into host code, in the order that they run.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace shapefuzz::cudasim {

struct KernelFunction {
  llvm::Function* function = nullptr;
  std::uint64_t max_threads = 0;
};

// Makes the module the host's, with every function private to it, and returns its kernels.
std::vector<KernelFunction> retarget(llvm::Module& module);

// Replaces inline PTX, intrinsics, atomics and undefined functions with plain IR and hooks.
void lower_operations(llvm::Module& module);

// Marks the ends of the source's `if`s and loops that hold a barrier, for identify_barriers.
void mark_joins(llvm::Module& module);

// Gives shared variables their addresses, and defines `symbol` as the file's Unit.
void define_unit(llvm::Module& module, const std::vector<KernelFunction>& kernels,
                 std::string_view symbol);

// Here the code is inlined and simplified, so that the steps below see whole kernels whose locals
// are in registers.

// Turns PTX's `exit` into a return from the kernel.
void lower_exits(llvm::Function& function);

// Tells apart the barriers in a function, and marks the code that a thread reaches by passing one.
void identify_barriers(llvm::Function& function);

// Sends accesses to shared and global memory through the hooks, and tracks garbage between them.
void hook_accesses(llvm::Function& function);

}  // namespace shapefuzz::cudasim
