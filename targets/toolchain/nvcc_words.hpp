// Writes a user's files and flags as arguments for nvcc in a shell script.
//
// nvcc splits some paths at commas and quotes, and passes all paths to a shell, which would run a
// command inside one. So a path with special characters is replaced by a symbolic link with a plain
// name, in the script's temporary folder $build.
#pragma once

#include "targets/toolchain/arguments.hpp"

namespace shapefuzz {

class NvccWords {
 public:
  std::string source(const Path& file);
  // Returns only the include paths and macros. Other flags may be clang's, which nvcc would refuse.
  std::string preprocessor_flags(const BuildArguments& arguments);
  // Returns the user's flags that choose the device, the arithmetic and the language, or our
  // defaults.
  static std::string device_flags(const BuildArguments& arguments);
  std::string libraries(const BuildArguments& arguments);

  // Returns the lines that make the links, including one for the script's own folder $here. Call
  // this last, once all the paths are known.
  std::string preparation() const;
  bool needs_links() const { return !links_.empty(); }

 private:
  std::string path(const Path& given);
  // Keeps the flags that start with one of the prefixes. The value of a flag in `with_a_path` is a
  // path.
  std::string flags(const Flags& all, std::initializer_list<std::string_view> with_a_path,
                    std::initializer_list<std::string_view> others);

  std::vector<std::string> links_;
};

}  // namespace shapefuzz
