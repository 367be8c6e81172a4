// Defines the hooks of TMA, which copies a box of a tensor to or from shared memory, and of the
// instruction that edits a tensor map.

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#include "cudasim/runtime/async/bulk_copy.hpp"
#include "cudasim/runtime/async/swizzle.hpp"
#include "cudasim/runtime/async/tensor_map.hpp"

namespace shapefuzz::cudasim {
namespace {

// Accesses through a tensor map's own proxy are not checked against edits of the map.
TensorMap load_map(Accessor by, std::uintptr_t address) {
  by.flags = access_flags::unrecorded;
  TensorMap map;
  std::memcpy(&map, read_by(by, address, sizeof map).bytes, sizeof map);
  if (map.mark != TensorMap::valid_mark)
    report(Kind::memory, Text("used a tensor map that cuTensorMapEncodeTiled has not filled in"));
  return map;
}

// One row of a box, which runs along the innermost dim. Its bytes from `begin` to `end` are within
// the tensor.
struct BoxRow {
  std::uint32_t offset;    // In the box.
  std::uintptr_t address;  // Of its first byte in global memory.
  std::uint32_t begin;
  std::uint32_t end;
};

class Box {
 public:
  Box(const TensorMap& map, std::span<const std::int32_t> corner, std::uintptr_t shared)
      : map_(map), corner_(corner), row_bytes_(map.box[0] * map.element_bytes()) {
    if (corner.size() != map.rank) {
      report(Kind::memory, Text("a tensor copy has %zu coordinates, and its map has %d dims",
                                corner.size(), map.rank));
    }
    if (shared % 128 != 0)
      report(
          Kind::memory,
          Text(
              "misaligned access: a tensor copy needs shared memory that is aligned to 128 bytes"));
    if ((map.address + std::int64_t{corner[0]} * map.element_bytes()) % chunk_bytes != 0) {
      report(
          Kind::memory,
          Text(
              "misaligned access: a tensor copy starts at the innermost index %d, which is not a multiple of 16 bytes",
              corner[0]));
    }
    if (map.swizzle != 0 && row_bytes_ != map.swizzle_span())
      report_missing("tensor maps whose box is narrower than their swizzle");
    for (int dim = 1; dim < map.rank; ++dim) rows_ *= count_along(dim);
  }

  std::uint32_t load(const Accessor& by, std::uintptr_t shared) const {
    // A row of a tensor map's longest and widest. It is static, to spare the fibers' stacks.
    static std::array<std::byte, std::size_t{max_box_size} * 8> bytes;
    for (std::uint32_t index = 0; index < rows_; ++index) {
      const BoxRow row = row_at(index);
      // All ones is NaN in every float type.
      if (row.end - row.begin != row_bytes_)
        std::memset(bytes.data(), map_.fills_with_nan ? 0xff : 0, row_bytes_);
      ReadBytes source = {};
      if (row.begin != row.end) {
        source = read_by(by, row.address + row.begin, row.end - row.begin);
        std::memcpy(&bytes[row.begin], source.bytes, row.end - row.begin);
      }
      if (map_.type >= CU_TENSOR_MAP_DATA_TYPE_TFLOAT32)
        round_to_tf32(std::span(bytes).first(row_bytes_));
      for (std::uint32_t at = 0; at < row_bytes_; at += chunk_bytes) {
        write_by(by, swizzled(shared + row.offset + at, map_.swizzle_span()), chunk_bytes,
                 {&bytes[at], at >= row.begin && at < row.end ? source.taint : 0});
      }
    }
    return rows_ * row_bytes_;
  }

  void store(const Accessor& reader, const Accessor& writer, std::uintptr_t shared,
             Instruction reduction) const {
    reduction.type = reduction.source = map_.scalar();
    for (std::uint32_t index = 0; index < rows_; ++index) {
      const BoxRow row = row_at(index);
      for (std::uint32_t at = row.begin; at < row.end; at += chunk_bytes) {
        const std::uint32_t size = std::min(chunk_bytes, row.end - at);
        const std::uintptr_t source = swizzled(shared + row.offset + at, map_.swizzle_span());
        store_or_reduce(writer, row.address + at, size, read_by(reader, source, size), reduction);
      }
    }
  }

