// Defines and runs a Recipe: the commands of one build job, which write their results into a
// folder.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support/os/files.hpp"
#include "support/os/process.hpp"

namespace shapefuzz {

// Commands that can run at the same time.
using Stage = std::vector<Command>;

// Returns the stages to run, in order, to fill `folder`. Their commands must list the files that
// they read in depfiles named *.d in that folder.
using Stages = std::function<std::vector<Stage>(const Path& folder)>;

struct Recipe {
  std::string purpose;  // Completes "cannot ...".
  Stages stages;
  // Quick commands that print which files and flags the stages would use now, for the cache's key.
  // Depfiles alone cannot show that an include search would now find a different header.
  std::vector<Command> dry_runs;
  // Files that are read and that no depfile lists.
  std::vector<Path> other_inputs;
  // Other ways to the same results. Each is tried if those before it have failed. It throws Error
  // if it cannot be used.
  std::vector<Stages> fallbacks;
  std::string fallback_name;  // Completes "... failed too".
};

// Runs the recipe, and returns every file that it read, including the programs. At most one command
// runs per core, however many threads call this. Throws Error with the output of the command that
// failed, and that of the fallback that got furthest. A long wait is announced on stderr.
std::vector<Path> run_recipe(const Recipe& recipe, const Path& folder);

// Returns a command that prints the compiler's version, its flags after every @FILE and environment
// variable is applied, and the headers that it finds, including those of __has_include.
Command dry_run_of(Command parse);

// Returns what the dry runs print, whether or not they fail.
std::string dry_run_output(const Recipe& recipe);

}  // namespace shapefuzz
