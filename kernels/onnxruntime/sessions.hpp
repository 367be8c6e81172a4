// Sessions by model, since making one costs as much as dozens of runs.
#pragma once

#include <onnxruntime_cxx_api.h>

#include <string>
#include <unordered_map>
#include <variant>

#include <shapefuzz/call.hpp>

namespace kernels::onnxruntime {

class Sessions {
 public:
  Sessions();

  // Valid until the next call. Declines or rejects the case if its model cannot be loaded.
  Ort::Session& for_case(shapefuzz::Call& call);

 private:
  using Loaded = std::variant<Ort::Session, Ort::Exception>;

  Loaded load(shapefuzz::Call& call);

  Ort::Env environment_;
  Ort::SessionOptions options_;
  std::unordered_map<std::string, Loaded> by_model_;
};

}  // namespace kernels::onnxruntime
