// Runs one stretched case, in which only some of the work is done and only some memory is backed.
// It keeps track of the bytes that are unknown for either reason, and so are not to be judged.
//
// A launch that leaves out blocks makes each tensor that it writes unknown, except where its chosen
// blocks wrote. A block that reads an unknown byte is unreliable, and what it writes is unknown
// too. If its addresses may depend on that byte, a fault in it is no finding.
#pragma once

#include <span>

#include <shapefuzz/device.hpp>

#include "fuzzers/execution/block_chooser.hpp"
#include "fuzzers/execution/byte_ranges.hpp"

namespace shapefuzz {

class SparseRun final : public LargeRun {
 public:
  static constexpr const char* unreliable_note =
      "a block needs the results of blocks that were left out";

  // A host kernel writes every page, so all but `kept_share` of a tensor at each end share memory.
  // On a device that is 1.
  SparseRun(DeviceMonitor& monitor, double kept_share)
      : monitor_(monitor), kept_share_(kept_share) {}

  // Maps a tensor, which starts at a page, so that it holds `pattern` repeatedly.
  static void map_for_reading(std::span<std::byte> tensor, std::span<const std::byte> pattern);
  // `is_written_whole` is false if the kernel will write only a few rows.
  void map_for_writing(std::span<std::byte> tensor, std::span<const std::byte> pattern,
                       bool is_written_whole = true);
  void note_unknown(const void* bytes, std::size_t count) { unknown_.add({bytes, count}); }
  // Whether a fault now may be due to the blocks that were left out.
  bool may_fault_wrongly() const {
    return is_block_astray_ || (has_block_signalled_ && chooser_->has_skipped());
  }

  void begin_launch(std::uint64_t blocks) override;
  std::uint64_t next_block(std::int64_t steps) override;
  void end_launch() override;
  void block_reads(const void* bytes, std::size_t count, bool may_steer) override;
  void block_writes(const void* bytes, std::size_t count, const void* whole,
                    std::size_t whole_count) override;
  void block_signals() override { has_block_signalled_ = has_signals_ = true; }

  bool is_known(const void* bytes, std::size_t count) const override {
    return !unknown_.overlaps({bytes, count});
  }
  void note_written(const void* bytes, std::size_t count) override { note_known({bytes, count}); }
  void note_copied(const void* to, const void* from, std::size_t count) override;
  void note_unset(const void* bytes, std::size_t count) override;
  void* allocate(std::size_t count) override;
  void fill(void* bytes, std::size_t count, const void* pattern, std::size_t pattern_size) override;

 private:
  // A tensor that the running launch writes. The rest are the ends of the highest writes of its
  // first block, of any block, and of its last block, as offsets.
  struct Reach {
    ByteRange tensor;
    std::size_t of_first = 0;
    std::size_t of_any = 0;
    std::size_t of_last = 0;

    bool has_lost_its_end() const;
  };

  void count_access(std::size_t count);
  void end_block();
  void note_known(ByteRange range);

  DeviceMonitor& monitor_;
  double kept_share_;
  ByteRanges unknown_;
  ByteRanges unset_;

  // These are about the running launch.
  std::optional<BlockChooser> chooser_;
  std::vector<Reach> reaches_;
  ByteRanges reliable_writes_;
  std::size_t accesses_ = 0;
  bool has_signals_ = false;
  bool has_unreliable_block_ = false;

  // These are about the running block.
  ByteRanges block_writes_;
  bool is_block_unreliable_ = false;
  // Whether an address or a branch of the block may depend on an unknown byte.
  bool is_block_astray_ = false;
  bool has_block_signalled_ = false;
};

}  // namespace shapefuzz
