// What each kind of structure draws it also admits, and what it repairs it admits again.

#include "core/case/structure.hpp"

#include <gtest/gtest.h>

#include "support/base/random.hpp"

namespace shapefuzz {
namespace {

struct Resized {
  const char* name;
  DType dtype;
  StructurePtr before;
  StructurePtr after;
};

TEST(Structures, AdmitWhatTheyDrawAndRepair) {
  for (const auto& [name, dtype, before, after] :
       std::vector<Resized>{{"indices", DType::i32, indices_in({-50, 49}), indices_in({-3, 2})},
                            {"tuples", DType::i64, index_tuples({40, 2}), index_tuples({2, 1})},
                            {"mask", DType::boolean, mask_selecting(9), mask_selecting(2)}}) {
    Random random(1);
    int repaired = 0;
    for (int draw = 0; draw < 100; ++draw) {
      RecordedSource source(
          {random.between(0, 6), random.between(0, 1000), random.between(0, 1000)});
      Choices choose(source);
      Tensor tensor = Tensor::unset(dtype, {6, 2});
      before->draw(choose, tensor, range_of(dtype));
      EXPECT_TRUE(before->admits(tensor)) << name;
      repaired += after->admits(tensor) ? 0 : 1;
      after->repair(tensor, *before);
      EXPECT_TRUE(after->admits(tensor)) << name;
    }
    EXPECT_GT(repaired, 50) << name;
  }
}

TEST(Structures, KeepAnIndexJustOutOfRange) {
  Tensor tensor = Tensor::list(std::array<int64_t, 4>{10, -11, 9, 500});
  indices_in({-4, 3})->repair(tensor, *indices_in({-10, 9}));
  EXPECT_EQ(tensor.integers(), (Buffer<int64_t>{4, -5, 3, 500}));
}

}  // namespace
}  // namespace shapefuzz
