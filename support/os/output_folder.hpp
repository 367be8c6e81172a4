// A folder that users keep files of their own in too. A hidden list in it has the name and hash of
// each file written there, so that no other file is replaced, nor one that has since been edited.
#pragma once

#include <vector>

#include "support/os/files.hpp"

namespace shapefuzz {

class OutputFolder {
 public:
  static constexpr const char* list_name = ".shapefuzz-files";

  explicit OutputFolder(Path path) : path_(std::move(path)) {}

  const Path& path() const { return path_; }
  // Whether something has this name that is not as it was written here. A link always is.
  bool is_users(const Path& name) const;
  // Takes a file that is there for one that was written here.
  void adopt(const Path& name) const;

  // Both leave a user's file as it is.
  void write(const Path& name, std::string_view content);
  void remove(const Path& name) const;
  // The names that `write` has left alone.
  const std::vector<std::string>& spared() const { return spared_; }

 private:
  bool is_listed(const std::string& entry) const;
  void list(const std::string& entry) const;

  Path path_;
  std::vector<std::string> spared_;
};

}  // namespace shapefuzz
