#include "support/base/names.hpp"

#include <mutex>
#include <set>

namespace shapefuzz {

Name Name::of(std::string_view text) {
  static std::mutex lock;
  // The set is never destroyed, since static objects hold names too.
  static auto* const known = new std::set<std::string, std::less<>>();
  const std::scoped_lock guard(lock);
  Name name;
  name.text_ = *known->emplace(text).first;
  return name;
}

}  // namespace shapefuzz
