#include "targets/gpu/runtime/guarded_buffer.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include <shapefuzz/canaries.hpp>

#include "targets/gpu/runtime/errors.hpp"

namespace shapefuzz::gpu {
namespace {

constexpr std::size_t allocation_alignment = 256;
constexpr std::size_t guard_bytes = 4096;

// An output's guards differ from an input's. Otherwise a kernel that copies from past the end of an
// input to past the end of an output would leave the guard looking intact.
unsigned char guard_at(const DeviceBuffer& buffer, std::size_t position) {
  const std::uint16_t pattern = buffer.read_only ? canary_pattern : output_canary(0);
  return pattern >> position % 2 * 8;
}

std::size_t misalignment_of(const DeviceBuffer& buffer) {
  return reinterpret_cast<std::uintptr_t>(buffer.host) % allocation_alignment;
}

std::byte* allocate(std::size_t bytes) {
  void* memory = nullptr;
  require(cudaMalloc(&memory, bytes));
  return static_cast<std::byte*>(memory);
}

}  // namespace

void* GuardedBuffer::upload(const DeviceBuffer& buffer) {
  buffer_ = buffer;
  start_ = guard_bytes + misalignment_of(buffer);
  const std::size_t size = start_ + buffer.bytes + guard_bytes;
  if (size > capacity_) {
    require(cudaFree(memory_));
    capacity_ = 2 * size;
    memory_ = allocate(capacity_);
  }
  image_.resize(size);
  for (std::size_t position = 0; position < size; ++position)
    image_[position] = guard_at(buffer_, position);
  std::memcpy(&image_[start_], buffer.host, buffer.bytes);
  require(cudaMemcpy(memory_, image_.data(), size, cudaMemcpyHostToDevice));
  // A copy from pageable memory may return early, and a non-blocking stream would not wait for it.
  require(cudaDeviceSynchronize());
  return memory_ + start_;
}

std::optional<std::string> GuardedBuffer::download() {
  require(cudaMemcpy(image_.data(), memory_, image_.size(), cudaMemcpyDeviceToHost));
  std::memcpy(buffer_.host, &image_[start_], buffer_.bytes);
  const auto wrote = [&](std::size_t distance, const char* relation) {
    return "wrote " + std::to_string(distance) + " bytes " + relation + buffer_.name;
  };
  for (std::size_t position = 0; position < start_; ++position) {
    if (image_[position] != guard_at(buffer_, position)) return wrote(start_ - position, "before ");
  }
  const std::size_t end = start_ + buffer_.bytes;
  for (std::size_t position = image_.size(); position-- > end;) {
    if (image_[position] != guard_at(buffer_, position))
      return wrote(position + 1 - end, "past the end of ");
  }
  return std::nullopt;
}

void* upload_unguarded(const DeviceBuffer& buffer) {
  const std::size_t start = misalignment_of(buffer);
  // A tensor's address is never null.
  std::byte* first = allocate(std::max<std::size_t>(start + buffer.bytes, 1)) + start;
  if (buffer.initialized) {
    require(cudaMemcpy(first, buffer.host, buffer.bytes, cudaMemcpyHostToDevice));
    require(cudaDeviceSynchronize());
  }
  return first;
}

}  // namespace shapefuzz::gpu
