#include "support/os/files.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <random>

#include "support/base/error.hpp"
#include "support/os/input_file.hpp"

namespace shapefuzz {

std::string read_file(const Path& path) { return read_at_most(path, SIZE_MAX); }

void write_file(const Path& path, std::string_view content) {
  std::error_code error;
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path(), error);
  if (error) fail("cannot create {}: {}", path.parent_path().string(), error.message());

  // Random, since writers on other machines may have this one's process id.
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

}  // namespace shapefuzz
