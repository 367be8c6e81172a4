#include "core/finding/tally.hpp"

namespace shapefuzz {

Tally& Tally::operator+=(const Tally& other) {
  for (const auto& [name, count] : tally_counts) this->*count += other.*count;
  return *this;
}

}  // namespace shapefuzz
