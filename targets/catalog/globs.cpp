#include "targets/catalog/globs.hpp"

#include <fnmatch.h>

#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

// With more targets than this, an error does not list them, unless one has a similar name.
constexpr std::size_t max_names_to_list = 8;

// A backend's name stands for all its targets.
bool matches(const std::string& glob, const std::string& name) {
  return fnmatch(glob.c_str(), name.c_str(), 0) == 0 || name.starts_with(glob + ".");
}

bool matches_any(const std::vector<std::string>& globs, const std::string& name) {
  return std::ranges::any_of(globs, [&](const std::string& glob) { return matches(glob, name); });
}

std::vector<std::string> names_in(const Selected& selected) {
  std::vector<std::string> names;
  names.reserve(selected.targets.size() + selected.unavailable.size());
  for (const Target& target : selected.targets) names.push_back(target.name);
  for (const Unavailable& target : selected.unavailable) names.push_back(target.name);
  return names;
}

}  // namespace

bool could_match(const std::string& glob, const std::string& backend) {
  const std::string fixed = glob.substr(0, glob.find_first_of("*?["));
  return (backend + ".").starts_with(fixed) || fixed.starts_with(backend + ".");
}

void keep_matching(Selected& selected, const std::vector<std::string>& globs) {
  if (globs.empty()) return;
  std::erase_if(selected.targets,
                [&](const Target& target) { return !matches_any(globs, target.name); });
  std::erase_if(selected.unavailable,
                [&](const Unavailable& target) { return !matches_any(globs, target.name); });
}

bool check_glob(const std::string& glob, const Selected& selected, bool must_be_available) {
  if (std::ranges::any_of(selected.targets,
                          [&](const Target& target) { return matches(glob, target.name); }))
    return true;
  for (const Unavailable& target : selected.unavailable) {
    if (!matches(glob, target.name)) continue;
    if (must_be_available) fail("{} is unavailable. {}", glob, target.remedy);
    return true;
  }
  return false;
}

void refuse_glob(const std::string& glob, const Selected& among) {
  if (std::filesystem::exists(glob) && glob.find_first_of("./") != std::string::npos)
    fail("{} is not a .cpp, .cu or .py file", glob);
  const std::vector<std::string> names = names_in(among);
  const bool can_suggest = names.size() <= max_names_to_list || !closest(glob, names).empty();
  fail("no target matches '{}'; {}", glob,
       can_suggest ? suggest(glob, names) : "'shapefuzz list' shows them all");
}

}  // namespace shapefuzz
