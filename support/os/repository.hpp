// Makes paths relative, for messages and for links on code hosting sites.
#pragma once

#include "support/os/files.hpp"

namespace shapefuzz {

// Returns the file's path relative to `folder` if it is inside that folder, and otherwise
// unchanged.
Path relative_if_inside(const Path& file, const Path& folder);

// Returns the file's path relative to the Git work tree that contains the current folder, or to the
// current folder if there is none. A file outside it gets its absolute path.
Path path_in_repository(const Path& file);

// Returns the Git commit that the current folder is at, or "" if there is none, or no Git.
std::string current_commit();

}  // namespace shapefuzz
