#include "kernels/onnxruntime/sessions.hpp"

#include "kernels/onnxruntime/model.hpp"

namespace kernels::onnxruntime {
namespace {

constexpr std::size_t max_sessions = 512;

}  // namespace

Sessions::Sessions() : environment_(ORT_LOGGING_LEVEL_FATAL, "shapefuzz") {
  environment_.DisableTelemetryEvents();
  options_.SetIntraOpNumThreads(1).SetInterOpNumThreads(1);
  options_.SetLogSeverityLevel(ORT_LOGGING_LEVEL_FATAL);
  // A rewritten graph might not hold the operator under test.
  options_.SetGraphOptimizationLevel(ORT_DISABLE_ALL);
  // Pooled memory would hide overruns of the library's own buffers.
  options_.DisableCpuMemArena().DisableMemPattern();
}

Ort::Session& Sessions::for_case(shapefuzz::Call& call) {
  const std::string key = model_key(call);
  auto found = by_model_.find(key);
  if (found == by_model_.end()) {
    if (by_model_.size() == max_sessions) by_model_.clear();
    found = by_model_.emplace(key, load(call)).first;
  }
  if (const auto* error = std::get_if<Ort::Exception>(&found->second)) {
    // This code means that the library has no kernel for these types.
    if (error->GetOrtErrorCode() == ORT_NOT_IMPLEMENTED) call.unsupported(error->what());
    call.reject(error->what());
  }
  return std::get<Ort::Session>(found->second);
}

Sessions::Loaded Sessions::load(shapefuzz::Call& call) {
  try {
    return Ort::Session(environment_, build_model(call), options_);
  } catch (const Ort::Exception& error) {
    return error;
  }
}

}  // namespace kernels::onnxruntime
