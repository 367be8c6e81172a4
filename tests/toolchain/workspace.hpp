// A folder of sources with a cache of its own.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "support/base/error.hpp"
#include "support/os/process.hpp"
#include "targets/toolchain/arguments.hpp"
#include "targets/toolchain/compile.hpp"

namespace shapefuzz {

class Workspace : public testing::Test {
 protected:
  // Every test runs under a name that needs quoting in shells, depfiles and linker flags.
  Workspace() {
    create_directories(folder_);
    current_path(folder_);
    setenv("XDG_CACHE_HOME", cache_home_.c_str(), 1);
  }
  ~Workspace() override { current_path(first_folder_); }

  static std::string entry(const std::string& body) {
    return "extern \"C\" int entry(int one) { " + body + " }\n";
  }

  Module compile(const std::vector<Path>& files, const Flags& flags = {}) const {
    return compile_module(installation_, sort_arguments(files, flags));
  }

  static std::string run(const Path& library) {
    return run_command({MODULE_LOADER, library},
                       {"ASAN_SYMBOLIZER_PATH=" + symbolizer_path().string()})
        .output;
  }

  std::string compile_and_run(const std::string& source, const Flags& flags = {}) const {
    write_file("kernel.cpp", source);
    return run(compile({"kernel.cpp"}, flags).library);
  }

  static auto fails_with(const std::string& text) {
    return testing::ThrowsMessage<Error>(testing::HasSubstr(text));
  }

  const Installation installation_ = {SHAPEFUZZ_BINARY_DIR};
  const Path first_folder_ = std::filesystem::current_path();
  const ScratchFolder scratch_;
  const Path folder_ = canonical(scratch_.path()) / "it's \"é\", #1 $x";
  // The sanitizers cannot name a module to llvm-symbolizer if its path holds a double quote.
  const Path cache_home_ = scratch_.path() / "cache's é, #1 $x";
};

}  // namespace shapefuzz
