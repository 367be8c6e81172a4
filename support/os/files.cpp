#include "support/os/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <random>

#include "support/base/error.hpp"
#include "support/os/descriptor.hpp"

namespace shapefuzz {

std::string read_file(const Path& path) { return read_at_most(path, SIZE_MAX); }

void write_file(const Path& path, std::string_view content) {
  std::error_code error;
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path(), error);
  if (error) fail("cannot create {}: {}", path.parent_path().string(), error.message());

  // The suffix is random, since a writer on another machine may have the same process id.
  thread_local const unsigned writer = std::random_device()();
  const Path unfinished = fmt::format("{}.{:x}.part", path.string(), writer);
  std::ofstream file(unfinished, std::ios::binary);
  file << content;
  file.close();
  if (!file || std::rename(unfinished.c_str(), path.c_str()) != 0) {
    const int cause = errno;
    std::filesystem::remove(unfinished, error);
    fail("cannot write {}: {}", path.string(), std::strerror(cause));
  }
}

ScratchFolder::ScratchFolder() {
  std::string name = std::filesystem::temp_directory_path() / "shapefuzz-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail("cannot create {}: {}", name, std::strerror(errno));
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string read_at_most(const Path& path, std::size_t max_bytes) {
  const auto refuse = [&](std::string_view why) { fail("cannot read {}: {}", path.string(), why); };
  const auto check_size = [&](std::size_t size) {
    if (size > max_bytes) refuse(fmt::format("it is above the limit of {} MiB", max_bytes >> 20));
  };
  // Without O_NONBLOCK, opening a pipe that has no writer would wait forever.
  const Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  struct stat status = {};
  if (file.number() < 0 || fstat(file.number(), &status) != 0) refuse(std::strerror(errno));
  if (S_ISDIR(status.st_mode)) fail("{} is a folder, not a file", path.string());
  if (!S_ISREG(status.st_mode) && !S_ISFIFO(status.st_mode)) refuse("it is a device, not a file");
  check_size(status.st_size);
  fcntl(file.number(), F_SETFL, 0);

  std::string content;
  content.reserve(status.st_size);
  std::array<char, 1 << 16> chunk;
  while (const ssize_t size = TEMP_FAILURE_RETRY(read(file.number(), chunk.data(), chunk.size()))) {
    if (size < 0) refuse(std::strerror(errno));
    check_size(content.size() + size);
    content.append(chunk.data(), size);
  }
  if (content.empty() && S_ISFIFO(status.st_mode)) refuse("nothing was written to this pipe");
  return content;
}

}  // namespace shapefuzz