 private:
  static void round_to_tf32(std::span<std::byte> row) {
    for (std::size_t at = 0; at < row.size(); at += 4) {
      std::uint32_t bits = 0;
      std::memcpy(&bits, &row[at], 4);
      const bool is_finite = (~bits & 0x7f80'0000) != 0;
      if (is_finite) bits = (bits + 0xfff + (bits >> 13 & 1)) & ~0x1fffU;
      std::memcpy(&row[at], &bits, 4);
    }
  }

  std::uint32_t count_along(int dim) const {
    return (map_.box[dim] + map_.steps[dim] - 1) / map_.steps[dim];
  }

  BoxRow row_at(std::uint32_t index) const {
    const std::int64_t width = map_.element_bytes();
    const std::int64_t start = corner_[0] * width;
    const auto clamped = [&](std::int64_t byte) {
      return static_cast<std::uint32_t>(std::clamp<std::int64_t>(byte - start, 0, row_bytes_));
    };
    BoxRow row = {index * row_bytes_, map_.address + start, clamped(0),
                  clamped((map_.last_indices[0] + std::int64_t{1}) * width)};
    for (int dim = 1; dim < map_.rank; ++dim) {
      const std::int64_t at =
          corner_[dim] + std::int64_t{index % count_along(dim)} * map_.steps[dim];
      index /= count_along(dim);
      if (at < 0 || at > map_.last_indices[dim]) row.end = row.begin;
      row.address += at * map_.strides[dim];
    }
    return row;
  }

  const TensorMap& map_;
  std::span<const std::int32_t> corner_;
  std::uint32_t row_bytes_;
  std::uint32_t rows_ = 1;
};

}  // namespace

// A copy to shared memory has an mbarrier, and one from there has none.
extern "C" void cudasim_async_tensor_copy(std::uint32_t flags, std::uintptr_t shared,
                                          std::uintptr_t map_address, const std::int32_t* corner,
                                          std::uint32_t rank, std::uintptr_t mbarrier,
                                          std::uint32_t multicast, Instruction reduction) {
  const BulkCopy copy = {accessor_at(__builtin_return_address(0), flags), mbarrier, multicast};
  const TensorMap map = load_map(copy.thread, map_address);
  const Box box(map, {corner, rank}, shared);
  copy.run(shared, [&](const Accessor& reader, const Accessor& writer, std::uintptr_t place) {
    if (mbarrier != 0) return box.load(writer, place);
    box.store(reader, writer, place, reduction);
    return 0U;
  });
}

extern "C" void cudasim_async_edit_tensor_map(std::uint32_t flags, std::uintptr_t address,
                                              TensorMapField field, std::uint32_t dim,
                                              std::uint64_t value) {
  const Accessor by = accessor_at(__builtin_return_address(0), flags);
  TensorMap map = load_map(by, address);
  if (dim >= max_tensor_rank - (field == TensorMapField::stride ? 1 : 0))
    report(Kind::memory, Text("a tensor map has no dim %u", dim));
  // PTX numbers three of the types otherwise than the driver does.
  constexpr std::array<std::uint8_t, 13> types = {0, 1, 2, 3, 4, 5, 6, 7, 10, 8, 9, 11, 12};
  switch (field) {
    case TensorMapField::address: map.address = value; break;
    case TensorMapField::rank: map.rank = value % max_tensor_rank + 1; break;
    case TensorMapField::box: map.box[dim] = (value - 1) % max_box_size + 1; break;
    case TensorMapField::dim: map.last_indices[dim] = value - 1; break;
    case TensorMapField::stride: map.strides[dim + 1] = value; break;
    case TensorMapField::step: map.steps[dim] = (value - 1) % 8 + 1; break;
    case TensorMapField::type: map.type = types[value % types.size()]; break;
    case TensorMapField::swizzle: map.swizzle = value % 4; break;
    case TensorMapField::fill: map.fills_with_nan = value != 0; break;
    case TensorMapField::interleave:
      if (value != 0) report_missing("interleaved tensor maps");
  }
  write_by(by, address, sizeof map, {reinterpret_cast<const std::byte*>(&map)});
}

}  // namespace shapefuzz::cudasim
