// Copies a call's tensors and values to the memory that a guest maps, and back.
#pragma once

#include <shapefuzz/guest_protocol.hpp>

#include "fuzzers/execution/guarded_call.hpp"
#include "support/os/descriptor.hpp"

namespace shapefuzz {

class GuestMemory {
 public:
  GuestMemory();

  int descriptor() const { return file_.number(); }
  guest::Mailbox& mailbox() const { return *reinterpret_cast<guest::Mailbox*>(bytes_); }
  std::span<std::uint8_t> counters() const;

  void begin_call(GuardedCall& call);
  // Copies the tensors that the call has gained since.
  void add_tensors(GuardedCall& call);
  // Copies each tensor back with its canaries, which the call then checks.
  void end_call(const GuardedCall& call) const;

  // Returns the worker's address for one that is in or near a tensor of the guest's, or null.
  const void* address_for(const GuardedCall& call, std::uint64_t address) const;

 private:
  std::uint64_t place(int slot, const GuardedSlot& original, std::size_t dropped);
  std::byte* byte_at(int slot, std::uint64_t address) const;

  Descriptor file_;
  std::byte* bytes_ = nullptr;
};

// Returns the place of a tensor among those of the call, given its first element.
int number_of_tensor(const GuardedCall& call, const void* data);

void write_value(guest::Value& value, const AttributeView& view);

}  // namespace shapefuzz
