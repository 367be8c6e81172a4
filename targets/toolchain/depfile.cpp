#include "targets/toolchain/depfile.hpp"

namespace shapefuzz {
namespace {

std::string escaped(const Path& path) {
  std::string text;
  for (const char letter : path.string()) {
    if (letter == ' ' || letter == '#') text += '\\';
    if (letter == '$') text += '$';
    text += letter;
  }
  return text;
}

}  // namespace

std::vector<Path> parse_depfile(std::string_view text) {
  std::vector<Path> prerequisites;
  std::string word;
  bool past_target = false;
  const auto end_word = [&] {
    if (past_target && !word.empty()) prerequisites.emplace_back(word);
    past_target = past_target || word.ends_with(':');
    word.clear();
  };
  for (; !text.empty() && text.front() != '\n'; text.remove_prefix(1)) {
    if (text.starts_with("\\ ") || text.starts_with("\\#") || text.starts_with("$$")) {
      text.remove_prefix(1);
      word += text.front();
    } else if (text.starts_with("\\\n")) {
      text.remove_prefix(1);
      end_word();
    } else if (text.front() == ' ') {
      end_word();
    } else {
      word += text.front();
    }
  }
  end_word();
  return prerequisites;
}

std::string depfile_text(const Path& target, const std::vector<Path>& prerequisites) {
  std::string text = escaped(target) + ":";
  for (const Path& prerequisite : prerequisites) text += " \\\n  " + escaped(prerequisite);
  return text + "\n";
}

}  // namespace shapefuzz
