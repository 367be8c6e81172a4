// Chooses the blocks of a large call's launch that are to run. A launch runs whole if that is
// affordable, as it is when its grid is capped and it has no loop. Otherwise the first blocks run,
// those around each power of two, and the last. If the last writes nothing, the highest one that
// writes is sought too.
#pragma once

#include <cstdint>
#include <optional>

namespace shapefuzz {

class BlockChooser {
 public:
  explicit BlockChooser(std::uint64_t blocks) : blocks_(blocks) {}

  // `steps` is the launch's work so far. `has_written` is about the block that was chosen last.
  std::optional<std::uint64_t> next(std::int64_t steps, bool has_written);

  bool has_skipped() const { return has_skipped_; }
  bool is_at_first() const { return current_ == 0; }
  bool is_at_last() const { return current_ == blocks_ - 1; }

 private:
  std::uint64_t next_above(std::uint64_t block, std::int64_t steps);

  std::uint64_t blocks_;
  std::optional<std::uint64_t> current_;
  double steps_per_block_ = 0;
  bool has_skipped_ = false;
  bool has_run_last_ = false;
  // The highest block that has written, and the lowest above it that has run.
  std::optional<std::uint64_t> writer_;
  std::optional<std::uint64_t> idler_;
};

}  // namespace shapefuzz
