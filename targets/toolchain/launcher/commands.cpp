#include "targets/toolchain/launcher/commands.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "support/text/json.hpp"

namespace shapefuzz {
namespace {

// Splits text into words as a shell would, but expands nothing.
Command words_in(std::string_view text) {
  Command words;
  bool is_between_words = true;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (quote == 0 && std::isspace(static_cast<unsigned char>(text[at])) != 0) {
      is_between_words = true;
      continue;
    }
    if (std::exchange(is_between_words, false)) words.emplace_back();
    if (text[at] == '\\' && quote != '\'' && at + 1 < text.size()) {
      words.back() += text[++at];
      // CMake leaves the dollar doubled, as Make and Ninja want it.
      if (text.substr(at).starts_with("$$")) ++at;
    } else if (text[at] == quote) {
      quote = 0;
    } else if (quote == 0 && (text[at] == '"' || text[at] == '\'')) {
      quote = text[at];
    } else {
      words.back() += text[at];
    }
  }
  return words;
}

}  // namespace

std::map<Path, CompileCommand> read_compile_commands(const Path& file) {
  const Json content = read_json_file(file);
  std::map<Path, CompileCommand> commands;
  for (const JsonField& entry : JsonField(content, file).items()) {
    const Path folder = entry["directory"].text();
    const Command words = words_in(entry["command"].text());
    commands[weakly_canonical(folder / value_of("-o", words))] = {
        folder, folder / entry["file"].text(), words};
  }
  return commands;
}

Command with_flag_files_read(const Command& command, const Path& folder) {
  Command whole;
  for (auto word = command.begin(); word != command.end(); ++word) {
    Command words = {*word};
    if (word->starts_with('@')) {
      words = words_in(read_file(folder / word->substr(1)));
    } else if (*word == "--options-file" && word + 1 != command.end()) {
      words = words_in(read_file(folder / *++word));
    }
    whole.insert(whole.end(), words.begin(), words.end());
  }
  return whole;
}

std::string value_of(const std::string& flag, const Command& command) {
  const auto found = std::ranges::find(command, flag);
  return command.end() - found < 2 ? "" : found[1];
}

}  // namespace shapefuzz
