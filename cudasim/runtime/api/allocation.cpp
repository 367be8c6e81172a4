// Implements the CUDA runtime API's allocation functions. The bytes come from the host's heap, so a
// block that is never freed is reported like any other leak.

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "cudasim/host_access.hpp"
#include "cudasim/runtime/api/errors.hpp"
#include "cudasim/runtime/checks/garbage.hpp"
#include "cudasim/runtime/exec/limits.hpp"
#include "cudasim/runtime/memory/global_memory.hpp"
#include "cudasim/runtime/streams/streams.hpp"

using namespace shapefuzz;
using namespace shapefuzz::cudasim;

namespace {

constexpr const char* registered_name = "registered host memory";

std::size_t heap_limit = default_heap_bytes;
std::size_t heap_used = 0;

// Only this much of a new block is filled with garbage. The rest of a larger block is fresh zero
// pages, which are just as repeatable and cost nothing until they are touched.
constexpr std::size_t max_bytes_filled = kibibyte * kibibyte;

cudaError_t allocate(void** pointer, std::size_t bytes, Region::Type type, const char* name) {
  *pointer = nullptr;
  if (bytes == 0) return cudaSuccess;
  LargeRun* large = current_call.large;
  const bool is_large = large != nullptr && bytes > max_dense_bytes;
  void* storage = is_large ? large->allocate(bytes) : nullptr;
  if (!is_large &&
      (bytes >= global_memory_bytes || posix_memalign(&storage, allocation_alignment, bytes) != 0))
    return fail(cudaErrorMemoryAllocation);
  std::memset(storage, garbage_byte, std::min(bytes, max_bytes_filled));
  if (large != nullptr) large->note_unset(storage, bytes);
  // The heap may have more blocks than there are slots.
  Region& region = type == Region::Type::allocation
                       ? global_memory.add_slot(type, name, storage, bytes)
                       : global_memory.add_in_place(type, name, storage, bytes);
  region.set.reset(region.is_host_accessible() || large != nullptr);
  if (is_large) region.make_large();
  *pointer = reinterpret_cast<void*>(region.address);
  return cudaSuccess;
}

// Returns the region that `pointer` starts. Reports a fault in the API call `function` if there is
// no such region, or if `is_right` rejects it.
Region& region_starting_at(const char* function, void* pointer, auto is_right) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  Region* region = global_memory.near(address);
  if (region == nullptr || region->address != address || !is_right(*region)) {
    report(Kind::memory,
           Text("%s of a pointer that was not allocated for it, or is already freed", function));
  }
  return *region;
}

cudaError_t release(const char* function, void* pointer, auto is_right) {
  if (pointer == nullptr) return cudaSuccess;
  Region& region = region_starting_at(function, pointer, is_right);
  if (region.type == Region::Type::heap_block) heap_used -= region.bytes;
  forget_garbage_in(region);
  if (!region.is_large) std::free(region.storage);
  global_memory.remove(region);
  return cudaSuccess;
}

cudaError_t release_device_block(const char* function, void* pointer) {
  return release(function, pointer, [](const Region& region) {
    return region.type == Region::Type::allocation || region.type == Region::Type::managed;
  });
}

// Calls that free memory wait for the whole device first.
void wait_before_freeing(const void* pointer) {
  if (pointer == nullptr) return;
  check_unsafe_call();
  timeline.host_waits_for_all();
}

// A block comes and goes in its stream's order, which is like a write of all of it.
Region* touch_whole_block(void* pointer) {
  Region* region = global_memory.near(pointer);
  if (region != nullptr) timeline.touch(*region, 0, region->bytes, true);
  return region;
}

}  // namespace

// Device code calls these two in place of malloc and free.
extern "C" void* cudasim_malloc(std::size_t bytes) {
  void* pointer = nullptr;
  if (bytes > heap_limit - std::min(heap_used, heap_limit)) return pointer;
  allocate(&pointer, bytes, Region::Type::heap_block, "a block of the device's heap");
  if (pointer != nullptr) heap_used += bytes;
  // A call that was abandoned now would leave the next one less room.
  global_memory.note_persistent_state();
  return pointer;
}

extern "C" void cudasim_free(void* pointer) {
  release("free", pointer,
          [](const Region& region) { return region.type == Region::Type::heap_block; });
}

void* cudasim_allocate(std::size_t bytes, const char* name) {
  void* pointer = nullptr;
  allocate(&pointer, bytes, Region::Type::allocation, name);
  return pointer;
}

void cudasim_deallocate(void* device) { release_device_block("a release", device); }

void* cudasim_map(void* host, std::size_t bytes, const char* name) {
  if (const Region* tensor = global_memory.tensor_holding(host, bytes))
    return reinterpret_cast<void*>(tensor->address +
                                   (static_cast<std::byte*>(host) - tensor->storage));
  Region& region = global_memory.add_slot(Region::Type::mapping, name, host, bytes);
  region.set.reset(true);
  if (bytes > max_dense_bytes) region.make_large();
  return reinterpret_cast<void*>(region.address);
}

