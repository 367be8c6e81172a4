// Sorts the files and compiler flags that a user gives by the build step that needs them.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "support/os/files.hpp"

namespace shapefuzz {

using Flags = std::vector<std::string>;

inline void append(Flags& flags, const Flags& more) {
  flags.insert(flags.end(), more.begin(), more.end());
}

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes);

enum class FileKind : std::uint8_t {
  c,
  cpp,
  cuda,
  assembly,
  linkable,
  shared_library,
  fuzzer,
  other
};

FileKind kind_of(const Path& file);
bool is_compiled(FileKind kind);
inline bool is_cuda_file(const Path& file) { return kind_of(file) == FileKind::cuda; }

// Groups each flag with its value if that is a separate word, as in {"-I", "dir"}. Throws Error if
// a value is missing.
std::vector<Flags> group_flags(const Flags& words);
// Returns the value in such a group, which is its second word or what follows an equals sign.
std::string value_of_flag(const Flags& words);

struct BuildArguments {
  // Absolute paths. A path repeats only if a .fuzzer file asks for it to be compiled twice.
  std::vector<Path> sources;
  // The flags that a .fuzzer file gives to a single source, by its index in `sources`.
  std::map<std::size_t, Flags> own_flags;
  Flags c_flags;
  Flags cpp_flags;
  Flags nvcc_flags;                // All of the user's, untranslated.
  Flags allowed_races;             // The FILE:LINE of each --allow-race.
  Flags link_flags;                // Flags and link inputs, in the user's order.
  std::vector<Path> linked_files;  // The link inputs alone.
  // The folders in which the loader must look for the user's shared libraries.
  std::vector<Path> library_folders;
  std::vector<Path> flag_files;  // Those named by @FILE.
  bool names_a_cpu = false;      // There is a -m flag, or the project's build decides.

  // Adds flags and files after those that there are.
  void add(const Flags& words);

  bool has_cuda() const;
  // Returns flags that let this machine's intrinsics compile without changing how arithmetic is
  // rounded. Returns none if `names_a_cpu` is set.
  Flags this_cpu_flags() const;
  // Returns clang's flags that make the loader search `library_folders`.
  Flags rpath_flags() const;
  // Returns the arguments for one source: its own flags, followed by the shared ones.
  BuildArguments for_source(std::size_t index) const;
};

// `flags` may name further files. Throws Error if a file is missing or of an unknown kind.
BuildArguments sort_arguments(const std::vector<Path>& files, const Flags& flags);

}  // namespace shapefuzz
