#include "cudasim/runtime/async/shared_matrix.hpp"

#include <array>
#include <cstring>

#include "cudasim/runtime/async/swizzle.hpp"
#include "cudasim/runtime/exec/block.hpp"

namespace shapefuzz::cudasim {
namespace {

// The fields of a descriptor, as the PTX ISA lays them out. Offsets are in bytes.
struct MatrixDescriptor {
  explicit MatrixDescriptor(std::uint64_t bits)
      : start(running_block->shared().address_in_window(offset_at(bits, 0))),
        leading_offset(offset_at(bits, 16)),
        stride_offset(offset_at(bits, 32)),
        first_line(bits >> 49 & 7),
        span(std::array{chunk_bytes, 128U, 64U, 32U}[bits >> 62]) {}

  static std::uint32_t offset_at(std::uint64_t bits, int shift) {
    return (bits >> shift & low_bits(14)) * chunk_bytes;
  }

  // Memory is cut into groups of 8 lines of `span` bytes. These return the address of a chunk of a
  // line, where lines run along k, or if the matrix is transposed, across it.
  std::uintptr_t along_depth(int line, int chunk) const {
    return chunk_at(line / 8 * stride_offset + line % 8 * span +
                    chunk * (span == chunk_bytes ? leading_offset : chunk_bytes));
  }
  std::uintptr_t across_depth(int line, int chunk) const {
    if (span == chunk_bytes)
      return chunk_at(line / 8 * leading_offset + line % 8 * span + chunk * stride_offset);
    const std::uint32_t byte = chunk * chunk_bytes;
    return chunk_at(line / 8 * stride_offset + line % 8 * span + byte / span * leading_offset +
                    byte % span);
  }
  std::uintptr_t chunk_at(std::uint32_t offset) const {
    return swizzled(start + offset, span, first_line);
  }

  std::uintptr_t start;
  std::uint32_t leading_offset;
  std::uint32_t stride_offset;
  std::uint32_t first_line;
  std::uint32_t span;
};

}  // namespace

void read_shared_matrix(const Accessor& by, const Fragment& shape,
                        const WarpgroupOperands::Factor& factor, bool is_a, FactorRows& rows) {
  const MatrixDescriptor descriptor(factor.descriptor);
  // Checking every chunk of B for every warp would take longer than the product, so they take
  // turns.
  std::uint32_t turn = by.operation;
  const auto read = [&](std::uintptr_t address, int row) {
    Accessor warp = by.aligned_to(chunk_bytes);
    warp.thread += warp_size * (is_a ? row / 16 : (turn += 0x9e3779b9) >> 30);
    return read_by(warp, address, chunk_bytes).bytes;
  };
  if (factor.is_transposed == 0) {
    for (int row = 0; row < shape.rows; ++row) {
      for (std::size_t chunk = 0; chunk < 2; ++chunk) {
        std::memcpy(&rows[row][chunk * chunk_bytes], read(descriptor.along_depth(row, chunk), row),
                    chunk_bytes);
      }
    }
    return;
  }
  // Only factors of 16 bits can be transposed.
  for (std::size_t step = 0; step < shape.columns; ++step) {
    for (int first = 0; first < shape.rows; first += 8) {
      const std::byte* chunk = read(descriptor.across_depth(step, first / 8), first);
      for (std::size_t row = 0; row < 8; ++row)
        std::memcpy(&rows[first + row][2 * step], chunk + 2 * row, 2);
    }
  }
}

}  // namespace shapefuzz::cudasim
