#include "targets/toolchain/build.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <future>
#include <set>

#include "targets/toolchain/cache.hpp"

namespace shapefuzz {
namespace {

// Returns whether an environment variable's colon-separated list has a relative or empty path.
bool has_relative_entry(const char* variable) {
  const char* value = std::getenv(variable);
  const std::string entries = value == nullptr ? "" : std::string(":") + value;
  for (std::size_t at = 0; at < entries.size(); ++at) {
    if (entries[at] == ':' && entries[at + 1] != '/') return true;
  }
  return false;
}

// Sources are named by absolute paths, so only flags and search paths can be relative.
bool depends_on_working_folder(const BuildArguments& arguments) {
  const std::array search_paths = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};
  return !arguments.cpp_flags.empty() || !arguments.link_flags.empty() ||
         !arguments.nvcc_flags.empty() || std::ranges::any_of(search_paths, has_relative_entry);
}

std::string build_context(const BuildArguments& arguments) {
  return depends_on_working_folder(arguments) ? std::filesystem::current_path().string() : "";
}

}  // namespace

Build build_module(const Toolchain& toolchain, const Path& cache_folder,
                   const BuildArguments& arguments, const BuildSteps& steps) {
  const Cache cache = {.folder = weakly_canonical(absolute(cache_folder)),
                       .context = build_context(arguments)};

  std::vector<std::future<CacheEntry>> compiling;
  compiling.reserve(arguments.sources.size());
  for (std::size_t index = 0; index < arguments.sources.size(); ++index) {
    Recipe recipe = steps.compile(toolchain, arguments.for_source(index), arguments.sources[index]);
    compiling.push_back(std::async(std::launch::async, &Cache::get, &cache, std::move(recipe)));
  }
  std::vector<CacheEntry> entries;
  std::vector<Path> compiled;
  for (std::future<CacheEntry>& result : compiling) {
    entries.push_back(result.get());
    compiled.push_back(entries.back().folder);
  }
  // The link is never taken from the cache. Only the linker knows which libraries, scripts and
  // members of thin archives it would read, and asking it takes as long as linking.
  entries.push_back(cache.rebuild(steps.link(toolchain, arguments, compiled)));
  for (CacheEntry& entry : entries) hold_until_exit(std::move(entry.lock));

  std::set<Path> inputs;
  for (const CacheEntry& entry : entries) {
    for (const Path& input : entry.inputs) {
      if (input.parent_path().parent_path() != cache.folder) inputs.insert(input);
    }
  }
  return {.module = steps.module(entries.back().folder), .inputs = {inputs.begin(), inputs.end()}};
}

}  // namespace shapefuzz
