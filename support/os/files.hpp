// Reads and writes whole files, and makes scratch folders.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace shapefuzz {

using Path = std::filesystem::path;

std::string read_file(const Path& path);

// Creates the folder, and renames the finished file into place, so no reader sees half of it.
void write_file(const Path& path, std::string_view content);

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

// A file, or a pipe that something is writing to. One that is above the limit is refused unread.
std::string read_at_most(const Path& path, std::size_t max_bytes);

}  // namespace shapefuzz
