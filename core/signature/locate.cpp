#include "core/signature/locate.hpp"

#include <cstdlib>

#include "support/os/files.hpp"

namespace shapefuzz {
namespace {

struct Place {
  int line = 1;
  int column = 1;
};

// Returns the length of the text that matches around `signature[offset]` and `source[at]`.
std::size_t shared_context(std::string_view signature, std::size_t offset, std::string_view source,
                           std::size_t at) {
  const std::size_t after =
      std::mismatch(signature.begin() + offset, signature.end(), source.begin() + at, source.end())
          .first -
      (signature.begin() + offset);
  const auto start = signature.rend() - offset;
  const std::size_t before =
      std::mismatch(start, signature.rend(), source.rend() - at, source.rend()).first - start;
  return after == 0 && offset < signature.size() ? 0 : before + after;
}

// Finds the line and column of `signature[offset]` in the source file. The preprocessor gives no
// column, and may have joined the signature from several literals and macros, so this picks the
// place whose surrounding text matches best.
Place find_in_source(std::string_view source, std::string_view signature, std::size_t offset,
                     int macro_line) {
  // A UTF-8 byte order mark takes up no column.
  if (source.starts_with("\xEF\xBB\xBF")) source.remove_prefix(3);
  Place best{macro_line, 1};
  double best_score = 0;
  Place here;
  for (std::size_t at = 0; at < source.size(); ++at) {
    // The score falls with distance from the macro, so that a longer match in another kernel's
    // signature does not win.
    const int lines_away = std::abs(here.line - macro_line);
    const double score =
        static_cast<double>(shared_context(signature, offset, source, at)) / (1 + lines_away / 8.0);
    if (score > best_score) {
      best = here;
      best_score = score;
    }
    here = source[at] == '\n' ? Place{here.line + 1, 1} : Place{here.line, here.column + 1};
  }
  return best;
}

}  // namespace

std::string describe_mistake(const SignatureError& error, const std::string& signature,
                             const std::string& file, int line) {
  const std::string source = std::filesystem::is_regular_file(file) ? read_file(file) : "";
  const Place place = find_in_source(source, signature, error.offset(), line);
  std::string shown = signature;
  std::replace_if(
      shown.begin(), shown.end(), [](char letter) { return letter >= 0 && letter < ' '; }, ' ');
  return fmt::format("{}:{}:{}: error: {}\n  {}\n  {}^", file, place.line, place.column,
                     error.what(), shown, std::string(error.offset(), ' '));
}

}  // namespace shapefuzz