void cudasim_unmap(void* device, const void* host) {
  Region& region = *global_memory.near(device);
  // If it was the address of an earlier call's tensor, its slot may have another use by now.
  if (region.type == Region::Type::mapping && region.storage == host) global_memory.remove(region);
}

// The other limits change nothing that the simulator models.
cudaError_t cudaDeviceSetLimit(cudaLimit limit, std::size_t value) {
  if (limit == cudaLimitMallocHeapSize) heap_limit = value;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
  const ApiCall call;
  check_unsafe_call();
  return allocate(pointer, bytes, Region::Type::allocation, "a cudaMalloc block");
}

// A graph's block keeps its address, and is unset again in each replay.
cudaError_t cudaMallocAsync(void** pointer, std::size_t bytes, cudaStream_t stream) {
  const ApiCall call;
  Stream& own = Stream::of(stream);
  const cudaError_t error =
      allocate(pointer, bytes, Region::Type::allocation, "a cudaMallocAsync block");
  own.enqueue([block = *pointer] {
    if (Region* region = touch_whole_block(block)) region->set.reset(false);
  });
  return error;
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, std::size_t bytes, cudaMemPool_t /*pool*/,
                                    cudaStream_t stream) {
  const ApiCall call;
  return cudaMallocAsync(pointer, bytes, stream);
}

cudaError_t cudaMallocPitch(void** pointer, std::size_t* pitch, std::size_t width,
                            std::size_t height) {
  *pitch = (width + allocation_alignment - 1) / allocation_alignment * allocation_alignment;
  return cudaMalloc(pointer, *pitch * height);
}

cudaError_t cudaMallocManaged(void** pointer, std::size_t bytes, unsigned /*flags*/) {
  if (bytes == 0) return fail(cudaErrorInvalidValue);
  return allocate(pointer, bytes, Region::Type::managed, "a cudaMallocManaged block");
}

cudaError_t cudaMallocHost(void** pointer, std::size_t bytes) {
  return allocate(pointer, bytes, Region::Type::pinned, "a pinned host block");
}

cudaError_t cudaHostAlloc(void** pointer, std::size_t bytes, unsigned /*flags*/) {
  return cudaMallocHost(pointer, bytes);
}

cudaError_t cudaFree(void* pointer) {
  const ApiCall call;
  wait_before_freeing(pointer);
  return release_device_block("cudaFree", pointer);
}

// The block lasts as long as the task's work does, which a graph keeps for its replays.
cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  const ApiCall call;
  const auto free_block = [](void* block) { release_device_block("cudaFreeAsync", block); };
  Stream::of(stream).enqueue(
      [block = std::shared_ptr<void>(pointer, free_block, Uncounted<char>())] {
        touch_whole_block(block.get());
      });
  return cudaSuccess;
}

cudaError_t cudaFreeHost(void* pointer) {
  const ApiCall call;
  wait_before_freeing(pointer);
  return release("cudaFreeHost", pointer, [](const Region& region) {
    return region.type == Region::Type::pinned && region.name != registered_name;
  });
}

cudaError_t cudaHostRegister(void* pointer, std::size_t bytes, unsigned /*flags*/) {
  global_memory.add_in_place(Region::Type::pinned, registered_name, pointer, bytes);
  return cudaSuccess;
}

cudaError_t cudaHostUnregister(void* pointer) {
  const ApiCall call;
  wait_before_freeing(pointer);
  global_memory.remove(region_starting_at("cudaHostUnregister", pointer, [](const Region& region) {
    return region.name == registered_name;
  }));
  return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned /*flags*/) {
  const Region* region = global_memory.near(host);
  if (region == nullptr || !region->is_host_accessible()) return fail(cudaErrorInvalidValue);
  *device = host;
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  const Region* region = global_memory.holding(pointer, 0);
  const bool known = region != nullptr;
  *attributes = {};
  attributes->type = !known                                  ? cudaMemoryTypeUnregistered
                     : region->type == Region::Type::pinned  ? cudaMemoryTypeHost
                     : region->type == Region::Type::managed ? cudaMemoryTypeManaged
                                                             : cudaMemoryTypeDevice;
  if (known) attributes->devicePointer = const_cast<void*>(pointer);
  if (!known || region->is_host_accessible()) attributes->hostPointer = const_cast<void*>(pointer);
  return cudaSuccess;
}

// The answer does not depend on earlier calls, so that a replayed case behaves the same.
cudaError_t cudaMemGetInfo(std::size_t* free_bytes, std::size_t* total_bytes) {
  *total_bytes = global_memory_bytes;
  *free_bytes = global_memory_bytes / 2;
  return cudaSuccess;
}
