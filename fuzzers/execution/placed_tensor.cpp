#include "fuzzers/execution/placed_tensor.hpp"

#include "core/tensor/strided_copy.hpp"

namespace shapefuzz {
namespace {

// These are the alignments that malloc and cudaMalloc promise.
constexpr std::size_t host_alignment = 16;
constexpr std::size_t device_alignment = 256;
constexpr std::size_t page_bytes = 4096;

}  // namespace

std::span<std::byte> PlacedTensor::reserve(Name name, const Tensor& declared, Use use,
                                           const PlacementRules& rules) {
  name_ = name;
  type_ = declared;
  strides_ = declared.strides();
  is_dense_ = declared.is_dense();
  device_ = rules.device;
  const std::size_t element_size = size_of(declared.dtype);
  const std::size_t size = declared.extent() * element_size;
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
  if (rules.fit != Fit::aligned) placement.alignment = element_size;
  if (rules.fit == Fit::loose) {
    placement.readable_after += page_bytes;
    placement.canary = rules.loose_canary;
  }
  const std::span<std::byte> bytes = slot_.place(placement);
  view_ = {type_.dtype, type_.shape, strides_, declared.size(), bytes.data()};
  buffer_ = {bytes.data(), bytes.size() + readable_after, name.c_str()};
  return bytes;
}

void PlacedTensor::upload(bool initialized) {
  mark_as_set(this, sizeof *this);
  mark_as_set(buffer_.host, buffer_.bytes);
  if (device_ == nullptr) return;
  buffer_.initialized = initialized;
  view_.data = device_->upload(buffer_);
}

void PlacedTensor::place_input(Name name, const Tensor& tensor, const PlacementRules& rules,
                               bool is_also_output) {
  input_ = &tensor;
  const std::span<std::byte> bytes =
      reserve(name, tensor, is_also_output ? Use::both : Use::read, rules);
  if (is_dense_) {
    std::copy(tensor.bytes().begin(), tensor.bytes().end(), bytes.begin());
  } else {
    fill_with(bytes, slot_.canary());
    copy_from_dense(bytes.data(), tensor.element(0), type_, strides_);
  }
  buffer_.read_only = !is_also_output;
  upload(true);
}

void PlacedTensor::place_output(Name name, const TensorType& type, std::uint16_t poison,
                                const PlacementRules& rules) {
  input_ = nullptr;
  fill_with(reserve(name, Tensor::declared(type.dtype, type.shape), Use::written, rules), poison);
  upload(false);
}

Tensor PlacedTensor::read() const {
  Tensor tensor = Tensor::unset(type_.dtype, type_.shape);
  if (is_dense_) {
    std::copy(slot_.tensor().begin(), slot_.tensor().end(), tensor.element(0));
  } else {
    copy_to_dense(tensor.element(0), slot_.tensor().data(), type_, strides_);
  }
  return tensor;
}

std::optional<std::string> PlacedTensor::find_stray_write() {
  if (const std::byte* damage = slot_.find_damage()) {
    std::array<char, 256> place{};
    describe_address(damage, place);
    return std::string("wrote ") + place.data();
  }
  if (is_dense_) return std::nullopt;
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
  const auto first_difference = [&](std::span<const std::byte> now) -> std::optional<int64_t> {
    if (now.empty() || std::memcmp(now.data(), input_->bytes().data(), now.size()) == 0)
      return std::nullopt;
    return (std::ranges::mismatch(now, input_->bytes()).in1 - now.begin()) / size_of(type_.dtype);
  };
  return is_dense_ ? first_difference(slot_.tensor()) : first_difference(read().bytes());
}

}  // namespace shapefuzz
