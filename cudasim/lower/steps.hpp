// Declares the steps that turn one file's device code into host code, in the order that they run.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "cudasim/lower/build_options.hpp"

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace shapefuzz::cudasim {

struct KernelFunction {
  llvm::Function* function = nullptr;
  std::uint64_t max_threads = 0;              // From __launch_bounds__, or zero.
  std::array<std::uint64_t, 3> cluster = {};  // From __cluster_dims__, or zeros.
};

// Prepares the module to be compiled for the host, gives its functions internal linkage, and
// returns its kernels.
std::vector<KernelFunction> retarget(llvm::Module& module);

// Replaces inline PTX, intrinsics, atomics and undefined functions with plain IR and hooks.
void lower_operations(llvm::Module& module, const BuildOptions& options);

// Marks the ends of the source's `if`s and loops that hold a barrier, for identify_barriers.
void mark_joins(llvm::Module& module);

// Gives shared variables their addresses, and defines `symbol` as the file's Unit.
void define_unit(llvm::Module& module, const std::vector<KernelFunction>& kernels,
                 std::string_view symbol, const BuildOptions& options);

// At this point main.cpp inlines and simplifies the code, so that the steps below see whole kernels
// whose locals are in registers.

// Replaces each read of a member of a struct in registers with the value that was put there. That
// shows which object a pointer is into, even if it was passed in a wrapper such as CuTe's Tensor.
void forward_members(llvm::Function& function);

// Fuses, flushes and approximates the source's arithmetic as nvcc does under the user's flags.
void follow_arithmetic_flags(llvm::Function& function, const BuildOptions& options);

// Turns PTX's `exit` into a return from the kernel.
void lower_exits(llvm::Function& function);

// Numbers the barriers in a function, and marks the code that a thread can reach by skipping one.
// `is_optimized` says that the code came as PTX, in which mark_joins finds nothing.
void identify_barriers(llvm::Function& function, bool is_optimized);

// Makes every use of a wgmma's result ask whether it has been waited for, and every wgmma whether
// its registers have been fenced.
void check_product_registers(llvm::Function& function);

// Sends accesses to shared and global memory through the hooks, and carries taint from the values
// that are loaded to the values that are stored.
void hook_accesses(llvm::Function& function);

// Puts a lookup before the hook of each read that other threads may repeat.
void inline_repeatable_reads(llvm::Function& function);

}  // namespace shapefuzz::cudasim
