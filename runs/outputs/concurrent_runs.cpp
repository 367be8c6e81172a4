#include "runs/outputs/concurrent_runs.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>
#include <random>

#include "core/formats/findings_file.hpp"
#include "fuzzers/matching/merge.hpp"
#include "runs/outputs/run_folder.hpp"
#include "support/base/error.hpp"

namespace shapefuzz {
namespace {

constexpr std::string_view part_prefix = ".shapefuzz-run-";

Descriptor opened(const Path& folder) {
  std::filesystem::create_directories(folder);
  Descriptor descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (descriptor.number() < 0) fail("cannot open {}: {}", folder.string(), std::strerror(errno));
  return descriptor;
}

std::vector<Path> parts_in(const Path& folder) {
  std::vector<Path> parts;
  std::error_code is_gone;
  for (const Path& file : std::filesystem::directory_iterator(folder, is_gone)) {
    if (file.filename().string().starts_with(part_prefix) && !file.has_extension())
      parts.push_back(file);
  }
  std::ranges::sort(parts);
  return parts;
}

}  // namespace

FolderLock::FolderLock(const Path& folder) : folder_(opened(folder)) {
  TEMP_FAILURE_RETRY(flock(folder_.number(), LOCK_EX));
}

SharedFolder::SharedFolder(Path path)
    : path_(std::move(path)),
      own_part_(path_ / fmt::format("{}{:08x}", part_prefix, std::random_device()())),
      presence_(opened(path_)) {
  const FolderLock lock(path_);
  check_room_for_findings(path_);
  remove_parts_if_alone();
  struct flock reading = {.l_type = F_RDLCK};
  fcntl(presence_.number(), F_OFD_SETLK, &reading);
}

SharedFolder::~SharedFolder() {
  flock(presence_.number(), LOCK_EX);
  remove_parts_if_alone();
}

void SharedFolder::remove_parts_if_alone() const {
  struct flock other = {.l_type = F_WRLCK};
  fcntl(presence_.number(), F_OFD_GETLK, &other);
  if (other.l_type != F_UNLCK) return;
  for (const Path& part : parts_in(path_)) unlink(part.c_str());
}

std::optional<RunResults> SharedFolder::publish(const RunResults& results) const {
  const FolderLock lock(path_);
  const std::string text = findings_text(results);
  write_file(own_part_, text);
  const std::vector<Path> parts = parts_in(path_);
  if (parts.size() == 1) {
    write_file(path_ / "findings.json", text);
    return std::nullopt;
  }
  std::vector<RunResults> runs;
  std::ranges::transform(parts, std::back_inserter(runs), read_findings_file);
  RunResults merged = merge(runs);
  rank(merged.findings);
  gather_finding_folders(merged, path_);
  write_findings_file(path_, merged);
  return merged;
}

}  // namespace shapefuzz
