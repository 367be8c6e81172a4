#include "cudasim/torch/operators.hpp"

#include <ATen/EmptyTensor.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <c10/core/CPUAllocator.h>
#include <cuda_runtime_api.h>
#include <torch/library.h>

#include <algorithm>
#include <set>

#include "cudasim/host_access.hpp"
#include "cudasim/torch/current_stream.hpp"
#include "cudasim/torch/storage.hpp"

namespace shapefuzz::torch_device {
namespace {

using c10::DispatchKey;
using c10::IValue;

// Returns the value with `convert` applied to it or, if it is a list of tensors, to each of those.
template <class Convert>
IValue converted(const IValue& value, const Convert& convert) {
  if (!value.isTensorList() && !value.isOptionalTensorList()) return convert(value);
  c10::impl::GenericList list = value.toList().copy();
  for (std::size_t index = 0; index < list.size(); ++index) list[index] = convert(list.get(index));
  return list;
}

// One call of an operator. The CPU's kernel gets aliases, which are CPU tensors on the bytes of the
// CUDA ones.
class HostCall {
 public:
  // Some operators, such as resize_, change a tensor's shape and none of its values.
  explicit HostCall(bool writes_values) : writes_values_(writes_values) {}

  IValue argument(const IValue& value, bool is_written) {
    if (value.isDevice()) {
      wants_host_results_ = value.toDevice().is_cpu();
      return c10::Device(c10::kCPU);
    }
    if (value.isStorage() && value.toStorage().device().is_cuda())
      return alias_of(value.toStorage());
    if (!value.isTensor() || !value.toTensor().defined()) return value;
    const at::Tensor& given = value.toTensor();
    tensors_.push_back(
        {given, given.is_cuda() ? tensor_on(alias_of(given.storage()), given) : given, is_written});
    return tensors_.back().alias;
  }

  // PyTorch lets only a scalar of the CPU's take part in elementwise arithmetic on a GPU.
  void check_devices() const {
    for (const Argument& tensor : tensors_) {
      TORCH_CHECK(tensor.given.is_cuda() || tensor.given.dim() == 0,
                  "Expected all tensors to be on the same device, but found cuda:0 and cpu");
    }
  }

  // Tells the simulator which bytes the operator uses. A view with gaps is left out, since another
  // stream may be using those.
  void touch_tensors() const {
    for (const auto& [given, alias, is_written] : tensors_) {
      if (writes_values_ && given.is_cuda() && given.is_non_overlapping_and_dense())
        cudasim_touch(given.const_data_ptr(), given.nbytes(), is_written);
    }
  }

  bool involves_the_host() const {
    return wants_host_results_ || std::ranges::any_of(tensors_, [](const Argument& tensor) {
             return !tensor.given.is_cuda() && (tensor.is_written || tensor.given.dim() > 0);
           });
  }

  // Carries back what the kernel did to its arguments, which it may have resized.
  void finish() {
    for (const auto& [device, host, bytes] : storages_) {
      if (host.data() == bytes) continue;
      TORCH_CHECK(device.resizable(), "Trying to resize storage that is not resizable");
      c10::DataPtr grown =
          writes_values_ ? copy_to_device(host) : device_allocator()->allocate(host.nbytes());
      if (!writes_values_)
        copy_in_current_stream(grown.get(), device.data(),
                               std::min(device.nbytes(), host.nbytes()));
      device.set_data_ptr_noswap(std::move(grown));
      device.set_nbytes(host.nbytes());
    }
    for (const auto& [given, alias, is_written] : tensors_) {
      if (!is_written || !given.is_cuda()) continue;
      c10::TensorImpl& tensor = *given.unsafeGetTensorImpl();
      const c10::Storage storage = on_device(alias.storage());
      if (!storage.is_alias_of(given.storage())) tensor.set_storage_keep_dtype(storage);
      tensor.set_sizes_and_strides(alias.sizes(), alias.strides(), alias.storage_offset());
      if (given.numel() == 0 || !writes_values_) continue;
      cudasim_mark_as_set(
          given.const_data_ptr(),
          at::detail::computeStorageNbytes(given.sizes(), given.strides(), given.itemsize()));
    }
  }

