// Lays out a launch's tensors, and reports accesses outside them. Races are in races.cpp.

#include "tritonsim/memory.hpp"

#include <fmt/core.h>

#include "tritonsim/strided.hpp"

namespace shapefuzz::tritonsim {

namespace {

// A tensor's cells take six times its bytes or more. That is too much above this size, in a large
// call or for a view that is nearly all gaps.
constexpr std::int64_t max_sparse_bytes = 1 << 24;
constexpr std::int64_t sparse_divisor = 64;

}  // namespace

Memory::Memory(const Kernel& kernel, const LaunchSetup& setup)
    : setup_(setup), unit_bits_(std::countr_zero(static_cast<unsigned>(kernel.narrowest_access))) {
  tensors_.reserve(setup.tensors.size() + 1);
  tensors_.emplace_back();
  auto argument = setup.tensors.begin();
  for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
    if (!kernel.parameters[index].type.is_pointer) continue;
    add_tensor(*argument++, kernel.parameters[index].name.substr(1),
               kernel.uses_addresses || kernel.may_be_stored_to[kernel.arguments[index].id]);
  }
  for (; argument != setup.tensors.end(); ++argument) add_tensor(*argument, "a tensor", true);
  allocate_cells();
}

void Memory::add_tensor(const TensorArgument& argument, std::string name, bool may_be_stored_to) {
  const auto& [data, element_size, dims, strides] = argument;
  Tensor& tensor =
      tensors_.emplace_back(Tensor{std::move(name), data, 0, element_size, {}, may_be_stored_to});
  std::int64_t extent = 1, distinct = 1;
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    if (dims[axis] == 0) return;
    extent += (dims[axis] - 1) * strides[axis];
    if (strides[axis] != 0) distinct *= dims[axis];
  }
  tensor.bytes = extent * element_size;
  tensor.is_large = tensor.bytes > std::int64_t{max_dense_bytes} ||
                    (tensor.bytes > max_sparse_bytes &&
                     (setup_.call.large != nullptr || distinct < extent / sparse_divisor));
  if (distinct >= extent || tensor.is_large) return;
  tensor.is_element.resize(tensor.bytes);
  for_each_offset(dims, strides, [&](std::int64_t offset) {
    std::fill_n(&tensor.is_element[offset * tensor.element_size], tensor.element_size, 1);
  });
}

// Tensors that overlap share one shadow, since a kernel may be given the same memory twice.
void Memory::allocate_cells() {
  std::vector<Tensor*> sorted;
  for (Tensor& tensor : tensors_) {
    if (tensor.bytes > 0 && !tensor.is_large) sorted.push_back(&tensor);
  }
  std::ranges::sort(sorted, {}, &Tensor::data);
  for (auto first = sorted.begin(), last = first; first != sorted.end(); first = last) {
    std::byte *begin = (*first)->data, *end = begin + 1;
    bool may_be_stored_to = false;
    for (; last != sorted.end() && (*last)->data < end; ++last) {
      end = std::max(end, (*last)->data + (*last)->bytes);
      may_be_stored_to |= (*last)->may_be_stored_to;
    }
    if (!may_be_stored_to) continue;
    std::vector<Cell>& cells = shadows_.emplace_back(((end - begin) >> unit_bits_) + 1);
    for (Tensor* tensor : std::span(first, last))
      tensor->cells = cells.data() + ((tensor->data - begin) >> unit_bits_);
  }
}

std::int64_t Memory::address_of(Lane pointer) const {
  return reinterpret_cast<std::int64_t>(tensors_[index_of(pointer)].data) + offset_of(pointer);
}

// The last tensors are whole allocations, so they are preferred to the views before them.
Lane Memory::pointer_at(std::int64_t address) const {
  for (std::size_t index = tensors_.size() - 1; index > 0; --index) {
    const std::int64_t offset = address - reinterpret_cast<std::int64_t>(tensors_[index].data);
    if (offset >= 0 && offset < tensors_[index].bytes)
      return lane_of(pointer_to(index - 1).integer + offset);
  }
  return lane_of((address + zero_offset) & (2 * zero_offset - 1));
}

void Memory::begin(const Program& program, Access::Kind kind) {
  accesses_.push_back({kind, program.number, &program.site()});
}

// Lanes that lie side by side are told together.
void Memory::tell_large_run(const Lanes& lanes) {
  const auto [pointers, is_on, count, size, is_signal, may_steer] = lanes;
  LargeRun& large = *setup_.call.large;
  if (is_signal) large.block_signals();
  const auto is_active = [&](std::int64_t lane) {
    return is_on == nullptr || is_on[lane].integer != 0;
  };
  for (std::int64_t first = 0, end = 1; first < count; first = end++) {
    if (!is_active(first)) continue;
    while (end < count && is_active(end) &&
           pointers[end].integer == pointers[end - 1].integer + size)
      ++end;
    const Tensor& tensor = tensor_of(pointers[first]);
    const std::byte* bytes = tensor.data + offset_of(pointers[first]);
    if (accesses_.back().kind != Access::Kind::store)
      large.block_reads(bytes, (end - first) * size, may_steer);
    if (accesses_.back().kind != Access::Kind::load)
      large.block_writes(bytes, (end - first) * size, tensor.data, tensor.bytes);
  }
}

void Memory::refuse_access(const Program& program, const Value& pointers, Lane pointer, int size) {
  const Tensor& tensor = tensor_of(pointer);
  const std::int64_t offset = offset_of(pointer);
  const bool is_aligned = address_of(pointer) % size == 0;
  const std::string place = fmt::format("{} {} {}", tensor.name, offset < 0 ? '-' : '+',
                                        std::abs(offset) / tensor.element_size);
  const std::string where =
      tensor.name.empty()            ? "through a pointer to no tensor"
      : offset < 0                   ? place + ", which is before its start"
      : offset > tensor.bytes - size ? fmt::format("{}, but {} ends at + {}", place, tensor.name,
                                                   tensor.bytes / tensor.element_size)
      : is_aligned                   ? place + ", which is between the elements of that view"
                   : fmt::format("{} bytes at {}, which is misaligned", size, place);
  const std::string message =
      (accesses_.back().kind == Access::Kind::load ? "read " : "wrote ") + where;
  if (!program.overflows.empty() && program.overflows[pointers.id] != nullptr)
    throw Fault{DeviceFault::Kind::undefined,
                "an int32 offset overflowed, and the kernel then " + message,
                *program.overflows[pointers.id], program.site()};
  program.fault(DeviceFault::Kind::memory, message);
}

Lane unset_lane(const Program& program, DType dtype, Unset why) {
  const std::int64_t value = program.setup->unset_value(program.site(), why);
  return is_float(dtype) ? lane_of(static_cast<double>(value))
                         : lane_of(IntegerWidth(dtype).wrap(value));
}

}  // namespace shapefuzz::tritonsim
