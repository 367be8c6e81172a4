#include "cudasim/lower/race_comments.hpp"

#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <string>
#include <utility>

namespace shapefuzz::cudasim {
namespace {

std::set<unsigned> marked_lines(const std::filesystem::path& path) {
  std::set<unsigned> marked;
  std::ifstream source(path);
  std::string text;
  for (unsigned line = 1; std::getline(source, text); ++line) {
    if (text.find("shapefuzz: allow-race") != std::string::npos) marked.insert(line);
  }
  return marked;
}

}  // namespace

bool line_allows_race(std::string_view folder, std::string_view file, unsigned line) {
  static std::map<std::pair<std::string, std::string>, std::set<unsigned>> files;
  const auto [entry, is_new] = files.try_emplace({std::string(folder), std::string(file)});
  if (is_new) entry->second = marked_lines(std::filesystem::path(folder) / file);
  return entry->second.contains(line);
}

}  // namespace shapefuzz::cudasim
