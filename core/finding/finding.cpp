#include "core/finding/finding.hpp"

#include <array>

namespace shapefuzz {
namespace {

constexpr std::array kind_names = {
    "memory",           "crash",         "undefined",        "race",
    "launch",           "hang",          "wrong-shape",      "wrong-value",
    "unwritten",        "input-changed", "nondeterministic", "rejected-valid",
    "accepted-invalid", "leak",          "precision",        "special-value"};

}  // namespace

const char* name_of(FailureKind kind) { return kind_names[static_cast<int>(kind)]; }

std::vector<std::string> failure_kind_names() { return {kind_names.begin(), kind_names.end()}; }

Tally& Tally::operator+=(const Tally& other) {
  for (const auto& [name, count] : tally_counts) this->*count += other.*count;
  return *this;
}

}  // namespace shapefuzz
