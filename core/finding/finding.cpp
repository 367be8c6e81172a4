#include "core/finding/finding.hpp"

#include <array>
#include <fstream>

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

std::string source_line_at(const Frame& frame) {
  std::ifstream file(frame.file);
  std::string line;
  for (int number = 0; number < frame.line; ++number) {
    if (!std::getline(file, line)) return "";
  }
  const std::size_t first = line.find_first_not_of(" \t");
  return first == std::string::npos
             ? ""
             : line.substr(first, line.find_last_not_of(" \t\r") + 1 - first);
}

}  // namespace shapefuzz
