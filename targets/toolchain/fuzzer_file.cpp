#include "targets/toolchain/fuzzer_file.hpp"

#include "support/text/json.hpp"

namespace shapefuzz {
namespace {

constexpr int file_version = 1;

Flags words_in(const JsonField& list) {
  Flags words;
  for (const JsonField& word : list.items()) words.push_back(word.text());
  return words;
}

}  // namespace

FuzzerFile read_fuzzer_file(const Path& file) {
  const Json content = read_json_file(file);
  const JsonField root(content, file);
  root.check_version(file_version);
  FuzzerFile fuzzer{.link = words_in(root["link"])};
  for (const JsonField& source : root["sources"].items()) {
    const Path path = absolute(file).parent_path() / source["file"].text();
    if (!is_compiled(kind_of(path)))
      source["file"].refuse("expected a C, C++, CUDA or assembly file");
    fuzzer.sources.push_back({path, words_in(source["flags"])});
  }
  return fuzzer;
}

std::string fuzzer_file_text(const FuzzerFile& fuzzer) {
  Json sources = Json::array();
  for (const auto& [file, flags] : fuzzer.sources)
    sources.push_back({{"file", file.string()}, {"flags", flags}});
  return json_text({{"version", file_version}, {"sources", sources}, {"link", fuzzer.link}}, 1) +
         "\n";
}

}  // namespace shapefuzz
