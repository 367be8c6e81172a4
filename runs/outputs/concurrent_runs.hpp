// A folder of results that several runs may be writing to at once.
//
// Each run keeps its own results in a hidden file there, and findings.json is all of those merged.
// So runs that overlap in time keep each other's findings, and a run that starts alone replaces
// what is there.
#pragma once

#include "core/finding/results.hpp"
#include "support/os/descriptor.hpp"
#include "support/os/files.hpp"

namespace shapefuzz {

// While one lasts, no other process changes the folder's findings.json.
class FolderLock {
 public:
  explicit FolderLock(const Path& folder);

 private:
  Descriptor folder_;
};

class SharedFolder {
 public:
  // Make it before anything is read from the folder. Throws Error if a file of the user's is where
  // findings.json is to be.
  explicit SharedFolder(Path path);
  SharedFolder(const SharedFolder&) = delete;
  SharedFolder& operator=(const SharedFolder&) = delete;
  ~SharedFolder();

  const Path& path() const { return path_; }

  // Writes findings.json. The findings' own folders are there already. Returns what was written, if
  // that has other runs' results too.
  std::optional<RunResults> publish(const RunResults& results) const;

 private:
  void remove_parts_if_alone() const;

  Path path_;
  Path own_part_;
  // Holds a read lock, by which other runs see that this one is at work.
  Descriptor presence_;
};

}  // namespace shapefuzz
