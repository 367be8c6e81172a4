// A user's files and flags, as a script passes them to nvcc.
//
// nvcc splits some paths at commas and quotes, and hands all of them to a shell, which would run a
// command that one spells. So it is given links with plain names, in the script's folder $build.
#pragma once

#include "targets/toolchain/arguments.hpp"

namespace shapefuzz {

class NvccWords {
 public:
  explicit NvccWords(Path working_folder) : working_folder_(std::move(working_folder)) {}

  std::string source(const Path& file);
  // Other flags may be clang's, which nvcc would refuse.
  std::string preprocessor_flags(const BuildArguments& arguments);
  std::string libraries(const BuildArguments& arguments);

  // The lines that make the links for all of those, and one for the script's own folder $here.
  std::string preparation() const;

 private:
  std::string path(const Path& path);
  std::string flags(const Flags& all, std::initializer_list<std::string_view> with_a_path,
                    std::initializer_list<std::string_view> others);

  Path working_folder_;
  std::vector<std::string> links_;
};

}  // namespace shapefuzz
