// A user's files and compiler flags, sorted by the step that needs them.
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

enum class FileKind : std::uint8_t { c, cpp, cuda, linkable, shared_library, fuzzer, other };

FileKind kind_of(const Path& file);
bool is_compiled(FileKind kind);

// Each flag together with its value, if that stands apart. Throws Error if a value is missing.
std::vector<Flags> group_flags(const Flags& words);

struct BuildArguments {
  // Absolute. Only a .fuzzer file can have one compiled twice.
  std::vector<Path> sources;
  // What a .fuzzer file gives to one source alone, by its index.
  std::map<std::size_t, Flags> own_flags;
  Flags c_flags;
  Flags cpp_flags;
  Flags cuda_flags;                // For .cu files, after cpp_flags.
  Flags nvcc_flags;                // All of the user's, untranslated, for a real GPU.
  Flags allowed_races;             // The FILE:LINE of each --allow-race.
  Flags link_flags;                // With the link inputs, in the user's order.
  std::vector<Path> linked_files;  // The link inputs alone.
  // Where the shared libraries that were named must be found again when the module is loaded.
  std::vector<Path> library_folders;
  std::vector<Path> flag_files;  // Those named by @FILE.
  bool names_a_cpu = false;      // There is a -m flag, or the project's build decides.

  bool has_cuda() const;
  // Unless a CPU is named: lets intrinsics compile, and leaves arithmetic as the user's flags have
  // it.
  Flags this_cpu_flags() const;
  // For clang: has the program or module find `library_folders` when it is loaded.
  Flags rpath_flags() const;
  // What that source is compiled with: its own flags, and then the shared ones.
  BuildArguments for_source(std::size_t index) const;
};

// Files may stand among the flags too. Throws Error for one that is missing or of an unknown kind.
BuildArguments sort_arguments(const std::vector<Path>& files, const Flags& flags);

}  // namespace shapefuzz