  IValue result(const IValue& value) {
    if (!value.isTensor() || !value.toTensor().defined()) return value;
    const at::Tensor& result = value.toTensor();
    for (const Argument& tensor : tensors_) {
      if (tensor.alias.is_same(result)) return tensor.given;
    }
    if (wants_host_results_) return value;
    if (result.layout() != c10::kStrided || result.is_quantized())
      cudasim_report_missing("PyTorch's sparse and quantized tensors");
    return tensor_on(on_device(result.storage()), result);
  }

 private:
  struct Argument {
    at::Tensor given;
    at::Tensor alias;
    bool is_written;
  };
  struct Storages {
    c10::Storage device;
    c10::Storage host;
    // Where the host's bytes were at first.
    const void* bytes;
  };

  c10::Storage alias_of(const c10::Storage& device) {
    for (const Storages& known : storages_) {
      if (known.device.is_alias_of(device)) return known.host;
    }
    const std::size_t size = device.nbytes();
    void* bytes = size == 0 ? nullptr : cudasim_host_bytes(device.data(), size);
    storages_.push_back(
        {device, {{}, size, c10::DataPtr(bytes, c10::kCPU), c10::GetCPUAllocator(), true}, bytes});
    return storages_.back().host;
  }

  c10::Storage on_device(const c10::Storage& host) {
    for (const Storages& known : storages_) {
      if (known.host.is_alias_of(host)) return known.device;
    }
    storages_.push_back(
        {{{}, host.nbytes(), copy_to_device(host), device_allocator(), true}, host, host.data()});
    return storages_.back().device;
  }

