// Implements the members of GuardedCall that a kernel calls, such as `call["rows"]`. Misusing one
// is a mistake in the test, so it throws Error and is not reported as a finding.

#include "fuzzers/execution/guarded_call.hpp"

#include "oracles/custom/symbol_values.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

AttributeView view_of_parameter(Name name, const Tensor& parameter, bool is_list, Ints integers) {
  AttributeView view{.name = name.c_str(),
                     .type = is_list                     ? AttributeType::integers
                             : is_float(parameter.dtype) ? AttributeType::real
                                                         : AttributeType::integer};
  view.integers = integers;
  if (parameter.size() != 1) return view;
  view.real = parameter.real(0);
  if (!is_float(parameter.dtype)) view.integer = parameter.integer(0);
  return view;
}

// Returns a copy of the view that MemorySanitizer lets a kernel read.
AttributeView for_the_kernel(const AttributeView& view) {
  AttributeView copy = view;
  mark_as_set(&copy, sizeof copy);
  mark_as_set(copy.integers.data(), copy.integers.size() * sizeof(int64_t));
  mark_as_set(copy.text, std::strlen(copy.text) + 1);
  return copy;
}

}  // namespace

std::int64_t GuardedCall::operator[](const char* symbol) {
  if (const int64_t* value = case_->symbols.find(symbol))
    return large_ ? called_size(*case_, Name::of(symbol)) : *value;
  if (case_->has_attr(symbol)) return attr(symbol);
  refuse_symbol(*case_, symbol);
}

PlacedTensor* GuardedCall::find(const Buffer<PlacedTensor*>& tensors, Direction direction,
                                std::string_view name) const {
  for (std::size_t index = 0; index < tensors.size(); ++index) {
    if (tensors[index] == nullptr) continue;
    if ((direction == Direction::in ? tensors[index]->name() : contract_.output_name(index))
            .is(name))
      return tensors[index];
  }
  return nullptr;
}

void GuardedCall::refuse_name(std::string_view name) const {
  std::vector<std::string> names;
  for (const TensorSpec& spec : contract_.signature().inputs) {
    if (spec.name.view() == name) refuse_left_out(name);
    names.push_back(spec.name.str());
  }
  for (const TensorSpec& spec : contract_.signature().outputs) names.push_back(spec.name.str());
  fail("the signature has no tensor '{}'; {}", name, suggest(name, names));
}

bool GuardedCall::has(const char* name) {
  // A backward pass has the gradient of an optional input only if it has the input.
  for (const TensorSpec& output : contract_.signature().outputs) {
    if (output.name == name && !output.gradient_of.empty()) return has(output.gradient_of.c_str());
  }
  if (find(inputs_, Direction::in, name) != nullptr ||
      find(outputs_, Direction::out, name) != nullptr || case_->has_attr(name) ||
      case_->variants.find(name) != nullptr)
    return true;
  const auto is_named = [&](const auto& named) { return named.name == name; };
  const bool could_be_there = std::ranges::any_of(contract_.signature().inputs, is_named) ||
                              std::ranges::any_of(contract_.op().inputs, is_named) ||
                              std::ranges::any_of(contract_.op().attributes, is_named);
  if (!could_be_there) refuse_name(name);
  return false;
}

const TensorView& GuardedCall::tensor(const char* name) {
  if (const PlacedTensor* placed = find(inputs_, Direction::in, name)) return placed->view();
  if (const PlacedTensor* placed = find(outputs_, Direction::out, name)) return placed->view();
  refuse_name(name);
}

void* GuardedCall::data(const char* name, Direction direction, int element_size) {
  const bool is_in = direction == Direction::in;
  const PlacedTensor* placed = find(is_in ? inputs_ : outputs_, direction, name);
  if (placed == nullptr) {
    // Memory that is both an input and an output may be asked for as either.
    const TensorView& other = tensor(name);
    const auto is_same_tensor = [&](const PlacedTensor* one) {
      return one != nullptr && &one->view() == &other;
    };
    if (std::ranges::any_of(inputs_, is_same_tensor) &&
        std::ranges::any_of(outputs_, is_same_tensor))
      return other.data;
    fail("'{}' is an {}; use call.{}", name, is_in ? "output" : "input", is_in ? "out" : "in");
  }
  if (runs_on_objects_ && is_in) {
    const std::size_t position = std::ranges::find(inputs_, placed) - inputs_.begin();
    if (contract_.is_optional_view(*case_, position))
      unsupported("call.in gives a pointer, which does not show that the input is a view");
  }
  const DType dtype = placed->view().dtype;
  if (size_of(dtype) != element_size && (is_in || has_output_shapes())) {
    fail("call.{}<T>(\"{}\"): T has {} bytes, but {} is {}, whose elements {}",
         is_in ? "in" : "out", name, element_size, name, name_of(dtype),
         is_packed(dtype) ? "are two to a byte" : fmt::format("have {}", size_of(dtype)));
  }
  return placed->view().data;
}

void* GuardedCall::scratch_memory(std::int64_t count, int element_size, int alignment) {
  // A worker has 4 GiB in all, and each block reserves several more of address space.
  constexpr int64_t max_bytes = int64_t{1} << 30;
  constexpr std::size_t max_slots = 256;
  if (sparse_run() != nullptr && element_size > 0 &&
      count > int64_t{max_dense_bytes} / element_size) {
    const std::size_t bytes = std::min(count, max_large_elements) * element_size;
    void* memory = sparse_run_->allocate(bytes);
    return device() == nullptr
               ? memory
               : device()->upload(
                     {.host = memory, .bytes = bytes, .name = "scratch memory", .is_large = true});
  }
  if (count < 0 || element_size < 1 || count > max_bytes / element_size)
    fail("call.scratch({}): the count must be from 0 up, and within {} bytes", count, max_bytes);
  if (slots_used_ == max_slots)
    fail("call.scratch: a call has at most {} tensors and blocks", max_slots);
  PlacedTensor& placed = next_slot();
  placed.place_output("scratch memory", Tensor::declared(DType::u8, {count * element_size}),
                      {.alignment = alignment}, poison_, rules_, true);
  return placed.view().data;
}

