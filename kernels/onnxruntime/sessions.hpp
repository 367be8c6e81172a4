// Creates sessions and caches them by model, since creating one costs as much as dozens of runs.
#pragma once

#include <onnxruntime_cxx_api.h>

#include <memory>
#include <unordered_map>

#include "kernels/onnxruntime/node.hpp"

namespace kernels::onnxruntime {

struct Loaded {
  // Null if the model was refused.
  std::shared_ptr<Ort::Session> session;
  OrtErrorCode code = ORT_OK;
  std::string message;
};

// Make only one per process, since the library has a single environment.
class Sessions {
 public:
  explicit Sessions(int threads);

  Loaded for_node(const Node& node);

 private:
  Loaded load(const Node& node) const;

  Ort::Env environment_;
  std::unordered_map<std::string, Loaded> by_model_;
};

}  // namespace kernels::onnxruntime
