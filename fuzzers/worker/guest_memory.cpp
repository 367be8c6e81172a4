#include "fuzzers/worker/guest_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <bit>

namespace shapefuzz {

static_assert(guest::max_rank == max_rank);

GuestMemory::GuestMemory() : file_(memfd_create("shapefuzz-guest", MFD_CLOEXEC)) {
  // The file takes memory only where it is written.
  constexpr std::size_t size = guest::offset_of_slot(guest::slot_count);
  if (ftruncate(file_.number(), size) == 0)
    bytes_ = static_cast<std::byte*>(
        mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, file_.number(), 0));
  if (bytes_ == nullptr || bytes_ == MAP_FAILED)
    fail("cannot share memory with an emulator: {}", std::strerror(errno));
}

std::span<std::uint8_t> GuestMemory::counters() const {
  return {reinterpret_cast<std::uint8_t*>(bytes_ + guest::counters_offset),
          mailbox().counter_count};
}

int number_of_tensor(const GuardedCall& call, const void* data) {
  int number = 0;
  while (call.tensor_at(number).view().data != data) ++number;
  return number;
}

void write_value(guest::Value& value, const AttributeView& view) {
  if (view.integers.size() > guest::max_values)
    fail("under --target, a list has at most {} values", guest::max_values);
  guest::set_text(value.name, view.name);
  guest::set_text(value.text, view.text);
  value.type = view.type;
  value.integer = view.integer;
  value.real = view.real;
  value.count = static_cast<int>(view.integers.size());
  std::ranges::copy(view.integers, value.integers);
}

void GuestMemory::begin_call(GuardedCall& call) {
  guest::Mailbox& box = mailbox();
  const Case& c = call.current_case();
  if (c.symbols.size() > guest::max_values ||
      c.attrs.size() + c.variants.size() > guest::max_values)
    fail("under --target, a signature has at most {} symbols, and as many attributes",
         guest::max_values);
  guest::set_text(box.op, call.op());
  box.has_output_shapes = call.has_output_shapes();
  box.has_tight_run = false;
  box.tensor_count = box.symbol_count = box.attribute_count = box.variant_count = 0;
  for (const auto& [name, value] : c.symbols)
    write_value(box.symbols[box.symbol_count++], view_of(name, value));
  for (const auto& [name, value] : c.attrs)
    write_value(box.attributes[box.attribute_count++], view_of(name, value));
  for (const auto& [name, value] : c.variants)
    write_value(box.attributes[box.attribute_count + box.variant_count++], view_of(name, value));
  box.input_count = call.input_count();
  for (int index = 0; index < box.input_count; ++index) {
    const TensorView* input = call.input(index);
    guest::set_text(box.inputs[index].name,
                    call.contract().input_name(index, box.input_count).c_str());
    box.inputs[index].tensor = input == nullptr ? -1 : number_of_tensor(call, input->data);
  }
  add_tensors(call);
}

std::byte* GuestMemory::byte_at(int slot, std::uint64_t address) const {
  return bytes_ + guest::offset_of_slot(slot) + (address - guest::address_of_slot(slot));
}

// Copies a tensor and its canaries to the same end of a slot, less the last `dropped` bytes.
// Returns the tensor's address.
std::uint64_t GuestMemory::place(int slot, const GuardedSlot& original, std::size_t dropped) {
  constexpr std::size_t smallest_slot = 1 << 16;
  const std::span<const std::byte> window =
      original.window().first(original.window().size() - dropped);
  std::uint64_t& size = mailbox().slot_bytes[slot];
  size = std::max({size, smallest_slot, std::bit_ceil(window.size())});
  const std::uint64_t address =
      guest::address_of_slot(slot) + (original.is_against_lower_guard() ? 0 : size - window.size());
  std::memcpy(byte_at(slot, address), window.data(), window.size());
  return address + (original.tensor().data() - window.data());
}

void GuestMemory::add_tensors(GuardedCall& call) {
  guest::Mailbox& box = mailbox();
  for (; box.tensor_count < call.tensor_count(); ++box.tensor_count) {
    const PlacedTensor& placed = call.tensor_at(box.tensor_count);
    const TensorView& view = placed.view();
    guest::Tensor& tensor = box.tensors[box.tensor_count];
    tensor.dtype = view.dtype;
    tensor.rank = static_cast<int>(view.shape.size());
    tensor.elements = view.elements;
    std::ranges::copy(view.shape, tensor.shape);
    std::ranges::copy(view.strides, tensor.strides);
    const std::size_t gap = placed.closable_gap();
    tensor.addresses[0] = place(2 * box.tensor_count, placed.slot(), 0);
    tensor.addresses[1] = place(2 * box.tensor_count + 1, placed.slot(), gap);
    box.has_tight_run |= gap > 0;
  }
  box.output_count = call.output_count();
  for (int index = 0; index < box.output_count; ++index) {
    guest::set_text(box.outputs[index].name, call.contract().output_name(index).c_str());
    box.outputs[index].tensor = number_of_tensor(call, call.output(index).data);
  }
}

void GuestMemory::end_call(const GuardedCall& call) const {
  for (int number = 0; number < call.tensor_count(); ++number) {
    const GuardedSlot& slot = call.tensor_at(number).slot();
    const std::byte* tensor = byte_at(2 * number, mailbox().tensors[number].addresses[0]);
    std::memcpy(slot.window().data(), tensor - (slot.tensor().data() - slot.window().data()),
                slot.window().size());
  }
}

const void* GuestMemory::address_for(const GuardedCall& call, std::uint64_t address) const {
  constexpr std::uint64_t reach = std::uint64_t{1} << (guest::slot_address_bits - 1);
  const std::uint64_t slot =
      (address + reach - guest::address_of_slot(0)) >> guest::slot_address_bits;
  if (slot / 2 >= call.tensor_count()) return nullptr;
  const auto distance =
      static_cast<std::ptrdiff_t>(address - mailbox().tensors[slot / 2].addresses[slot % 2]);
  return call.tensor_at(slot / 2).slot().tensor().data() + distance;
}

}  // namespace shapefuzz
