// Lets several runs write their results to one folder at the same time.
//
// Each run keeps its own results in a hidden file there, called its part, and findings.json is all
// the parts merged. So runs that overlap in time keep each other's findings, and a run that starts
// alone replaces what is there.
#pragma once

#include "core/finding/results.hpp"
#include "support/os/descriptor.hpp"
#include "support/os/files.hpp"

namespace shapefuzz {

// Locks a folder, so that no other shapefuzz process changes its findings.json meanwhile.
class FolderLock {
 public:
  explicit FolderLock(const Path& folder);

 private:
  Descriptor folder_;
};

class SharedFolder {
 public:
  // Joins the runs that are using the folder. Do this before reading anything from it. Throws Error
  // if a user's file is where findings.json would go.
  explicit SharedFolder(Path path);
  SharedFolder(const SharedFolder&) = delete;
  SharedFolder& operator=(const SharedFolder&) = delete;
  ~SharedFolder();

  const Path& path() const { return path_; }

  // Writes findings.json. The findings' own folders must already be there. Returns the merged
  // results if other runs have parts in the folder, and otherwise nothing.
  std::optional<RunResults> publish(const RunResults& results) const;

 private:
  void remove_parts_if_alone() const;

  Path path_;
  Path own_part_;
  // Holds a read lock, which tells other runs that this one is still running.
  Descriptor presence_;
};

}  // namespace shapefuzz
