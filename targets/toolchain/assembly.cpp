#include "targets/toolchain/assembly.hpp"

#include "support/base/error.hpp"
#include "targets/toolchain/cache.hpp"
#include "targets/toolchain/cuda_steps.hpp"

namespace shapefuzz {

Path compile_assembly(const Installation& installation, const std::string& text,
                      const std::string& constraints) {
  const Path lower = installation.library_folder() / "shapefuzz-lower";
  if (!exists(lower)) fail("inline assembly, in a shapefuzz that is built without CUDA,");
  const auto stages = [=](const Path& folder) {
    Command link = {llvm_program("clang++"),
                    "-O1",
                    "-fPIC",
                    "-shared",
                    "-Wl,-z,lazy",
                    folder / "assembly.bc",
                    "-o",
                    folder / "assembly.so"};
    append(link, cuda_link_arguments(installation, false));
    return std::vector<Stage>{{{lower, "--constraints=" + constraints, "--", text,
                                folder / "assembly.bc", "run_assembly"}},
                              {link}};
  };
  const Cache cache = {.folder = user_cache_folder()};
  return cache.get({.purpose = "compile inline assembly", .stages = stages}).folder / "assembly.so";
}

}  // namespace shapefuzz
