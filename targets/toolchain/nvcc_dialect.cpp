#include "targets/toolchain/nvcc_dialect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdio>
#include <map>
#include <sstream>
#include <string_view>

#include "support/os/files.hpp"

namespace shapefuzz {
namespace {

constexpr std::size_t npos = std::string::npos;

bool is_in_a_name(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

// nvcc ignores a `#pragma unroll` that no loop follows.
void drop_unroll_pragma(std::string& text, std::size_t at) {
  const std::size_t pragma = text.rfind("#pragma", at);
  if (pragma != npos) text.insert(pragma, "//");
}

// nvcc takes `%laneid` for `%%laneid`.
void double_percent_signs(std::string& text, std::size_t at) {
  const std::size_t end = text.find('\n', at);
  const std::size_t start = text.rfind('\n', at) + 1;
  std::string line = text.substr(start, end - start);
  for (std::size_t sign = 0; (sign = line.find('%', sign)) != npos; sign += 2) {
    if (std::isalpha(static_cast<unsigned char>(line[sign + 1])) != 0) line.insert(sign, "%");
  }
  text.replace(start, end - start, line);
}

// Unlike alignas, _Alignas may follow __shared__.
void respell_alignas(std::string& text, std::size_t at) {
  if (text.compare(at, 7, "alignas") == 0) text.replace(at, 1, "_A");
}

// nvcc runs no constructor for a __shared__ variable. `__shared__ T name[4];` becomes a typedef,
// raw storage, and a reference to it.
void drop_shared_constructor(std::string& text, std::size_t at) {
  const std::size_t start = text.find_last_of(";{}\n", at) + 1;
  const std::size_t end = text.find(';', at);
  const std::string name(text.begin() + at,
                         std::find_if_not(text.begin() + at, text.end(), is_in_a_name));
  std::string type = text.substr(start, at - start);
  if (type.find("__shared__") == npos || text.find_first_of(",=", at) < end) return;
  for (const std::string_view word : {"__shared__", "static "}) {
    if (const std::size_t found = type.find(word); found != npos) type.erase(found, word.size());
  }
  const std::string dims = text.substr(at + name.size(), end - at - name.size());
  text.replace(start, end - start,
               fmt::format("typedef {0} {1}_type{2}; __shared__ shapefuzz_raw<{1}_type> {1}_bytes; "
                           "{1}_type& {1} = *reinterpret_cast<{1}_type*>(&{1}_bytes)",
                           type, name, dims));
}

// In nvcc, threadIdx is a uint3 that can be copied.
void convert_builtin_index(std::string& text, std::size_t at) {
  const std::size_t end = text.find(';', at);
  for (const std::string name : {"threadIdx", "blockIdx", "blockDim", "gridDim"}) {
    const std::size_t found = text.find(name, at);
    if (found > end || text[found + name.size()] == '.') continue;
    text.replace(found, name.size(), (name.ends_with("Idx") ? "uint3(" : "dim3(") + name + ")");
    return;
  }
}

// Clang has a second malloc and free in std, which `using namespace std` brings in.
void qualify_name(std::string& text, std::size_t at) { text.insert(at, "::"); }

struct Fix {
  std::string_view error;
  void (*rewrite)(std::string& text, std::size_t at);
};

constexpr auto fixes = std::to_array<Fix>({
    {"expected a for, while, or do-while loop to follow '#pragma", drop_unroll_pragma},
    {"invalid % escape in inline assembly", double_percent_signs},
    {"an attribute list cannot appear here", respell_alignas},
    {"initialization is not supported for __shared__", drop_shared_constructor},
    {"call to deleted constructor of '__cuda_builtin_", convert_builtin_index},
    {"call to 'malloc' is ambiguous", qualify_name},
    {"call to 'free' is ambiguous", qualify_name},
});

// Maps a line and column to its fix. Later places come first, so that no rewrite shifts a place
// that is still to be rewritten.
using Places = std::map<std::pair<int, int>, const Fix*, std::greater<>>;

std::map<std::string, Places> places_in(const std::string& errors) {
  std::map<std::string, Places> files;
  std::istringstream lines(errors);
  for (std::string line; std::getline(lines, line);) {
    for (const Fix& fix : fixes) {
      const std::size_t end = line.find(fmt::format(": error: {}", fix.error));
      if (end == npos) continue;
      const std::size_t colon = line.rfind(':', line.rfind(':', end - 1) - 1);
      std::pair<int, int> place;
      if (colon != npos &&
          // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): clang wrote them.
          std::sscanf(&line[colon], ":%d:%d", &place.first, &place.second) == 2) {
        files[line.substr(0, colon)][place] = &fix;
      }
    }
  }
  return files;
}

std::size_t offset_of(const std::string& text, int line, int column) {
  std::size_t start = 0;
  while (--line > 0) start = text.find('\n', start) + 1;
  return std::min(start + column - 1, text.size());
}

}  // namespace

std::optional<Command> accept_nvcc_dialect(const Command& command, const std::string& errors) {
  Command fixed = command;
  const auto add = [&](const Command& flags) {
    if (std::ranges::count(fixed, flags.back()) != 0) return;
    fixed.insert(fixed.end() - 2, flags.begin(), flags.end());
  };
  // nvcc's default is C++17, whose <math.h> leaves the name `lerp` free.
  if (errors.find("conflicts with target of using declaration") != npos) add({"-std=c++17"});

  bool has_rewritten = false;
  for (const auto& [file, places] : places_in(errors)) {
    if (!is_regular_file(Path(file))) continue;
    const Path copy = fmt::format("{}.{:x}.txt", command.back(), std::hash<std::string>{}(file));
    const std::string before = read_file(exists(copy) ? copy : Path(file));
    std::string text = before;
    for (const auto& [place, fix] : places) {
      fix->rewrite(text, offset_of(before, place.first, place.second));
    }
    if (text == before) continue;
    has_rewritten = true;
    write_file(copy, text);
    add({"-ferror-limit=0"});
    add({"-Xclang", "-remap-file", "-Xclang", file + ";" + copy.string()});
  }
  if (!has_rewritten && fixed == command) return std::nullopt;
  return fixed;
}

}  // namespace shapefuzz
