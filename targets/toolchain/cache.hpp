// The results of recipes, kept for as long as everything that they read is unchanged.
//
// An entry is a folder named by a hash of what decides its content, and a random suffix. It is
// valid once it has its list of inputs, and never changes after that, so concurrent builds need not
// wait for each other. A process locks the entries that it uses, since workers load a module again
// after every crash, and eviction passes over locked entries.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/os/files.hpp"
#include "support/os/process.hpp"
#include "targets/toolchain/recipe.hpp"

namespace shapefuzz {

struct CacheEntry {
  Path folder;
  std::vector<Path> inputs;
  Descriptor lock;
};

struct Cache {
  Path folder;
  // Whatever else decides what the commands do.
  std::string context;
  int max_entries = 500;
  std::uintmax_t max_bytes = std::uintmax_t{1} << 30;

  // Runs the recipe only if no entry is up to date. May be called from several threads.
  CacheEntry get(const Recipe& recipe) const;
  // Always runs the recipe, and gives an earlier entry only if that has the same results.
  CacheEntry rebuild(const Recipe& recipe) const;
};

}  // namespace shapefuzz
