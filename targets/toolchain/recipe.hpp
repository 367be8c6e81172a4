// Commands that fill a folder, and how they are run.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "support/os/files.hpp"
#include "support/os/process.hpp"

namespace shapefuzz {

// Commands that can run at the same time.
using Stage = std::vector<Command>;

struct Recipe {
  std::string purpose;  // Completes "cannot ...".
  // The commands also list the files that they read, in depfiles named *.d in the same folder.
  std::function<std::vector<Stage>(const Path& folder)> stages;
  // Quick commands that print which files and flags the stages would take now. A list of the files
  // that were read cannot show that a search would now find another.
  std::vector<Command> dry_runs;
  // Files that are read and that no depfile lists.
  std::vector<Path> other_inputs;
  // May give a command to try in place of one that failed with this output.
  std::function<std::optional<Command>(const Command&, const std::string& output)> amend;
};

// Returns every file that was read, the programs included. However many threads call this, one
// command runs per core. Throws Error with the output of a command that fails.
std::vector<Path> run_recipe(const Recipe& recipe, const Path& folder);

// What the dry runs print, whether or not they fail.
std::string dry_run_output(const Recipe& recipe);

}  // namespace shapefuzz
