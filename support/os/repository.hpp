// Paths as people and code hosts want them.
#pragma once

#include "support/os/files.hpp"

namespace shapefuzz {

// From `folder`, if the file is inside it. Otherwise the path is as it was.
Path relative_if_inside(const Path& file, const Path& folder);

// From the root of the Git work tree that has the working folder, or from that folder if none has.
// A file outside it keeps its whole path.
Path path_in_repository(const Path& file);

}  // namespace shapefuzz
