// Defines the structures that an integer input can have: indices, index tuples, offsets, or a mask
// that selects a given number of elements. Each structure says in one place how its values are
// drawn, which values are valid, and how to repair them after the case's shapes have changed.
#pragma once

#include <memory>

#include "core/case/choices.hpp"
#include "core/tensor/tensor.hpp"

namespace shapefuzz {

class Structure {
 public:
  virtual ~Structure() = default;

  // Fills the tensor with valid values within `allowed`. If there are none, it uses other values
  // within `allowed`.
  virtual void draw(Choices& choose, Tensor& tensor, IntegerRange allowed) const = 0;
  // Whether the tensor's values are valid for this structure.
  virtual bool admits(const Tensor& tensor) const = 0;
  // Adjusts values that were drawn for `before`, the same input's structure before the case was
  // resized, to suit this structure.
  virtual void repair(Tensor& tensor, const Structure& before) const = 0;
  // Returns the valid values for the element at a position.
  virtual IntegerRange range_at(int64_t position) const = 0;
  // Whether a kernel uses the values to address memory, so that an out-of-range one is worth
  // trying.
  virtual bool holds_indices() const = 0;
};

// This is null for an input that has no structure.
using StructurePtr = std::shared_ptr<const Structure>;

// Allocates a structure from Buffer's free lists, since one is made for every case.
template <class Kind, class... Arguments>
StructurePtr make_structure(const Arguments&... arguments) {
  return std::allocate_shared<Kind>(RecyclingAllocator<Kind>(), arguments...);
}

struct IndexHints {
  // Avoid repeated indices. They are valid, but in a scatter they allow several right answers.
  bool mostly_distinct = false;
  // Avoid 0. This is for lengths, where 0 leaves the answer unspecified.
  bool mostly_nonzero = false;
};

// Returns the structure of indices or lengths that each lie in `range`. A negative index counts
// from the end.
StructurePtr indices_in(IntegerRange range, IndexHints hints = {});

// Returns the structure in which each row along the last axis is an index into a tensor of shape
// `dims`, as in GatherND.
StructurePtr index_tuples(const Shape& dims, IndexHints hints = {});

// What a signature promises of some indices, as in `in 0..n distinct or -1`.
struct IndexPromises {
  // The elements among which no value is repeated.
  enum class Distinct : std::uint8_t { nowhere, in_each_row, everywhere };

  IntegerRange range;
  Distinct distinct = Distinct::nowhere;
  // Whether the values never fall, in row-major order.
  bool sorted = false;
  // A value that may stand anywhere as well, and is exempt from the other promises.
  std::optional<int64_t> filler;
};

StructurePtr indices_keeping(const IndexPromises& promises);

// Returns the structure of a list that runs from 0 to `total`, and rises by at least `min_step`
// each time. Its neighbours delimit the segments of a ragged batch, as in `cu_seqlens`.
StructurePtr offsets_to(int64_t total, int64_t min_step = 0);

// Returns the structure of a mask with exactly `count` true elements.
StructurePtr mask_selecting(int64_t count);

}  // namespace shapefuzz
