#include "cudasim/runtime/exec/registry.hpp"

#include <algorithm>
#include <climits>
#include <cstring>
#include <span>
#include <string_view>

#include "cudasim/runtime/exec/deferred_kernel.hpp"
#include "cudasim/runtime/exec/limits.hpp"
#include "cudasim/runtime/memory/global_memory.hpp"

namespace shapefuzz::cudasim {
namespace {

[[clang::no_destroy]] Map<const void*, Kernel> kernels;
[[clang::no_destroy]] Map<const void*, const VariableEntry*> variables;

Kernel describe(const KernelEntry& entry) {
  std::size_t shared_bytes = 0;
  for (const SharedVariable& variable : std::span(entry.shared, entry.shared_count)) {
    if (variable.slot() >= first_static_slot) shared_bytes += variable.bytes;
  }
  return {
      .entry = &entry,
      .static_shared_bytes = shared_bytes,
      .dynamic_shared_limit = default_shared_limit - std::min(shared_bytes, default_shared_limit),
      .max_threads = entry.max_threads == 0 ? max_block_threads
                                            : std::min<int>(entry.max_threads, max_block_threads),
      .cluster = {static_cast<std::uint32_t>(entry.cluster[0]),
                  static_cast<std::uint32_t>(entry.cluster[1]),
                  static_cast<std::uint32_t>(entry.cluster[2])}};
}

Kernel kernel_named(const Unit& unit, const char* name) {
  const std::span entries(unit.kernels, unit.kernel_count);
  const auto found = std::ranges::find(entries, std::string_view(name), &KernelEntry::name);
  if (found != entries.end()) return describe(*found);
  return *unit.kernel_script == '\0' ? Kernel() : Kernel{.file = &unit, .name = name};
}

void add_variables(const Unit& unit) {
  for (const VariableEntry& variable : std::span(unit.variables, unit.variable_count)) {
    global_memory
        .add_in_place(Region::Type::variable, variable.name, variable.address, variable.bytes)
        .is_constant = variable.is_constant != 0;
  }
}

const VariableEntry* variable_named(const Unit& unit, std::string_view symbol) {
  const std::span entries(unit.variables, unit.variable_count);
  const auto found = std::ranges::find(entries, symbol, &VariableEntry::symbol);
  return found == entries.end() ? nullptr : &*found;
}

}  // namespace

int Kernel::resident_blocks(int threads, std::size_t dynamic_shared_bytes) const {
  if (threads > max_threads || dynamic_shared_bytes > dynamic_shared_limit) return 0;
  const int whole_warps = (threads + warp_size - 1) / warp_size * warp_size;
  const std::size_t block_bytes =
      static_shared_bytes + dynamic_shared_bytes + device_model.reserved_shared_bytes;
  const int by_shared =
      device_model.multiprocessor_shared_bytes / std::max<std::size_t>(block_bytes, 1);
  const int room = std::min(device_model.multiprocessor_threads,
                            entry->registers == 0 ? INT_MAX : threads_that_fit(entry->registers));
  return std::min({device_model.multiprocessor_blocks, room / whole_warps, by_shared});
}

Kernel& kernel_of(const void* host_stub) {
  const auto found = kernels.find(host_stub);
  if (found == kernels.end()) {
    report(Kind::launch, Text("the function is not a kernel"));
  }
  if (Kernel& kernel = found->second; kernel.file != nullptr) {
    const Unit& own = load_deferred_kernel(*kernel.file, kernel.name);
    add_variables(own);
    kernel = kernel_named(own, kernel.name);
  }
  if (found->second.entry == nullptr) {
    report_missing(
        "this kernel's device code, since the file's host and device passes disagree "
        "about it. nvcc may settle that: try --compiler nvcc");
  }
  return found->second;
}

const VariableEntry& variable_of(const void* host_symbol) {
  const auto found = variables.find(host_symbol);
  if (found == variables.end()) {
    report(Kind::memory, Text("the symbol is not a __device__ or __constant__ variable"));
  }
  return *found->second;
}

// The static initializer that the compiler emits for a .cu file calls these functions. The prelude
// header makes it pass the file's Unit where libcudart would get a handle to the fat binary.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {

const Unit* cudasim_register_unit(const Unit* unit) {
  add_variables(*unit);
  for (const DeviceModel& model : device_models) {
    if (model.architecture > device_model.architecture && model.architecture <= unit->architecture)
      device_model = model;
  }
  return unit;
}

int __cudaRegisterFunction(const Unit* unit, const void* host_stub, const char* name) {
  kernels[host_stub] = kernel_named(*unit, name);
  return 0;
}

void __cudaRegisterVar(const Unit* unit, void* host_symbol, const char* name) {
  const VariableEntry* found = variable_named(*unit, name);
  if (found == nullptr) return;
  variables[host_symbol] = found;
  if (found->is_managed == 0) return;
  // Host and device must see the same bytes, so back both addresses with the host's copy.
  std::memcpy(host_symbol, found->address, found->bytes);
  global_memory.add_in_place(Region::Type::managed, found->name, host_symbol, found->bytes);
  global_memory.near(reinterpret_cast<std::uintptr_t>(found->address))->storage =
      static_cast<std::byte*>(host_symbol);
}

// The host code that nvcc generates reaches a __managed__ variable through a pointer.
void __cudaRegisterManagedVar(const Unit* unit, void** host_pointer, const char* name) {
  const VariableEntry* found = variable_named(*unit, name);
  if (found == nullptr) return;
  *host_pointer = found->address;
  variables[found->address] = found;
  global_memory.add_in_place(Region::Type::managed, found->name, found->address, found->bytes);
}

char __cudaInitModule(const Unit* /*unit*/) { return 1; }

void __cudaRegisterFatBinaryEnd(const Unit* /*unit*/) {}

void __cudaUnregisterFatBinary(const Unit* unit) {
  for (const VariableEntry& variable : std::span(unit->variables, unit->variable_count)) {
    const auto address = reinterpret_cast<std::uintptr_t>(variable.address);
    Region* region = global_memory.near(address);
    if (region != nullptr && region->address == address) global_memory.remove(*region);
  }
}
}
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace shapefuzz::cudasim
