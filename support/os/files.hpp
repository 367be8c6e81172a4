// Reads and writes whole files, and makes scratch folders.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace shapefuzz {

using Path = std::filesystem::path;

std::string read_file(const Path& path);

// Writes a file atomically, by renaming a temporary file, so that no reader sees half of it.
// Creates the parent folder if needed.
void write_file(const Path& path, std::string_view content);

// A temporary folder, which is deleted with its contents when this object is destroyed.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const Path& path() const { return path_; }

 private:
  Path path_;
};

// Reads a file, or a pipe that has a writer. Throws Error if it holds more than `max_bytes`; a
// regular file is then not read at all.
std::string read_at_most(const Path& path, std::size_t max_bytes);

}  // namespace shapefuzz
