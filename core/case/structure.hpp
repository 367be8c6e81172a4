// Integer inputs whose values mean something together: indices, index tuples, or a mask that
// selects a given number of elements. Each kind of structure says in one place how its values are
// drawn, which values it admits, and how values are repaired after the shapes around them have
// changed.
#pragma once

#include <memory>

#include "core/case/choices.hpp"
#include "core/tensor/tensor.hpp"

namespace shapefuzz {

class Structure {
 public:
  virtual ~Structure() = default;

  // Fills the tensor with values that are admitted, unless `allowed` has none of those.
  virtual void draw(Choices& choose, Tensor& tensor, IntegerRange allowed) const = 0;
  virtual bool admits(const Tensor& tensor) const = 0;
  // The tensor's values were drawn for `before`, which is this input's structure in a case with
  // other shapes.
  virtual void repair(Tensor& tensor, const Structure& before) const = 0;
  // The values that the element at a position may have.
  virtual IntegerRange range_at(int64_t position) const = 0;
  // Whether a kernel reaches memory through the values, so that one out of range is worth trying.
  virtual bool holds_indices() const = 0;
};

// Null for an input that has no structure.
using StructurePtr = std::shared_ptr<const Structure>;

struct IndexHints {
  // Repeats are valid, but leave several right answers, as in a scatter.
  bool mostly_distinct = false;
  // For lengths, where 0 leaves the answer open.
  bool mostly_nonzero = false;
};

// Indices or lengths, each within a range. A negative index counts from the end.
StructurePtr indices_in(IntegerRange range, IndexHints hints = {});

// Each row along the last axis is an index into a tensor of shape `dims`.
StructurePtr index_tuples(const Shape& dims, IndexHints hints = {});

// A mask with this many true elements.
StructurePtr mask_selecting(int64_t count);

}  // namespace shapefuzz
