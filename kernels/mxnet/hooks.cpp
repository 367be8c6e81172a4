// MXNet has no allocator hook. But it calls its own exported functions through the dynamic linker,
// which looks in this module first, so a definition here takes the place of the library's. In a
// build that hides its symbols these are never called.

#include "kernels/mxnet/hooks.hpp"

#include <new>

#include <shapefuzz/backend.hpp>

namespace {

// This is the alignment of MXNet's CPUDeviceStorage in a build with oneDNN.
constexpr std::size_t alignment = 64;

void* allocate(std::size_t bytes) {
  if (bytes == 0) return nullptr;
  void* memory = shapefuzz::allocate_guarded(bytes, alignment);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

// One scratch block serves all requests, as with MXNET_CPU_TEMP_COPY=1.
void* scratch = nullptr;
std::size_t scratch_bytes = 0;

void replace_scratch(void* memory, std::size_t bytes) {
  shapefuzz::free_guarded(scratch);
  scratch = memory;
  scratch_bytes = bytes;
}

}  // namespace

kernels::mxnet::FreshScratch::~FreshScratch() { replace_scratch(nullptr, 0); }

// These repeat just enough of MXNet's classes to give the functions below the same symbols and
// arguments as the library's.
namespace mxnet {

struct Storage {
  struct Handle {
    void* dptr;
    std::size_t size;
    int device_type, device_id, shared_pid, shared_id;
  };
};

struct StorageImpl {
  void Alloc(Storage::Handle* handle);
  void Free(Storage::Handle handle);
  void DirectFree(Storage::Handle handle);
};

struct Resource {
  void* get_space_internal(std::size_t size) const;
};

struct LibraryInitializer {
  void install_pthread_atfork_handlers();
};

void StorageImpl::Alloc(Storage::Handle* handle) { handle->dptr = allocate(handle->size); }
void StorageImpl::Free(Storage::Handle handle) { shapefuzz::free_guarded(handle.dptr); }
void StorageImpl::DirectFree(Storage::Handle handle) { Free(handle); }

void* Resource::get_space_internal(std::size_t size) const {
  if (size > scratch_bytes) replace_scratch(allocate(size), size);
  return scratch;
}

// The library's handlers turn OpenMP off in a forked process, which every worker is. They are not
// needed, since no thread has been started by then.
void LibraryInitializer::install_pthread_atfork_handlers() {}

}  // namespace mxnet
