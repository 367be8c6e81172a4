// Builds users' files against their own PyTorch. For the CUDA simulator, the library of
// cudasim/torch takes the place of PyTorch's CUDA libraries. It uses PyTorch's C++ interface, which
// differs between builds, so it is compiled here too.
#pragma once

#include <optional>

#include "core/module/installation.hpp"
#include "targets/toolchain/compile.hpp"

namespace shapefuzz {

class PyTorch {
 public:
  // `library_folder` has libtorch_cpu.so, or a link to it.
  explicit PyTorch(const Path& library_folder);
  // Returns nothing unless a source has a kernel and includes <shapefuzz/torch.hpp>, itself or
  // through headers that it names in quotes. Then it finds the one in a folder that the arguments
  // name with -L, or else the one that `python` has, and throws Error if there is none.
  static std::optional<PyTorch> needed_by(const BuildArguments& arguments, const Path& python);

  bool has_cuda() const;
  // Returns the flags that compile and link against it, without its CUDA libraries.
  Flags flags() const;
  // The same, with them. Throws Error if it has none.
  Flags gpu_flags() const;
  // Returns the library that gives it the simulator for a GPU, which is built the first time.
  Path simulated_device(const Installation& installation) const;

 private:
  Path library_folder_;
};

// As compile_module, with PyTorch's flags added, and its simulated GPU if there is a .cu file.
Module compile_with_pytorch(const Installation& installation, const PyTorch& pytorch,
                            BuildArguments arguments, Instrumentation instrumentation);

}  // namespace shapefuzz
