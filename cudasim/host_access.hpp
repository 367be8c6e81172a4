// Lets a library on the host stand in for device code, as cudasim/torch does for PyTorch's own
// kernels. The simulator's runtime defines these functions.
#pragma once

#include <cstddef>

extern "C" {

// Returns where the bytes at a device address really are. It is a fault if they are not all in one
// tensor or allocation.
void* cudasim_host_bytes(const void* device, std::size_t bytes);
// Returns the same for a block of gigabytes, which is never freed, and null for any other.
void* cudasim_lasting_bytes(const void* device, std::size_t bytes);
// Records that the host has written these bytes.
void cudasim_mark_as_set(const void* device, std::size_t bytes);
// Copies to the host, except for the bytes that have never been set.
void cudasim_copy_set_bytes(void* host, const void* device, std::size_t bytes);

// Returns a device address for host memory, which must last until cudasim_unmap. Memory within one
// of the call's tensors has that tensor's address.
void* cudasim_map(void* host, std::size_t bytes, const char* name);
void cudasim_unmap(void* device, const void* host);

// Allocates as cudaMalloc does, under this name in reports. Returns null if there is no room.
void* cudasim_allocate(std::size_t bytes, const char* name);
// Frees such a block without waiting for the device, as a caching allocator does.
void cudasim_deallocate(void* device);

// Work that stands in for a kernel goes between these two, which make it a task in the stream.
// `name` must outlive the call of the kernel under test.
void cudasim_begin_task(void* stream, const char* name);
void cudasim_end_task(void* stream);
// Records that the task reads or writes these bytes.
void cudasim_touch(const void* device, std::size_t bytes, bool is_write);

// Returns the simulator's shapefuzz::Device.
void* cudasim_device();

// Stops the run, since the simulator does not have `feature`.
[[noreturn]] void cudasim_report_missing(const char* feature);
}
