// Sets up a call, runs it and checks its memory afterwards. The members that a kernel calls are in
// call_accessors.cpp.

#include "fuzzers/execution/guarded_call.hpp"

#include <fenv.h>

#include <ranges>

#include "fuzzers/execution/library_memory.hpp"
#include "oracles/framework/difference_text.hpp"

namespace shapefuzz {

PlacedTensor& GuardedCall::next_slot() {
  if (slots_used_ == slots_.size()) slots_.emplace_back(slots_used_);
  return slots_[slots_used_++];
}

void GuardedCall::prepare_large(const Case& c, const OracleResult& answer) {
  // About this many elements are judged at each end of a stretched output.
  constexpr int64_t kept_elements = 1 << 20;
  large_ = large_call_of(contract_, c);
  SHAPEFUZZ_ASSERT(large_.has_value());
  large_poison_.clear();
  if (!is_stretched(c)) return;
  work_ *= c.variant(large_size_variant) / stretched_period(c);
  int64_t period = 1;
  for (const TensorType& type : answer.types) period = std::max(period, type.shape.elements());
  kept_periods_ = kept_elements / period + 2;
  const double kept_share = static_cast<double>((kept_periods_ + 1) * stretched_period(c)) /
                            static_cast<double>(c.variant(large_size_variant));
  rules_.sparse = &sparse_run_.emplace(observer_, rules_.device == nullptr ? kept_share : 1);
}

void GuardedCall::copy_ends_to_output(std::size_t index, const std::byte* result) {
  const std::span<std::byte> output = outputs_[index]->memory();
  if (result == output.data()) return;
  const TensorType& period = answer_->types[index];
  const std::size_t kept = std::min<std::size_t>(
      (kept_periods_ + 1) * bytes_for(period.dtype, period.shape.elements()), output.size());
  sparse_run_->note_unknown(output.data(), output.size());
  for (const std::size_t first : {std::size_t{0}, output.size() - kept}) {
    std::memmove(&output[first], result + first, kept);
    sparse_run_->note_copied(&output[first], result + first, kept);
  }
}

void GuardedCall::place_input(std::size_t position) {
  using Use = PlacedTensor::Use;
  const Case& c = *case_;
  const bool is_also_output = std::ranges::any_of(contract_.aliases(), [&](const Alias& alias) {
    return alias.input == position && c.is_in_place(alias.output);
  });
  PlacedTensor& placed = *(inputs_[position] = &next_slot());
  const Name name = contract_.input_name(position, c.inputs.size());
  const LargeTensor* large = large_ ? &large_->inputs[position] : nullptr;
  const Tensor& values = large != nullptr && large->moved ? *large->moved : c.input(position);
  if (large == nullptr || !large->is_enlarged)
    return placed.place_input(name, values, contract_.input_view(position), rules_, is_also_output);
  // A backward pass under autograd may reuse the memory of its inputs.
  const bool is_written = is_also_output || (is_stretched(c) && contract_.declared().autograd);
  placed.place_large(name, values, *large, is_written ? Use::both : Use::read, rules_,
                     is_also_output && !large_->has_moved_indices);
}

void GuardedCall::lay_out(const Case& c, const OracleResult& answer, Device* device,
                          std::uint16_t poison) {
  using Use = PlacedTensor::Use;
  case_ = &c;
  mark_as_set(c.op.c_str(), c.op.view().size() + 1);
  answer_ = &answer;
  work_ = work_of(contract_.op(), c, answer.types) + measured_work_;
  rules_ = {device, fit_ == Fit::aligned && c.variant(guard_before_variant) != 0,
            static_cast<std::size_t>(contract_.declared().overread_bytes), fit_, poison};
  poison_ = poison;
  stated_outputs_ = 0;
  slots_used_ = 0;
  ending_ = {};
  notes_.clear();
  unset_sources_.clear();
  large_.reset();
  if (is_large(c)) prepare_large(c, answer);
  if (device != nullptr) {
    const bool may_race = !answer.validity().is_defined() || answer.expected.stores_may_race;
    device->begin_call({.monitor = &observer_,
                        .schedule = static_cast<std::uint64_t>(c.schedule),
                        .stores_may_race = may_race,
                        .large = rules_.sparse});
  }

  inputs_.assign(c.inputs.size(), nullptr);
  parameter_lists_.assign(c.inputs.size(), {});
  for (std::size_t position = 0; position < c.inputs.size(); ++position) {
    if (c.has_input(position)) place_input(position);
  }
  outputs_.resize(contract_.output_count(answer.types.empty() ? contract_.op().required_outputs
                                                              : answer.types.size()));
  for (std::size_t index = 0; index < outputs_.size(); ++index) {
    if (const std::optional<std::size_t> input = contract_.aliased_input(c, index)) {
      outputs_[index] = inputs_[*input];
      continue;
    }
    outputs_[index] = &next_slot();
    const TensorType type =
        index < answer.types.size() ? answer.types[index] : TensorType{c.input(0).dtype, {0}};
    if (large_ && large_->outputs[index].is_enlarged) {
      Tensor& poisoned = large_poison_.emplace_back(Tensor::unset(type.dtype, type.shape));
      fill_with(poisoned.as<std::byte>(), poison);
      outputs_[index]->place_large(contract_.output_name(index), poisoned, large_->outputs[index],
                                   Use::written, rules_);
      continue;
    }
    outputs_[index]->place_output(contract_.output_name(index),
                                  Tensor::declared(type, c.output_layout(index)),
                                  contract_.output_view(index), poison, rules_);
  }
}

template <class Body>
void GuardedCall::enter(const Body& body) {
  observer_.entering(*this);
  try {
    body();
  } catch (const Leaving&) {  // NOLINT(bugprone-empty-catch): ending_ already says why.
  }
  for (std::size_t slot = 0; slot < slots_used_; ++slot) slots_[slot].release_padding();
  if (rules_.device != nullptr) rules_.device->end_call();
  observer_.leaving();
  // The oracle needs the usual rounding and subnormals, whatever the kernel has switched to.
  fesetmode(FE_DFL_MODE);
}

void GuardedCall::check_memory() {
  for (std::size_t slot = 0; slot < slots_used_; ++slot) {
    if (std::optional<std::string> write = slots_[slot].find_stray_write()) {
      ending_ = {CallEnding::How::failed, FailureKind::memory, std::move(*write)};
      return;
    }
  }
  for (std::size_t position = 0; position < inputs_.size(); ++position) {
    const PlacedTensor* placed = inputs_[position];
    if (placed == nullptr || std::ranges::count(outputs_, placed) > 0) continue;
    const std::optional<int64_t> changed = placed->find_change();
    if (!changed) continue;
    const Tensor& before = case_->input(position);
    ending_ = {CallEnding::How::failed, FailureKind::input_changed,
               fmt::format("the input {} was changed from {} to {}",
                           describe_element(placed->name(), before.shape, *changed),
                           before.element_text(*changed), placed->read().element_text(*changed))};
    return;
  }
}

CallEnding GuardedCall::run(const RegisteredTarget& target, const Case& c,
                            const OracleResult& answer, std::uint16_t poison) {
  is_inferring_ = false;
  lay_out(c, answer, target.find_device(), poison);
  library_memory::begin_call(rules_.against_lower_guard, poison);
  enter([&] { target.run(target.user, handle()); });
  if (std::optional<std::string> write = library_memory::end_call())
    return {CallEnding::How::failed, FailureKind::memory, std::move(*write)};
  if (ending_.sites.empty() || ending_.how != CallEnding::How::failed) check_memory();
  return std::move(ending_);
}

CallEnding GuardedCall::infer_shapes(const RegisteredTarget& target, const Case& c,
                                     const OracleResult& answer) {
  is_inferring_ = true;
  lay_out(c, answer, nullptr, canary_pattern);
  enter([&] { target.inference->infer(target.inference->user, handle()); });
  const auto unstated = static_cast<std::size_t>(std::countr_one(stated_outputs_));
  if (ending_.how == CallEnding::How::returned && answer.shape_validity.is_defined() &&
      unstated < outputs_.size() && !target.inference->is_partial) {
    return {CallEnding::How::failed, FailureKind::wrong_shape,
            fmt::format("shape inference gave no shape for {}",
                        contract_.output_name(unstated).view())};
  }
  return std::move(ending_);
}

NativeCalls GuardedCall::write_native(const RegisteredTarget& target, const Case& c,
                                      const OracleResult& answer) {
  const auto written_by = [&](shapefuzz_function write) {
    source_ = {};
    lay_out(c, answer, nullptr, canary_pattern);
    if (write != nullptr) enter([&] { write(target.user, handle()); });
    return ending_.how == CallEnding::How::returned ? source_ : NativeCall();
  };
  return {written_by(target.write_call),
          written_by(target.inference ? target.write_inference : nullptr)};
}

Buffer<Tensor> GuardedCall::read_outputs() const {
  Buffer<Tensor> tensors;
  for (const PlacedTensor* placed : outputs_) tensors.push_back(placed->read());
  return tensors;
}

bool GuardedCall::has_slack() const {
  return std::ranges::any_of(slots_ | std::views::take(slots_used_), &PlacedTensor::has_slack);
}

bool GuardedCall::is_past_a_tensor(const void* address) const {
  return std::ranges::any_of(
      slots_ | std::views::take(slots_used_),
      [&](const PlacedTensor& placed) { return placed.is_in_upper_guard(address); });
}

bool GuardedCall::describe_address(const void* address, std::span<char> text) const {
  for (std::size_t slot = 0; slot < slots_used_; ++slot) {
    if (!slots_[slot].surrounds(address)) continue;
    slots_[slot].describe_address(address, text);
    return true;
  }
  return library_memory::describe_address(address, text);
}

}  // namespace shapefuzz
