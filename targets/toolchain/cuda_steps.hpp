// Builds the commands that turn a .cu file into two host objects, for the CUDA simulator:
//
//   source -> front_end -> bitcode -> lower -> lowered bitcode -> device_object
//   source -> host_object
//
// nvcc can take the place of both first steps: see nvcc_steps.hpp. Both objects go into one module,
// which is linked with `cuda_link_arguments`.
#pragma once

#include <string>

#include "core/module/installation.hpp"
#include "support/os/files.hpp"
#include "support/os/process.hpp"
#include "targets/toolchain/arguments.hpp"
#include "targets/toolchain/nvcc_flags.hpp"
#include "targets/toolchain/toolchain.hpp"

namespace shapefuzz {

// The commands already include the basic flags that they need, such as -std=c++20, -O1, -g, -fPIC
// and shapefuzz's include folder.
class CudaSteps {
 public:
  CudaSteps(Toolchain toolchain, Path source, BuildArguments arguments);

  // Compiles the device code to bitcode, with UBSan's checks, which only the front end can add.
  Command front_end(const Path& bitcode, const Path& depfile) const;
  // `device_code` is bitcode or PTX.
  Command lower(const Path& device_code, const Path& lowered) const;
  // `instrumentation` is the sanitizer and coverage flags, as for a .cpp file.
  Command device_object(const Path& lowered, const Path& object,
                        const Flags& instrumentation) const;
  Command host_object(const Path& object, const Path& depfile, const Flags& instrumentation) const;
  // Compiles the C++ that nvcc has written for the host. `standard` is its -std flag.
  Command host_object_from_nvcc(const Path& generated, const std::string& standard,
                                const Path& object, const Flags& instrumentation) const;

 private:
  Command compile_source(const Flags& step_flags, const Path& output, const Path& depfile) const;
  Flags prelude_flags(const char* header) const;
  std::string unit_symbol() const;

  Toolchain toolchain_;
  Path source_;
  BuildArguments arguments_;
  DeviceFlags device_;
};

// Returns the flags that find the toolkit's headers. A .cpp file that is linked with .cu files gets
// them too, since it may call the runtime API.
Flags cuda_header_arguments(const Path& cuda_root);

Flags cuda_link_arguments(const Installation& installation, bool is_bundled);

}  // namespace shapefuzz
