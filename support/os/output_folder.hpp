// Writes into a folder without overwriting the user's own files. A hidden list in the folder
// records the name and hash of each file that shapefuzz wrote. A file that is not in the list, or
// has been edited since, belongs to the user.
#pragma once

#include <vector>

#include "support/os/files.hpp"

namespace shapefuzz {

class OutputFolder {
 public:
  static constexpr const char* list_name = ".shapefuzz-files";

  explicit OutputFolder(Path path) : path_(std::move(path)) {}

  const Path& path() const { return path_; }
  // Whether something with this name exists and belongs to the user. A symbolic link always does.
  bool belongs_to_user(const Path& name) const;
  // Lists an existing file as written by shapefuzz, so that it may be replaced or removed.
  void adopt(const Path& name) const;

  // These two do nothing to a file that belongs to the user.
  void write(const Path& name, std::string_view content);
  void remove(const Path& name) const;
  // Returns the names that write() skipped because the user's file has different content.
  const std::vector<std::string>& spared() const { return spared_; }

 private:
  bool is_listed(const std::string& entry) const;
  void list(const std::string& entry) const;

  Path path_;
  std::vector<std::string> spared_;
};

}  // namespace shapefuzz