  bool writes_values_;
  std::vector<Argument> tensors_;
  std::vector<Storages> storages_;
  bool wants_host_results_ = false;
};

[[noreturn]] void report_operator(const c10::OperatorHandle& op, const std::string& why) {
  cudasim_report_missing(c10::str(op.operator_name(), ", ", why).c_str());
}

bool makes_a_view(const c10::FunctionSchema& schema) {
  const c10::AliasInfo* alias =
      schema.returns().empty() ? nullptr : schema.returns()[0].alias_info();
  return alias != nullptr && !alias->isWrite();
}

// Such an operator, as zeros_like, or one that makes a view, does not read its argument.
bool only_needs_a_shape(const c10::FunctionSchema& schema) {
  const std::string& name = schema.name();
  return name.find("_like") != std::string::npos || name.find("::new_") != std::string::npos ||
         makes_a_view(schema);
}

void run_on_host(const c10::OperatorHandle& op, torch::jit::Stack* stack) {
  if (!op.hasComputedKernelForDispatchKey(DispatchKey::CPU))
    report_operator(op, "which PyTorch has only for a GPU");
  const c10::FunctionSchema& schema = op.schema();
  const std::size_t first = stack->size() - schema.arguments().size();
  HostCall call(!op.hasTag(at::Tag::inplace_view));
  for (std::size_t index = first; index < stack->size(); ++index) {
    const c10::AliasInfo* alias = schema.arguments()[index - first].alias_info();
    const bool is_written = alias != nullptr && alias->isWrite();
    (*stack)[index] = converted(
        (*stack)[index], [&](const IValue& value) { return call.argument(value, is_written); });
  }
  if (op.hasTag(at::Tag::pointwise)) call.check_devices();
  try {
    const StreamTask task(schema.name().c_str());
    if (!only_needs_a_shape(schema)) call.touch_tensors();
    op.redispatchBoxed(c10::DispatchKeySet(DispatchKey::CPU), stack);
  } catch (const c10::NotImplementedError& error) {
    report_operator(op, c10::str("since on the CPU: ", error.what_without_backtrace()));
  }
  call.finish();
  // PyTorch waits for its stream whenever the host needs a value or a size from the device.
  bool waits = call.involves_the_host() || op.hasTag(at::Tag::dynamic_output_shape);
  for (std::size_t index = first; index < stack->size(); ++index) {
    waits |= (*stack)[index].isScalar();
    (*stack)[index] =
        converted((*stack)[index], [&](const IValue& value) { return call.result(value); });
  }
  if (waits) c10::cuda::getCurrentCUDAStream().synchronize();
}

// A plain copy is the simulator's, which follows unset values through it.
void copy(const c10::OperatorHandle& op, torch::jit::Stack* stack) {
  const at::Tensor to = torch::jit::peek(*stack, 0, 3).toTensor();
  const at::Tensor from = torch::jit::peek(*stack, 1, 3).toTensor();
  const bool is_plain = to.dtype() == from.dtype() && to.sizes() == from.sizes() &&
                        to.is_contiguous() && from.is_contiguous() &&
                        to.is_neg() == from.is_neg() && to.is_conj() == from.is_conj();
  if (!is_plain) return run_on_host(op, stack);
  copy_in_current_stream(to.data_ptr(), from.const_data_ptr(), to.nbytes());
  const bool is_non_blocking = stack->back().toBool();
  if (to.is_cuda() != from.is_cuda() && !is_non_blocking)
    c10::cuda::getCurrentCUDAStream().synchronize();
  torch::jit::drop(*stack, 2);
}

at::Tensor empty(c10::IntArrayRef shape, std::optional<c10::ScalarType> dtype,
                 std::optional<c10::Layout>, std::optional<c10::Device>, std::optional<bool>,
                 std::optional<c10::MemoryFormat> format) {
  return at::detail::empty_generic(shape, device_allocator(),
                                   c10::DispatchKeySet(DispatchKey::CUDA),
                                   c10::dtype_or_default(dtype), format);
}

at::Tensor empty_strided(c10::IntArrayRef shape, c10::IntArrayRef strides,
                         std::optional<c10::ScalarType> dtype, std::optional<c10::Layout>,
                         std::optional<c10::Device>, std::optional<bool>) {
  return at::detail::empty_strided_generic(shape, strides, device_allocator(),
                                           c10::DispatchKeySet(DispatchKey::CUDA),
                                           c10::dtype_or_default(dtype));
}

// PyTorch writes some operators once for all devices. Most of those may still look for a kernel by
// device, but these only allocate, copy or make a view.
bool is_left_to_pytorch(const c10::OperatorHandle& op) {
  static const std::set<std::string> allocating = {
      "aten::empty_like", "aten::empty_permuted", "aten::new_empty",   "aten::new_empty_strided",
      "aten::clone",      "aten::_to_copy",       "aten::_pin_memory", "aten::is_pinned"};
  return allocating.contains(op.schema().name()) || makes_a_view(op.schema());
}

bool needs_a_kernel(const c10::OperatorHandle& op) {
  return op.hasKernelForDispatchKey(DispatchKey::CPU) ||
         op.hasKernelForDispatchKey(DispatchKey::CUDA) ||
         (op.hasKernelForDispatchKey(DispatchKey::CompositeExplicitAutograd) &&
          !is_left_to_pytorch(op)) ||
         !op.hasComputedKernelForDispatchKey(DispatchKey::CUDA);
}

}  // namespace

void register_operators() {
  // Replacing a kernel gives a warning.
  struct Silence final : c10::WarningHandler {
    void process(const c10::Warning&) override {}
  } silence;
  const c10::WarningUtils::WarningHandlerGuard quietly(&silence);

  [[clang::no_destroy]] static torch::Library library(torch::Library::IMPL, "aten",
                                                      DispatchKey::CUDA, __FILE__, __LINE__);
  c10::Dispatcher& dispatcher = c10::Dispatcher::singleton();
  for (const c10::OperatorName& name : dispatcher.getAllOpNames()) {
    const std::optional<c10::OperatorHandle> op = dispatcher.findSchema(name);
    if (op && name.name.starts_with("aten::") && needs_a_kernel(*op))
      library.impl(c10::toString(name).c_str(),
                   torch::CppFunction::makeFromBoxedFunction<run_on_host>());
  }
  library.impl("copy_", torch::CppFunction::makeFromBoxedFunction<copy>());
  library.impl("record_stream", [](at::Tensor&, c10::Stream) {});
  library.impl("empty.memory_format", empty);
  library.impl("empty_strided", empty_strided);
}

}  // namespace shapefuzz::torch_device
