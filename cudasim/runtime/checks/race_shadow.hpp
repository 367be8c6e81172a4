// Keeps the race check's shadow memory: the last write and two reads of every cell that a launch
// touches. A cell covers 1 to 16 bytes.
//
// Cells are allocated a page at a time, on first touch. They start as wide as that first access,
// and the page's cells are split when a narrower access comes. So two adjacent fp16 values that are
// accessed separately never share a cell, while a float4 needs only one.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "cudasim/runtime/checks/access.hpp"
#include "cudasim/runtime/memory/region.hpp"

namespace shapefuzz::cudasim {

struct Cell {
  Access write;
  std::array<Access, 2> reads;
  Taint taint = 0;  // Of the value last written.
};

// A page of global memory that a launch touched. It stays valid after its region is freed.
struct TouchedPage {
  RegionLabel region;
  std::size_t offset;
  std::uint32_t first_cell;
  std::uint32_t cell_count;  // Zero once the page has been split, and so has a later entry.
  std::uint32_t cell_bytes;
};

class RaceShadow {
 public:
  // Forgets all accesses.
  void clear() {
    cells_.clear();
    touched_.clear();
    begin_generation();
  }
  // Makes every page count as untouched, without visiting any. The old cells can still be read.
  void begin_generation() { generation_ = ++generations_; }

  std::span<const Cell> cells() const { return cells_; }
  std::span<const TouchedPage> touched() const { return touched_; }

  // Calls visit(cell, its offset in the region, its size) for each cell that an access covers.
  [[gnu::always_inline]] void for_each_cell(Region& region, std::size_t offset, std::size_t size,
                                            auto visit) {
    if (Cell* cell = exact_cell(region, offset, size)) [[likely]] {
      [[clang::always_inline]] visit(*cell, offset, size);
    } else {
      for_each_of_several(region, offset, size, visit);
    }
  }

 private:
  static constexpr std::size_t page_bytes = 256;
  static constexpr std::size_t widest_cell = 16;

  [[gnu::always_inline]] void for_each_of_several(Region& region, std::size_t offset,
                                                  std::size_t size, auto visit) {
    const std::uint32_t shift = std::countr_zero(offset | size | widest_cell);
    for (const std::size_t end = offset + size; offset < end;) {
      const std::size_t index = offset / page_bytes;
      if (index >= region.pages.size() || region.pages[index].generation != generation_ ||
          region.pages[index].cell_shift > shift) [[unlikely]] {
        make_page(region, index, shift);
      }
      const ShadowPage page = region.pages[index];
      const std::size_t cell_bytes = std::size_t{1} << page.cell_shift;
      [[clang::always_inline]] visit(
          cells_[page.first_cell + (offset % page_bytes >> page.cell_shift)], offset, cell_bytes);
      offset += cell_bytes;
    }
  }

  // Returns the cell that an access covers exactly, or null if there is no such cell yet.
  [[gnu::always_inline]] Cell* exact_cell(const Region& region, std::size_t offset,
                                          std::size_t size) {
    const std::size_t index = offset / page_bytes;
    if (index >= region.pages.size()) return nullptr;
    const ShadowPage& page = region.pages[index];
    if (page.generation != generation_ || std::size_t{1} << page.cell_shift != size ||
        (offset & (size - 1)) != 0)
      return nullptr;
    return &cells_[page.first_cell + (offset % page_bytes >> page.cell_shift)];
  }

  [[gnu::noinline]] void make_page(Region& region, std::size_t index, std::uint32_t shift) {
    if (index >= region.pages.size()) region.pages.resize(index + 1);
    const ShadowPage old = region.pages[index];
    const std::uint32_t first = cells_.size();
    const std::size_t count = page_bytes >> shift;
    cells_.resize(first + count);
    if (old.generation == generation_) {
      for (std::size_t cell = 0; cell < count; ++cell) {
        cells_[first + cell] = cells_[old.first_cell + (cell >> (old.cell_shift - shift))];
      }
    }
    region.pages[index] = {.generation = generation_, .first_cell = first, .cell_shift = shift};
    if (region.type == Region::Type::shared) return;
    if (old.generation == generation_)
      std::ranges::lower_bound(touched_, old.first_cell, {}, &TouchedPage::first_cell)->cell_count =
          0;
    touched_.push_back({region.label(), index * page_bytes, first,
                        static_cast<std::uint32_t>(count), 1U << shift});
  }

  static inline std::uint64_t generations_ = 0;

  Vector<Cell> cells_;
  Vector<TouchedPage> touched_;
  std::uint64_t generation_ = 0;
};

// The shadow of global memory. Each block has its own shadow for shared memory.
[[clang::no_destroy]] inline RaceShadow global_shadow;

}  // namespace shapefuzz::cudasim
