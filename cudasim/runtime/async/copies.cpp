// Defines the hooks of cp.async, and of the bulk copies of plain memory.

#include <algorithm>
#include <array>
#include <cstring>

#include "cudasim/runtime/async/bulk_copy.hpp"
#include "cudasim/runtime/async/swizzle.hpp"
#include "cudasim/runtime/math/arithmetic.hpp"

namespace shapefuzz::cudasim {

void store_or_reduce(const Accessor& by, std::uintptr_t address, std::size_t size, ReadBytes value,
                     Instruction reduction) {
  if (reduction.lanes == 0) return write_by(by, address, size, value);
  Accessor atomic = by;
  atomic.flags |= access_flags::is_atomic;
  const ReadBytes old = read_by(atomic, address, size);
  const std::size_t width = width_of(reduction.type) / 8;
  std::array<std::byte, chunk_bytes> results;
  for (std::size_t at = 0; at < size; at += width) {
    std::uint64_t there = 0, given = 0;
    std::memcpy(&there, old.bytes + at, width);
    std::memcpy(&given, value.bytes + at, width);
    const std::uint64_t result = is_float(reduction.type)
                                     ? cudasim_float(reduction, there, given, 0)
                                     : cudasim_integer(reduction, there, given, 0, 0);
    std::memcpy(&results[at], &result, width);
  }
  write_by(atomic, address, size, {results.data(), std::max(old.taint, value.taint)});
}

// The size is 4, 8 or 16, and both ends are aligned to it. The bytes beyond `copied` become zero.
extern "C" void cudasim_async_copy(std::uint32_t flags, std::uintptr_t to, std::uintptr_t from,
                                   std::uint32_t size, std::uint32_t copied) {
  if (copied > size)
    report(Kind::memory, Text("a cp.async of %u bytes was told to read %u", size, copied));
  Accessor by = accessor_at(__builtin_return_address(0), flags).aligned_to(size);
  by.operation = running_block->async().copies.open_operation();
  const ReadBytes source = copied == 0 ? ReadBytes() : read_by(by, from, copied);
  if (copied == size) return write_by(by, to, size, source);
  std::array<std::byte, chunk_bytes> padded = {};
  std::copy_n(source.bytes, copied, padded.begin());
  write_by(by, to, size, {padded.data(), source.taint});
}

// This is also the hook of st.async and red.async, whose source is on the thread's stack. They are
// not in the async proxy, and may be shorter than a chunk.
extern "C" void cudasim_async_bulk_copy(std::uint32_t flags, std::uintptr_t to, std::uintptr_t from,
                                        std::uint32_t size, std::uintptr_t mbarrier,
                                        std::uint32_t multicast, Instruction reduction) {
  const std::uint32_t step = (flags & access_flags::in_async_proxy) != 0 ? chunk_bytes : size;
  if (size % step != 0)
    report(Kind::memory, Text("a bulk copy has %u bytes, and needs a multiple of 16", size));
  const BulkCopy copy = {accessor_at(__builtin_return_address(0), flags).aligned_to(step), mbarrier,
                         multicast};
  copy.run(to, [&](const Accessor& reader, const Accessor& writer, std::uintptr_t destination) {
    for (std::uint32_t at = 0; at < size; at += step)
      store_or_reduce(writer, destination + at, step, read_by(reader, from + at, step), reduction);
    return size;
  });
}

}  // namespace shapefuzz::cudasim
