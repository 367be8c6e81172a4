// Implements one PyTorch target. Its recipe turns each case into a Program (program.hpp), which is
// either run or printed as a reproducer.
#pragma once

#include <functional>

#include "kernels/torch/program.hpp"

namespace kernels::pytorch {

using Recipe = std::function<void(Program&)>;

class RecipeBackend final : public shapefuzz::Backend {
 public:
  // `library` is the file that registers a custom operator. The backend is never destroyed.
  static RecipeBackend& make(std::string_view signature, Recipe recipe, std::string library = "");

  void run(Call& call) override;
  void infer_shapes(Call& call) override;
  const char* version() override;
  void write_call(Call& call, shapefuzz::NativeCall& source) override;
  void write_inference(Call& call, shapefuzz::NativeCall& source) override;

 private:
  RecipeBackend(std::string_view signature, Recipe recipe, std::string library)
      : words_(signature), recipe_(std::move(recipe)), library_(std::move(library)) {}

  Program program_for(Call& call, Device device) const;

  SignatureWords words_;
  Recipe recipe_;
  std::string library_;
  int meta_misses_in_a_row_ = 0;
};

// Registers shape inference for the named target, by running it on PyTorch's Meta device.
void check_meta_device(const char* target);

}  // namespace kernels::pytorch
