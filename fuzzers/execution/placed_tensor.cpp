#include "fuzzers/execution/placed_tensor.hpp"

#include <shapefuzz/repeating_memory.hpp>

#include "core/tensor/strided_copy.hpp"

namespace shapefuzz {
namespace {

// These are the alignments that malloc and cudaMalloc promise.
constexpr std::size_t host_alignment = 16;
constexpr std::size_t device_alignment = 256;

}  // namespace

std::span<std::byte> PlacedTensor::reserve(Name name, const Tensor& declared, const View& view,
                                           Use use, const PlacementRules& rules) {
  name_ = name;
  type_ = declared;
  strides_ = declared.strides();
  is_dense_ = declared.is_dense();
  has_gaps_ = declared.extent() > declared.size();
  is_aligned_as_promised_ = view.alignment > size_of(declared.dtype);
  device_ = rules.device;
  const std::size_t element_size = size_of(declared.dtype);
  const std::size_t size = bytes_for(declared.dtype, declared.extent());
  const std::size_t readable_after = use == Use::written ? 0 : rules.readable_after;
  // A layout's offset matters to a kernel only through the alignment of the address, so it is
  // reduced modulo the largest alignment.
  Placement placement = {.bytes = size,
                         .alignment = device_ == nullptr ? host_alignment : device_alignment,
                         .offset = declared.layout.offset * element_size % device_alignment,
                         .readable_after = readable_after,
                         .against_lower_guard = rules.against_lower_guard,
                         .canary = use == Use::read ? canary_pattern
                                   : use == Use::written
                                       ? output_canary(number_)
                                       : shared_canary(number_, size, rules.against_lower_guard)};
  // An offset of N bytes from a multiple of 2 N is aligned to N, and to no more.
  placement.alignment =
      std::max<std::size_t>(placement.alignment, view.alignment * (placement.offset == 0 ? 1 : 2));
  if (rules.fit != Fit::aligned) placement.alignment = element_size;
  if (rules.fit == Fit::loose) {
    placement.readable_after += bytes_per_page;
    placement.canary = rules.loose_canary;
  }
  const std::span<std::byte> bytes = slot_.place(placement);
  view_ = {type_.dtype, type_.shape, strides_, declared.size(), bytes.data()};
  buffer_ = {bytes.data(), bytes.size() + readable_after, name.c_str()};
  return bytes;
}

// Forbids every byte between the rows, except for the over-read that the signature allows after
// each.
void PlacedTensor::guard_padding(const View& view) {
  const int row_axis = view.order.rank() > 0 ? view.order.back() : type_.shape.rank() - 1;
  const std::size_t element_size = size_of(type_.dtype);
  const std::size_t reach =
      type_.shape[row_axis] * element_size + buffer_.bytes - slot_.tensor().size();
  if (device_ == nullptr) {
    slot_.forbid();
  } else {
    is_padding_.assign(buffer_.bytes, 1);
    buffer_.is_padding = is_padding_.data();
  }
  for_each_index(type_.shape.with(row_axis, 1), [&](const Index& row) {
    const std::size_t first = offset_of(row, strides_) * element_size;
    device_ == nullptr ? slot_.allow(first, reach)
                       : void(std::fill_n(&is_padding_[first], reach, 0));
  });
}

void PlacedTensor::release_padding() const {
  if (guards_padding_) slot_.allow(0, buffer_.bytes);
}

void PlacedTensor::upload(const View& view, bool initialized) {
  guards_padding_ = has_gaps_ && view.gaps == View::Gaps::after_rows;
  mark_as_set(this, sizeof *this);
  mark_as_set(buffer_.host, buffer_.bytes);
  if (guards_padding_) guard_padding(view);
  if (device_ == nullptr) return;
  buffer_.initialized = initialized;
  view_.data = device_->upload(buffer_);
}

void PlacedTensor::write(const Tensor& values) {
  const std::span<std::byte> bytes = slot_.tensor();
  if (is_packed(type_.dtype)) {
    Buffer<std::byte> in_order(values.size());
    copy_from_dense(in_order.data(), values.element(0), type_, strides_);
    pack_nibbles(in_order, bytes);
  } else if (is_dense_) {
    std::copy(values.bytes().begin(), values.bytes().end(), bytes.begin());
  } else {
    fill_with(bytes, slot_.canary());
    copy_from_dense(bytes.data(), values.element(0), type_, strides_);
  }
}

void PlacedTensor::place_input(Name name, const Tensor& tensor, const View& view,
                               const PlacementRules& rules, bool is_also_output) {
  input_ = &tensor;
  reserve(name, tensor, view, is_also_output ? Use::both : Use::read, rules);
  write(tensor);
  buffer_.read_only = !is_also_output;
  upload(view, true);
}

void PlacedTensor::place_output(Name name, const Tensor& outline, const View& view,
                                std::uint16_t poison, const PlacementRules& rules,
                                bool is_scratch) {
  input_ = nullptr;
  const std::span<std::byte> bytes = reserve(name, outline, view, Use::written, rules);
  if (has_gaps_) {
    Tensor poisoned = Tensor::unset(type_.dtype, type_.shape);
    fill_with(poisoned.as<std::byte>(), poison);
    write(poisoned);
  } else {
    fill_with(bytes, poison);
  }
  buffer_.is_scratch = is_scratch;
  if (rules.sparse != nullptr) rules.sparse->note_unset(bytes.data(), bytes.size());
  // A kernel may set half of a byte by reading and writing all of it.
  upload(view, is_packed(type_.dtype));
}

void PlacedTensor::place_large(Name name, const Tensor& values, const LargeTensor& large, Use use,
                               const PlacementRules& rules, bool is_written_whole) {
  const bool repeats = large.outline.shape != values.shape;
  name_ = name;
  // A repeating input cannot be written, and so needs no check afterwards.
  input_ = use == Use::read && !repeats ? &values : nullptr;
  type_ = large.outline;
  strides_ = large.outline.strides();
  is_dense_ = repeats;
  has_gaps_ = guards_padding_ = false;
  device_ = rules.device;
  const std::size_t readable_after = use == Use::written ? 0 : rules.readable_after;
  const std::span<std::byte> bytes =
      slot_.place_large(bytes_for(type_.dtype, large.extent), readable_after);
  if (!repeats) {
    copy_from_dense(bytes.data(), values.element(0), type_, strides_);
  } else if (use == Use::read) {
    SparseRun::map_for_reading(bytes, values.bytes());
  } else {
    rules.sparse->map_for_writing(bytes, values.bytes(), is_written_whole);
  }
  if (rules.sparse != nullptr && use == Use::written)
    rules.sparse->note_unset(bytes.data(), bytes.size());
  view_ = {type_.dtype, type_.shape, strides_, large.outline.size(), bytes.data()};
  buffer_ = {.host = bytes.data(),
             .bytes = bytes.size() + readable_after,
             .name = name.c_str(),
             .read_only = use == Use::read,
             .is_large = true};
  if (device_ != nullptr) view_.data = device_->upload(buffer_);
}

Tensor PlacedTensor::read() const {
  Tensor tensor = Tensor::unset(type_.dtype, type_.shape);
  if (is_packed(type_.dtype)) {
    Tensor in_order = tensor;
    unpack_nibbles(slot_.tensor(), in_order);
    copy_to_dense(tensor.element(0), in_order.element(0), type_, strides_);
  } else if (is_dense_) {
    std::copy(slot_.tensor().begin(), slot_.tensor().end(), tensor.element(0));
  } else {
    copy_to_dense(tensor.element(0), slot_.tensor().data(), type_, strides_);
  }
  return tensor;
}

void PlacedTensor::describe_address(const void* address, std::span<char> text) const {
  slot_.describe_address(address, name_.c_str(), size_of(type_.dtype), text);
  const std::span<std::byte> bytes = slot_.tensor();
  if (!guards_padding_ || address < bytes.data() || address >= bytes.data() + bytes.size()) return;
  const std::size_t length = std::strlen(text.data());
  std::snprintf(text.data() + length, text.size() - length, ", between its rows");
}

std::optional<std::string> PlacedTensor::find_stray_write() {
  if (const std::byte* damage = slot_.find_damage()) {
    std::array<char, 256> place{};
    describe_address(damage, place);
    return std::string("wrote ") + place.data();
  }
  if (!has_gaps_) return std::nullopt;
  // To find writes between the elements, rebuild the memory from the current elements and fresh
  // canaries, and compare.
  Buffer<std::byte> intact(slot_.tensor().size());
  const bool is_odd = reinterpret_cast<std::uintptr_t>(slot_.tensor().data()) % 2 != 0;
  fill_with(intact, is_odd ? std::rotr(slot_.canary(), 8) : slot_.canary());
  copy_from_dense(intact.data(), read().element(0), type_, strides_);
  if (std::memcmp(intact.data(), slot_.tensor().data(), intact.size()) == 0) return std::nullopt;
  return "wrote between the elements of " + name_.str();
}

std::optional<int64_t> PlacedTensor::find_change() const {
  if (input_ == nullptr) return std::nullopt;
  const auto first_difference = [&](std::span<const std::byte> now) -> std::optional<int64_t> {
    if (now.empty() || std::memcmp(now.data(), input_->bytes().data(), now.size()) == 0)
      return std::nullopt;
    return (std::ranges::mismatch(now, input_->bytes()).in1 - now.begin()) / size_of(type_.dtype);
  };
  return is_dense_ && !is_packed(type_.dtype) ? first_difference(slot_.tensor())
                                              : first_difference(read().bytes());
}

}  // namespace shapefuzz
