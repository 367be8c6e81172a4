// Completes a command line for a shell. The scripts in cli/completion/ only pass the line to
// `shapefuzz __complete`, which calls this.
#pragma once

#include "cli/commands/syntax.hpp"

namespace shapefuzz {

// Prints the completions of the last of `words`, one on each line, with any description after a
// tab. The lines ":files" and ":folders" ask the shell to complete a path itself.
void print_completions(const Syntax& syntax, std::vector<std::string> words);

}  // namespace shapefuzz
