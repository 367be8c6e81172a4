// Caches the results of build recipes for as long as every file that they read is unchanged.
//
// An entry is a folder whose name is a hash of its commands, plus a random suffix. It becomes valid
// when its list of inputs is written, and never changes after that, so concurrent builds need not
// wait for each other. A process locks the entries that it uses, since workers reload a module
// after every crash, and eviction skips locked entries.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/os/descriptor.hpp"
#include "support/os/files.hpp"
#include "targets/toolchain/recipe.hpp"

namespace shapefuzz {

struct CacheEntry {
  Path folder;
  std::vector<Path> inputs;
  Descriptor lock;
};

struct Cache {
  Path folder;
  // Anything besides the commands that affects their results. It is part of every entry's hash.
  std::string context;
  int max_entries = 500;
  std::uintmax_t max_bytes = std::uintmax_t{1} << 30;

  // Runs the recipe only if no entry is up to date. May be called from several threads.
  CacheEntry get(const Recipe& recipe) const;
  // Always runs the recipe. If a valid entry has identical results, returns that and drops the new
  // one.
  CacheEntry rebuild(const Recipe& recipe) const;
};

// Returns the folder in which compiled modules are kept between runs.
Path user_cache_folder();

// Keeps a cache entry locked, so that no other process evicts it while this one runs.
void hold_until_exit(Descriptor lock);

}  // namespace shapefuzz
