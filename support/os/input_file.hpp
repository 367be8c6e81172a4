// Reading a file that a user has named, which may be anything.
#pragma once

#include "support/os/files.hpp"

namespace shapefuzz {

// A file, or a pipe that something is writing to. One that is above the limit is refused unread.
std::string read_at_most(const Path& path, std::size_t most_bytes);

}  // namespace shapefuzz
