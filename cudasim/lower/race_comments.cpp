#include "cudasim/lower/race_comments.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instruction.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace shapefuzz::cudasim {
namespace {

std::vector<std::string> named_places;

// Returns the lines of a file that allow races. A comment alone on its line applies to the next.
std::set<unsigned> allowed_lines(const std::filesystem::path& path) {
  std::set<unsigned> allowed;
  std::ifstream source(path);
  std::string text;
  for (unsigned line = 1; std::getline(source, text); ++line) {
    if (text.find("shapefuzz: allow-race") == std::string::npos) continue;
    allowed.insert(llvm::StringRef(text).ltrim().starts_with("//") ? line + 1 : line);
  }
  for (const llvm::StringRef place : named_places) {
    const auto [file, line] = place.rsplit(':');
    const std::string name = (std::filesystem::path("/") / file.str()).lexically_normal();
    if (path.lexically_normal().string().ends_with(name)) allowed.insert(std::stoi(line.str()));
  }
  return allowed;
}

bool is_allowed(const llvm::DILocation& place) {
  static std::map<const llvm::DIFile*, std::set<unsigned>> files;
  const auto [entry, is_new] = files.try_emplace(place.getFile());
  if (is_new) {
    entry->second = allowed_lines(std::filesystem::path(place.getDirectory().str()) /
                                  place.getFilename().str());
  }
  return entry->second.contains(place.getLine());
}

}  // namespace

void allow_race_at(std::string_view place) { named_places.emplace_back(place); }

bool allows_race(const llvm::Instruction& instruction) {
  for (const llvm::DILocation* place = instruction.getDebugLoc().get(); place != nullptr;
       place = place->getInlinedAt()) {
    if (is_allowed(*place)) return true;
  }
  return false;
}

}  // namespace shapefuzz::cudasim
