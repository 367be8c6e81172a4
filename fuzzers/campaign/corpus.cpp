#include "fuzzers/campaign/corpus.hpp"

#include <fstream>

#include "fuzzers/generate/generate.hpp"

namespace shapefuzz {

std::vector<Path> corpus_files(const Path& folder) {
  std::vector<Path> files;
  if (!is_directory(folder)) return files;
  for (const Path& file : std::filesystem::directory_iterator(folder)) {
    std::error_code is_gone;
    const std::string name = file.filename();
    constexpr std::size_t sha1_digits = 40;
    if (name.size() == sha1_digits &&
        name.find_first_not_of("0123456789abcdef") == std::string::npos &&
        is_regular_file(symlink_status(file, is_gone)) &&
        file_size(file, is_gone) <= max_recording_bytes)
      files.push_back(file);
  }
  std::ranges::sort(files);
  return files;
}

std::optional<Case> read_corpus_case(const Contract& contract, const Path& file) {
  // If another run has just deleted the file, it reads as empty, which is a valid input too.
  std::array<char, max_recording_bytes> bytes{};
  std::ifstream stream(file, std::ios::binary);
  stream.read(bytes.data(), bytes.size());
  return case_from_bytes(contract, {bytes.data(), static_cast<std::size_t>(stream.gcount())});
}

std::size_t prune_corpus(RemoteRunner& runner, const Path& folder) {
  const Contract& contract = *runner.target().contract;
  // Only the sizes are kept, since the cases themselves might not fit in memory.
  std::vector<std::pair<int64_t, Path>> by_size;
  for (const Path& file : corpus_files(folder)) {
    const std::optional<Case> c = read_corpus_case(contract, file);
    by_size.emplace_back(c ? c->input_elements() : 0, file);
  }
  std::ranges::sort(by_size);

  const auto coverage = std::make_unique<Coverage>();
  std::size_t left = by_size.size();
  for (const auto& [size, file] : by_size) {
    const std::optional<Case> c = read_corpus_case(contract, file);
    const int64_t before = coverage->features;
    // A failing case is kept, since the fault hides the code that the case will reach after a fix.
    if (c && (runner.cover(*c, *coverage).has_failed() || coverage->features > before)) continue;
    std::filesystem::remove(file);
    --left;
  }
  return left;
}

}  // namespace shapefuzz
