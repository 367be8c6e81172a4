#include "support/os/output_folder.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "support/base/error.hpp"
#include "support/base/random.hpp"
#include "support/os/descriptor.hpp"

namespace shapefuzz {
namespace {

namespace fs = std::filesystem;

std::string entry_for(const Path& name, std::string_view content) {
  return fmt::format("{:016x} {}\n", stable_hash(content), name.string());
}

}  // namespace

bool OutputFolder::is_listed(const std::string& entry) const {
  return exists(path_ / list_name) && read_file(path_ / list_name).find(entry) != std::string::npos;
}

// The list is only appended to, so no entry is lost if a run is killed or two run at once.
void OutputFolder::list(const std::string& entry) const {
  if (is_listed(entry)) return;
  create_directories(path_);
  const Path file = path_ / list_name;
  const Descriptor end(
      open(file.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666));
  if (end.number() < 0 || ::write(end.number(), entry.data(), entry.size()) != entry.size())
    fail("cannot write {}: {}", file.string(), std::strerror(errno));
}

bool OutputFolder::belongs_to_user(const Path& name) const {
  const fs::file_status status = symlink_status(path_ / name);
  return exists(status) &&
         !(is_regular_file(status) && is_listed(entry_for(name, read_file(path_ / name))));
}

void OutputFolder::adopt(const Path& name) const { list(entry_for(name, read_file(path_ / name))); }

void OutputFolder::write(const Path& name, std::string_view content) {
  if (!belongs_to_user(name)) {
    list(entry_for(name, content));
    return write_file(path_ / name, content);
  }
  const bool is_same = is_regular_file(path_ / name) && read_file(path_ / name) == content;
  if (!is_same && std::ranges::count(spared_, name.string()) == 0) spared_.push_back(name);
}

void OutputFolder::remove(const Path& name) const {
  if (!belongs_to_user(name)) fs::remove(path_ / name);
}

}  // namespace shapefuzz