int GuardedCall::axis_of(const char* name, std::int64_t axis) {
  const auto rank = static_cast<int>(tensor(name).shape.size());
  const std::optional<int> normalized = normalize_axis(axis, rank);
  if (!normalized) fail("'{}' has rank {} in this case, and so no axis {}", name, rank, axis);
  return *normalized;
}

std::int64_t GuardedCall::dim(const char* name, std::int64_t axis) {
  return tensor(name).shape[axis_of(name, axis)];
}

std::int64_t GuardedCall::stride(const char* name, std::int64_t axis) {
  return tensor(name).strides[axis_of(name, axis)];
}

AttributeView GuardedCall::attribute_at(int index) {
  return for_the_kernel(view_of(case_->attrs[index].first, case_->attrs[index].second));
}

AttributeView GuardedCall::attribute(const char* name, AttributeType type) {
  for (const auto& [variant, value] : case_->variants) {
    if (variant == name) return for_the_kernel(checked_as(view_of(variant, value), type));
  }
  const Operator& op = contract_.op();
  const AttributeDefinition* definition = op.find_attribute(name);
  const std::optional<int> position = op.find_parameter(name);
  if (definition == nullptr && !position) fail("{}", op.unknown_attribute(name));

  AttributeView view{.name = name, .type = AttributeType::integers};
  if (const Attribute* value = case_->attrs.find(name)) {
    view = view_of(definition->name, *value);
  } else if (position && case_->has_input(*position)) {
    const Tensor& parameter = case_->input(*position);
    Buffer<int64_t>& integers = parameter_lists_[*position];
    const Parameter kind = op.inputs[*position].parameter;
    if (integers.empty()) integers = parameter.whole_numbers().value_or(Buffer<int64_t>());
    if (kind == Parameter::reals && std::ssize(integers) < parameter.size())
      fail("'{0}' holds fractions; write it as a tensor, and read it with call.in<float>(\"{0}\")",
           name);
    view = view_of_parameter(op.inputs[*position].name, parameter, kind != Parameter::scalar,
                             integers);
  } else if (type != AttributeType::integers) {
    refuse_left_out(name);
  }
  return for_the_kernel(checked_as(view, type));
}

bool GuardedCall::try_set_shape(const char* name, Ints shape) {
  const PlacedTensor* placed = find(outputs_, Direction::out, name);
  if (placed == nullptr) refuse_name(name);
  return try_set_output_shape(
      static_cast<int>(std::ranges::find(outputs_, placed) - outputs_.begin()), shape);
}

bool GuardedCall::try_set_output_shape(int index, Ints shape) {
  const Name name = contract_.output_name(index);
  const TensorView& current = output(index);
  const bool is_readable = shape.size() >= 0 && shape.size() <= max_rank;
  const std::span<const int64_t> dims(shape.data(), is_readable ? shape.size() : 0);
  stated_outputs_ |= std::size_t{1} << index;
  if (is_readable && std::ranges::equal(dims, current.shape)) return true;

  const std::string stated =
      is_readable ? "shape " + to_text(dims) : fmt::format("rank {}", shape.size());
  const char* subject = is_inferring_ ? "shape inference" : "the kernel";
  if (answer_->validity().is_defined()) {
    record_ending({CallEnding::How::failed, FailureKind::wrong_shape,
                   fmt::format("{} gave {} the {}, expected {}", subject, name.view(), stated,
                               to_text({current.shape.data(),
                                        static_cast<std::size_t>(current.shape.size())}))});
    return false;
  }
  if (is_inferring_) return true;
  // The case has no defined result, so any shape is allowed. The output gets new memory of that
  // shape, unless the shape is too large or the output shares an input's memory.
  if (!is_readable || !is_within_limits(Shape::of(dims)) || case_->is_in_place(index)) return false;
  const DType dtype = current.dtype;
  outputs_[index] = &next_slot();
  outputs_[index]->place_output(name, Tensor::declared(dtype, Shape::of(dims)), {}, poison_,
                                rules_);
  return true;
}

void GuardedCall::end_with(Reason reason, const char* why) {
  record_ending(
      {.how = reason == Reason::invalid ? CallEnding::How::rejected : CallEnding::How::declined,
       .message = why == nullptr ? "" : why});
}

void GuardedCall::run_on_objects(void (*kernel)(Call&)) {
  runs_on_objects_ = true;
  try {
    kernel(*this);
  } catch (const Error&) {
    throw;
  } catch (const std::exception& error) {
    // Libraries put a stack trace on the later lines.
    const std::string_view text = error.what();
    end_with(Reason::invalid, std::string(text.substr(0, text.find('\n'))).c_str());
  }
}

void GuardedCall::add_note(const std::string& note) {
  if (std::ranges::count(notes_, note) == 0) notes_.push_back(note);
}

std::uint16_t GuardedCall::poison_for(const UnsetSource& source) {
  if (std::ranges::count(unset_sources_, source.site, &UnsetSource::site) == 0)
    unset_sources_.push_back(source);
  return source.site == suspect_ ? other_poison(poison_) : poison_;
}

void GuardedCall::record_ending(CallEnding ending) {
  if (ending_.how == CallEnding::How::returned) ending_ = std::move(ending);
}

}  // namespace shapefuzz
