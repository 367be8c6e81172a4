// Gives launchers the allocator of <c10/cuda/CUDACachingAllocator.h>.
//
// That class has some thirty pure virtual functions, which change with each version of PyTorch, so
// no subclass would compile for long. Its table of virtual functions is filled in by hand instead,
// as the Itanium C++ ABI lays it out. A function that is not set here stops the run.

#include <c10/cuda/CUDACachingAllocator.h>

#include <array>
#include <bit>

#include "cudasim/host_access.hpp"
#include "cudasim/torch/storage.hpp"

namespace shapefuzz::torch_device {
namespace {

using c10::cuda::CUDACachingAllocator::CUDAAllocator;

class CachingAllocator {
 public:
  CachingAllocator() {
    slots_.fill(reinterpret_cast<void*>(
        +[] { cudasim_report_missing("this function of PyTorch's caching allocator"); }));
    set(
        &CUDAAllocator::allocate,
        +[](void*, std::size_t bytes) { return device_allocator()->allocate(bytes); });
    set(&CUDAAllocator::raw_deleter, +[](void*) { return device_allocator()->raw_deleter(); });
    const auto raw_alloc =
        +[](void*, std::size_t bytes) { return device_allocator()->raw_allocate(bytes); };
    set(&CUDAAllocator::raw_alloc, raw_alloc);
    set(&CUDAAllocator::raw_alloc_with_stream, raw_alloc);
    set(&CUDAAllocator::raw_delete, +[](void*, void* block) { cudasim_deallocate(block); });
    using RecordStream = void (CUDAAllocator::*)(const c10::DataPtr&, c10::cuda::CUDAStream);
    set(static_cast<RecordStream>(&CUDAAllocator::recordStream), +[] {});
  }

 private:
  // A pointer to a virtual function holds its offset in the table, in its first word.
  void set(auto member, auto* function) {
    const std::size_t offset = std::bit_cast<std::array<std::size_t, 2>>(member)[0];
    slots_.at(offset / sizeof(void*)) = reinterpret_cast<void*>(function);
  }

  [[maybe_unused]] void** table_ = slots_.data();
  static inline std::array<void*, 256> slots_;
};

CachingAllocator caching_allocator;

}  // namespace
}  // namespace shapefuzz::torch_device

std::atomic<c10::cuda::CUDACachingAllocator::CUDAAllocator*>
    c10::cuda::CUDACachingAllocator::allocator =
        reinterpret_cast<CUDAAllocator*>(&shapefuzz::torch_device::caching_allocator);
