#include "targets/common/manifest.hpp"

#include <set>

#include "support/text/json.hpp"

namespace shapefuzz {
namespace {

Manifest read_manifest(const Installation& installation, const Path& file) {
  const Json content = read_json_file(file);
  const JsonField manifest(content, file);
  const auto path_at = [&](const std::string& key) {
    return manifest[key].text().empty() ? Path() : file.parent_path() / manifest[key].text();
  };
  const auto words_at = [&](const std::string& key) {
    std::vector<std::string> words;
    for (const JsonField& word : manifest[key].items())
      words.push_back(installation.resolve(word.text()));
    return words;
  };
  return {.backend = file.stem(),
          .module = {.library = path_at("library"),
                     .traced_library = path_at("traced_library"),
                     .environment = words_at("environment")},
          .unavailable = words_at("unavailable"),
          .remedy = manifest["remedy"].text(),
          .arguments = words_at("arguments"),
          .library_path = path_at("library_path"),
          .python = manifest["python"].text(),
          .reproducer_flags = words_at("reproducer_flags")};
}

}  // namespace

std::vector<Manifest> read_manifests(const Installation& installation) {
  std::vector<Manifest> manifests;
  // A wheel has no bundled backends.
  if (!exists(installation.backend_folder())) return manifests;
  for (const Path& file :
       std::set<Path>(std::filesystem::directory_iterator(installation.backend_folder()), {})) {
    if (file.extension() == ".json") manifests.push_back(read_manifest(installation, file));
  }
  return manifests;
}

Path chosen_python(const Installation& installation) {
  if (const char* named = std::getenv("SHAPEFUZZ_PYTHON"); named != nullptr && *named != '\0')
    return named;
  for (const Manifest& manifest : read_manifests(installation)) {
    if (manifest.backend == "torch" && !manifest.python.empty()) return manifest.python;
  }
  return "python3";
}

}  // namespace shapefuzz
