// Choosing among targets by name.
#pragma once

#include "fuzzers/supervisor/target.hpp"

namespace shapefuzz {

// A bundled target that was not built.
struct Unavailable {
  std::string name;
  std::string remedy;
};

struct Selected {
  std::vector<Target> targets;
  std::vector<Unavailable> unavailable;
};

// So that only the backends that may be wanted are loaded.
bool could_match(const std::string& glob, const std::string& backend);

// No globs keep everything.
void keep_matching(Selected& selected, const std::vector<std::string>& globs);

// Returns whether the glob matches anything.
bool check_glob(const std::string& glob, const Selected& selected, bool must_be_available);

// For one that matches nothing.
[[noreturn]] void refuse_glob(const std::string& glob, const Selected& among);

}  // namespace shapefuzz
