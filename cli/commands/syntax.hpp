// Describes the commands and options that the parser accepts, for shell completion and for spelling
// suggestions.
#pragma once

#include <string>
#include <vector>

namespace shapefuzz {

struct OptionSyntax {
  std::string name;  // "--time". A positional argument's has no dashes.
  std::string description;
  // The value as the help shows it, such as "FILE|GLOB" or "sim|gpu". A word in capitals stands for
  // a kind of value. This is empty for a flag.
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

// Checks that the command and its options exist. If one does not, this throws Error with a
// suggestion.
void check_spelling(const Syntax& syntax, const std::vector<std::string>& words);

}  // namespace shapefuzz
