#include "targets/toolchain/cache.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <utility>

#include "support/base/error.hpp"
#include "support/text/shell_text.hpp"

namespace shapefuzz {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::system_clock;

// This file in an entry holds a fingerprint and a path for each input, each ended by a zero byte.
constexpr const char* input_list = "inputs";
constexpr const char* entry_prefix = "entry-";
// Larger files are programs and libraries, which would take too long to hash at every start. Their
// fingerprint uses the time of their last change.
constexpr off_t largest_hashed_file = 8 << 20;

std::string hash_of(const std::string& text) {
  return fmt::format("{:016x}", std::hash<std::string>{}(text));
}

struct FileState {
  std::string fingerprint;  // Empty if there is no such file.
  Clock::time_point changed;
};

FileState state_of(const Path& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
  const bool is_hashed = status.st_size <= largest_hashed_file;
  const std::string hash = is_hashed ? hash_of(read_file(file)) : "";
  // Call stat again, so that the time covers any edit made while the content was being read.
  if (stat(file.c_str(), &status) != 0) return {};
  const auto changed = std::chrono::seconds(status.st_ctim.tv_sec) +
                       std::chrono::nanoseconds(status.st_ctim.tv_nsec);
  return {fmt::format("{} {}", status.st_size, is_hashed ? hash : std::to_string(changed.count())),
          Clock::time_point(duration_cast<Clock::duration>(changed))};
}

Descriptor open_folder(const Path& folder) {
  return Descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

CacheEntry lock_entry(const Path& folder) {
  CacheEntry entry = {.folder = folder, .lock = open_folder(folder)};
  flock(entry.lock.number(), LOCK_SH);
  return entry;
}

// Other processes remove entries at any moment, so none of these calls may throw.
std::vector<Path> latest_used_first(const Path& cache, const std::string& prefix) {
  std::multimap<fs::file_time_type, Path, std::greater<>> by_time;
  std::error_code ignored;
  for (const Path& entry : fs::directory_iterator(cache, ignored)) {
    if (!entry.filename().string().starts_with(prefix)) continue;
    by_time.emplace(last_write_time(entry, ignored), entry);
  }
  std::vector<Path> entries;
  for (const auto& [time, entry] : by_time) entries.push_back(entry);
  return entries;
}

std::uintmax_t bytes_in(const Path& entry) {
  std::uintmax_t bytes = 0;
  std::error_code error;
  for (const fs::directory_entry& file : fs::directory_iterator(entry, error)) {
    const std::uintmax_t size = file.file_size(error);
    if (!error) bytes += size;
  }
  return bytes;
}

std::optional<CacheEntry> find_up_to_date(const Path& cache, const std::string& prefix) {
  std::map<std::string, std::string> fingerprints;
  const auto is_unchanged = [&](const std::string& file, const std::string& recorded) {
    if (!fingerprints.contains(file)) fingerprints[file] = state_of(file).fingerprint;
    return fingerprints[file] == recorded;
  };

  for (const Path& folder : latest_used_first(cache, prefix)) {
    CacheEntry entry = lock_entry(folder);
    std::ifstream list(folder / input_list, std::ios::binary);
    std::string recorded;
    std::string file;
    while (getline(list, recorded, '\0') && getline(list, file, '\0') &&
           is_unchanged(file, recorded)) {
      entry.inputs.emplace_back(file);
    }
    if (!list.eof() || entry.inputs.empty()) continue;
    futimens(entry.lock.number(), nullptr);
    return entry;
  }
  return std::nullopt;
}

// Writes the entry's list of inputs, which makes it reusable. An input that changed during the
// build may differ from what was compiled, so then no list is written and the entry is used only
// once.
void record_inputs(const CacheEntry& entry, Clock::time_point build_start) {
  std::string list;
  for (const Path& file : entry.inputs) {
    const FileState state = state_of(file);
    if (state.fingerprint.empty() || state.changed > build_start) return;
    list += state.fingerprint + '\0' + file.string() + '\0';
  }
  write_file(entry.folder / input_list, list);
}

CacheEntry create_entry(const Path& cache, const std::string& prefix) {
  std::error_code error;
  create_directories(cache, error);
  std::string name = cache / (prefix + "XXXXXX");
  if (error || mkdtemp(name.data()) == nullptr) {
    fail("cannot write to the cache {}: {}. Set XDG_CACHE_HOME to a folder that can be written.",
         cache.string(), error ? error.message() : std::strerror(errno));
  }
  return lock_entry(name);
}

void evict_least_used(const Cache& cache) {
  int entries = 0;
  std::uintmax_t bytes = 0;
  for (const Path& entry : latest_used_first(cache.folder, entry_prefix)) {
    entries += 1;
    bytes += bytes_in(entry);
    if (entries <= cache.max_entries && bytes <= cache.max_bytes) continue;
    const Descriptor lock = open_folder(entry);
    if (flock(lock.number(), LOCK_EX | LOCK_NB) != 0) continue;
    // The list goes first, so that a removal that is cut short leaves no valid entry.
    std::error_code ignored;
    remove(entry / input_list, ignored);
    remove_all(entry, ignored);
  }
}

// Depfiles are left out, since they name the folder itself.
std::string hash_of_results(const Path& folder) {
  std::string hashes;
  for (const Path& file : std::set<Path>(fs::directory_iterator(folder), {})) {
    if (file.extension() != ".d") hashes += file.filename().string() + hash_of(read_file(file));
  }
  return hash_of(hashes);
}

}  // namespace

CacheEntry Cache::get(const Recipe& recipe) const {
  std::string key = context + dry_run_output(recipe);
  for (const Stage& stage : recipe.stages("")) {
    for (const Command& command : stage) key += "\n" + shell_text(command);
  }
  const std::string prefix = entry_prefix + hash_of(key) + "-";
  if (auto entry = find_up_to_date(folder, prefix)) return std::move(*entry);

  CacheEntry entry = create_entry(folder, prefix);
  evict_least_used(*this);
  const Clock::time_point build_start = Clock::now();
  entry.inputs = run_recipe(recipe, entry.folder);
  record_inputs(entry, build_start);
  return entry;
}

CacheEntry Cache::rebuild(const Recipe& recipe) const {
  CacheEntry entry = create_entry(folder, entry_prefix);
  const Clock::time_point build_start = Clock::now();
  entry.inputs = run_recipe(recipe, entry.folder);
  std::erase_if(entry.inputs, [&](const Path& file) { return file.parent_path() == entry.folder; });

  const std::string prefix = entry_prefix + hash_of_results(entry.folder) + "-";
  if (auto same = find_up_to_date(folder, prefix)) {
    remove_all(entry.folder);
    same->inputs = std::move(entry.inputs);
    return std::move(*same);
  }
  const Path place = folder / (prefix + entry.folder.filename().string());
  fs::rename(std::exchange(entry.folder, place), place);
  evict_least_used(*this);
  record_inputs(entry, build_start);
  return entry;
}

Path user_cache_folder() {
  // The XDG specification says to ignore a relative path.
  const char* cache_home = std::getenv("XDG_CACHE_HOME");
  if (cache_home != nullptr && Path(cache_home).is_absolute())
    return Path(cache_home) / "shapefuzz";
  const char* home = std::getenv("HOME");
  if (home == nullptr) fail("compiled kernels need a folder: set HOME or XDG_CACHE_HOME");
  return Path(home) / ".cache/shapefuzz";
}

void hold_until_exit(Descriptor lock) {
  static std::mutex mutex;
  static std::vector<Descriptor> held;
  const std::lock_guard guard(mutex);
  held.push_back(std::move(lock));
}

}  // namespace shapefuzz
