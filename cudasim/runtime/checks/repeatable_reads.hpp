// Keeps the table of shared reads that device code may repeat with no call: see abi.hpp.
//
// An entry holds while nothing could change the verdict on its read. It ends when its bytes are
// written, and when any thread synchronises. Its last reader is then recorded in the race shadow,
// which keeps only the oldest and the newest reader anyway.
#pragma once

#include <bit>

#include "cudasim/runtime/checks/access.hpp"

namespace shapefuzz::cudasim {

class RepeatableReads {
 public:
  // Lets any thread of the running block repeat a read, which has been checked and recorded.
  [[gnu::always_inline]] void allow(std::uintptr_t address, std::size_t size,
                                    std::uint32_t instruction, const void* bytes, Site site,
                                    std::uint32_t flags) {
    RepeatableRead& entry = entry_for(address, size);
    if (entry.tag != no_read_tag) end(entry);
    entries_.push_back(&entry);
    entry = {address << read_tag_shift | instruction,
             bytes,
             cudasim_running.thread,
             cudasim_running.thread,
             site,
             flags};
    sizes_ |= size;
  }

  // Ends the entries that overlap a write.
  void before_write(std::uintptr_t address, std::size_t size) {
    for (std::size_t left = sizes_; left != 0; left &= left - 1) {
      const std::size_t step = left & -left;
      for (std::uintptr_t at = address & -step; at < address + size; at += step) {
        RepeatableRead& entry = entry_for(at, step);
        if (entry.tag >> read_tag_shift == at) end(entry);
      }
    }
  }

  // Ends every entry.
  void record() {
    if (sizes_ != 0) record_all();
  }
  // Does the same where the readers no longer matter, as at a barrier of the whole block.
  void forget() {
    for (RepeatableRead* entry : entries_) entry->tag = no_read_tag;
    entries_.clear();
    sizes_ = 0;
  }

 private:
  static RepeatableRead& entry_for(std::uintptr_t address, std::size_t size) {
    return cudasim_running.reads[(address >> std::countr_zero(size)) % repeatable_read_count];
  }
  static void end(RepeatableRead& entry);
  void record_all();

  Vector<RepeatableRead*> entries_;
  // The sizes of the entries' reads, which are powers of two, as a set of bits.
  std::size_t sizes_ = 0;
};

[[clang::no_destroy]] inline RepeatableReads repeatable_reads;

}  // namespace shapefuzz::cudasim
