// Shell completion. The scripts in completion/ only pass a line to `shapefuzz __complete`.
#pragma once

#include "cli/commands/syntax.hpp"

namespace shapefuzz {

// Prints what the last of `words` could become, a line each, with any description after a tab. The
// lines ":files" and ":folders" leave those to the shell.
void print_completions(const Syntax& syntax, std::vector<std::string> words);

}  // namespace shapefuzz
