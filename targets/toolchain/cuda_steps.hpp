// The commands that turn a .cu file into two host objects, for the CUDA simulator:
//
//   source -> front_end -> bitcode -> lower -> lowered bitcode -> device_object
//   source -> host_object
//
// Both objects go into one module, which is linked with `cuda_link_arguments`.
#pragma once

#include <string>

#include "core/module/installation.hpp"
#include "support/os/files.hpp"
#include "support/os/process.hpp"
#include "targets/toolchain/arguments.hpp"
#include "targets/toolchain/toolchain.hpp"

namespace shapefuzz {

// Every command already has -std=c++20 -O1 -g -fPIC and shapefuzz's include folder, as it needs.
class CudaSteps {
 public:
  CudaSteps(Toolchain toolchain, Path source, Flags user_flags);

  // UBSan's checks of device code are chosen here, since only the front end can add them.
  Command front_end(const Path& bitcode, const Path& depfile) const;
  Command lower(const Path& bitcode, const Path& lowered, const Flags& allowed_races) const;
  // `instrumentation` is the sanitizer and coverage flags, as for a .cpp file.
  Command device_object(const Path& lowered, const Path& object,
                        const Flags& instrumentation) const;
  Command host_object(const Path& object, const Path& depfile, const Flags& instrumentation) const;

 private:
  Command compile_source(const Flags& step_flags, const Path& output, const Path& depfile) const;
  std::string unit_symbol() const;

  Toolchain toolchain_;
  Path source_;
  Flags user_flags_;
};

// Also for a .cpp file that is linked with .cu files, and may call the runtime API.
Flags cuda_header_arguments(const Path& cuda_root);

Flags cuda_link_arguments(const Installation& installation, bool is_bundled);

}  // namespace shapefuzz
