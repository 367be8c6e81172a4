// Finds the user's project and its commit, and makes paths relative to it, for messages and for
// links on code hosting sites.
#pragma once

#include "support/os/files.hpp"
#include "support/os/process.hpp"

namespace shapefuzz {

// Returns the file's path relative to `folder` if it is inside that folder, and otherwise
// unchanged.
Path relative_if_inside(const Path& file, const Path& folder);

// Returns the Git work tree that contains the current folder, or else the current folder.
Path project_folder();

// Returns the file's path relative to project_folder(). A file outside it gets its absolute path.
Path path_in_repository(const Path& file);

// Makes each path into project_folder() relative to the current folder, also within a flag such as
// -I/path. The command then works in any copy of the project.
Command with_relative_paths(Command command);

// Returns the Git commit that the current folder is at, or "" if there is none, or no Git.
const std::string& current_commit();

}  // namespace shapefuzz
