#include "fuzzers/execution/placed_tensor.hpp"

#include "core/strided_copy.hpp"

namespace shapefuzz {
namespace {

// What malloc and cudaMalloc promise.
constexpr std::size_t host_alignment = 16;
constexpr std::size_t device_alignment = 256;

}  // namespace

std::span<std::byte> PlacedTensor::reserve(Name name, const Tensor& declared,
                                           const PlacementRules& rules) {
  name_ = name;
  type_ = declared;
  strides_ = declared.strides();
  is_dense_ = declared.is_dense();
  device_ = rules.device;
  const std::size_t element_size = size_of(declared.dtype);
  const std::size_t alignment = device_ == nullptr ? host_alignment : device_alignment;
  // Only the address's alignment can matter to a kernel, up to that of the widest vector.
  const std::span<std::byte> bytes =
      slot_.place({.bytes = declared.extent() * element_size,
                   .alignment = alignment,
                   .offset = declared.layout.offset * element_size % device_alignment,
                   .readable_after = rules.readable_after,
                   .against_lower_guard = rules.against_lower_guard});
  view_ = {type_.dtype, type_.shape, strides_, declared.size(), bytes.data()};
  buffer_ = {bytes.data(), bytes.size() + rules.readable_after, name.c_str()};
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
  const std::span<std::byte> bytes = reserve(name, tensor, rules);
  if (is_dense_) {
    std::copy(tensor.bytes().begin(), tensor.bytes().end(), bytes.begin());
  } else {
    fill_with(bytes, canary_pattern);
    copy_from_dense(bytes.data(), tensor.element(0), type_, strides_);
  }
  buffer_.read_only = !is_also_output;
  upload(true);
}

void PlacedTensor::place_output(Name name, const TensorType& type, std::uint16_t poison,
                                const PlacementRules& rules) {
  input_ = nullptr;
  fill_with(reserve(name, Tensor::declared(type.dtype, type.shape),
                    {rules.device, rules.against_lower_guard}),
            poison);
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
  // Its elements among fresh canaries are what the memory should hold.
  Buffer<std::byte> intact(slot_.tensor().size());
  const bool is_odd = reinterpret_cast<std::uintptr_t>(slot_.tensor().data()) % 2 != 0;
  fill_with(intact, is_odd ? std::rotr(canary_pattern, 8) : canary_pattern);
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
