#include "kernels/torch/process.hpp"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <c10/core/CPUAllocator.h>
#include <c10/core/alignment.h>

#include <algorithm>
#include <cstdlib>

#include <shapefuzz/backend.hpp>

#if __has_include(<torch/headeronly/version.h>)
#include <torch/headeronly/version.h>
#else
#include <torch/csrc/api/include/torch/version.h>
#endif

namespace kernels::pytorch {
namespace {

// Like PyTorch's own allocator, this aligns to gAlignment and returns null for zero bytes.
class GuardedAllocator final : public c10::Allocator {
 public:
  c10::DataPtr allocate(std::size_t bytes) override {
    void* memory = bytes == 0 ? nullptr : shapefuzz::allocate_guarded(bytes, c10::gAlignment);
    TORCH_CHECK(memory != nullptr || bytes == 0, "can't allocate ", bytes, " bytes");
    return {memory, memory, raw_deleter(), c10::Device(c10::DeviceType::CPU)};
  }
  c10::DeleterFnPtr raw_deleter() const override { return shapefuzz::free_guarded; }
  void copy_data(void* to, const void* from, std::size_t bytes) const override {
    default_copy_data(to, from, bytes);
  }
};

class NoWarnings final : public c10::WarningHandler {
  void process(const c10::Warning& /*warning*/) override {}
};

// PyTorch reads the variable when it first picks a kernel.
void choose_instruction_set(const std::string& name) {
  unsetenv("ATEN_CPU_CAPABILITY");
  if (name == "native") return;
  if (std::ranges::count(instruction_sets(), name) == 0)
    shapefuzz::stop_run(("torch_isa cannot be '" + name + "' on this CPU").c_str());
  setenv("ATEN_CPU_CAPABILITY", name.c_str(), 1);
}

bool start(const Variants& variants) {
  choose_instruction_set(std::string(variants.isa));
  at::set_num_threads(variants.threads);
  // NNPACK convolves by Winograd or FFT, which the oracle's bounds do not cover.
  at::globalContext().setUserEnabledNNPACK(false);
  // These are never destroyed, since PyTorch uses them in its own static destructors.
  c10::SetCPUAllocator(new GuardedAllocator, UINT8_MAX);
  c10::WarningUtils::set_warning_handler(new NoWarnings);
  return true;
}

}  // namespace

const char* library_version() { return "PyTorch " TORCH_VERSION; }

void configure(const Variants& variants) {
  [[maybe_unused]] static const bool is_started = start(variants);
  at::globalContext().setUserEnabledMkldnn(variants.uses_onednn);
  at::globalContext().setSDPUseFlash(variants.uses_flash_attention);
}

}  // namespace kernels::pytorch
