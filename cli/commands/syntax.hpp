// What the parser accepts, for completion and for suggestions.
#pragma once

#include <string>
#include <vector>

namespace shapefuzz {

struct OptionSyntax {
  std::string name;  // "--time". A positional argument's has no dashes.
  std::string description;
  // As in the help: "FILE|GLOB", "sim|gpu". Capitals stand for a kind of word. Empty for a flag.
  std::string value;
  bool repeats = false;

  bool is_positional() const { return !name.starts_with("-"); }
};

struct CommandSyntax {
  std::string name;
  std::string description;
  std::vector<OptionSyntax> options;
};

using Syntax = std::vector<CommandSyntax>;

// Throws Error, with a suggestion, for a command or an option that there is not.
void check_spelling(const Syntax& syntax, const std::vector<std::string>& words);

}  // namespace shapefuzz
