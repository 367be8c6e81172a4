// Selects targets by name or by glob, and explains a name that matches nothing.
#pragma once

#include "fuzzers/supervisor/target.hpp"

namespace shapefuzz {

// Names a bundled target that was not built, and says how to build it.
struct Unavailable {
  std::string name;
  std::string remedy;
};

struct Selected {
  std::vector<Target> targets;
  std::vector<Unavailable> unavailable;
};

// Returns whether the glob could match a target of this backend, so that other backends need not be
// loaded.
bool could_match(const std::string& glob, const std::string& backend);

// Removes the targets that match none of the globs. An empty list of globs keeps everything.
void keep_matching(Selected& selected, const std::vector<std::string>& globs);

// Returns whether the glob matches anything. With `must_be_available`, this throws Error if it
// matches only unavailable targets.
bool check_glob(const std::string& glob, const Selected& selected, bool must_be_available);

// Throws Error for a glob that matches nothing, and suggests a name from `among`.
[[noreturn]] void refuse_glob(const std::string& glob, const Selected& among);

}  // namespace shapefuzz
