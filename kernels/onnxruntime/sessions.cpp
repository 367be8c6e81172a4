#include "kernels/onnxruntime/sessions.hpp"

#include <onnxruntime_session_options_config_keys.h>

#include "kernels/onnxruntime/model.hpp"

namespace kernels::onnxruntime {
namespace {

constexpr std::size_t max_sessions = 512;

// These match what the library's own allocator guarantees, in core/framework/allocator.cc.
constexpr std::size_t alignment = 64;
#ifdef __aarch64__
constexpr std::size_t readable_after = 30;
#else
constexpr std::size_t readable_after = 0;
#endif

void* allocate(OrtAllocator* /*self*/, std::size_t bytes) {
  if (bytes == 0) return nullptr;
  void* memory = shapefuzz::allocate_guarded(bytes, alignment, readable_after);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

OrtAllocator guarded_allocator = {
    .version = ORT_API_VERSION,
    .Alloc = allocate,
    .Free = [](OrtAllocator*, void* memory) { shapefuzz::free_guarded(memory); },
    .Info = [](const OrtAllocator*) -> const OrtMemoryInfo* {
      return Ort::AllocatorWithDefaultOptions().GetInfo();
    },
    .Reserve = allocate};

Ort::Env environment_with(int threads) {
  Ort::ThreadingOptions pool;
  // Spinning would take the cores of other workers.
  pool.SetGlobalIntraOpNumThreads(threads).SetGlobalInterOpNumThreads(1).SetGlobalSpinControl(0);
  Ort::Env environment(pool, ORT_LOGGING_LEVEL_FATAL, "shapefuzz");
  environment.DisableTelemetryEvents().RegisterAllocator(&guarded_allocator);
  return environment;
}

GraphOptimizationLevel level_named(std::string_view name) {
  return name == "none"       ? ORT_DISABLE_ALL
         : name == "basic"    ? ORT_ENABLE_BASIC
         : name == "extended" ? ORT_ENABLE_EXTENDED
                              : ORT_ENABLE_ALL;
}

}  // namespace

Sessions::Sessions(int threads) : environment_(environment_with(threads)) {}

Loaded Sessions::for_node(const Node& node) {
  if (!node.is_general()) return load(node);
  const std::string key = node.key();
  if (const auto found = by_model_.find(key); found != by_model_.end()) return found->second;
  if (by_model_.size() == max_sessions) by_model_.clear();
  return by_model_.emplace(key, load(node)).first->second;
}

Loaded Sessions::load(const Node& node) const {
  Ort::SessionOptions options;
  options.SetLogSeverityLevel(ORT_LOGGING_LEVEL_FATAL)
      .SetGraphOptimizationLevel(level_named(node.optimization));
  options.DisablePerSessionThreads().AddConfigEntry(kOrtSessionOptionsConfigUseEnvAllocators, "1");
  // Pooled memory would hide overruns of the library's own buffers.
  options.DisableCpuMemArena().DisableMemPattern();
  try {
    return {std::make_shared<Ort::Session>(environment_, build_model(node), options)};
  } catch (const Ort::Exception& error) {
    return {nullptr, error.GetOrtErrorCode(), error.what()};
  }
}

}  // namespace kernels::onnxruntime
