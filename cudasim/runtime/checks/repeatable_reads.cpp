#include "cudasim/runtime/checks/repeatable_reads.hpp"

#include "cudasim/runtime/checks/memory_hooks.hpp"

namespace shapefuzz::cudasim {

void RepeatableReads::end(RepeatableRead& entry) {
  const std::uint64_t tag = std::exchange(entry.tag, no_read_tag);
  if (tag == no_read_tag || entry.last_thread == entry.first_thread) return;
  record_shared_read(
      {.thread = static_cast<int>(entry.last_thread), .site = entry.site, .flags = entry.flags},
      tag >> read_tag_shift, (entry.flags & access_flags::alignment_mask) + 1);
}

void RepeatableReads::record_all() {
  for (RepeatableRead* entry : entries_) end(*entry);
  forget();
}

}  // namespace shapefuzz::cudasim
