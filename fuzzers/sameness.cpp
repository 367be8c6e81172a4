#include "fuzzers/sameness.hpp"

#include "core/files.hpp"

namespace shapefuzz {
namespace {

// One stray access is any of these, depending on where it lands.
bool is_fatal_access(FailureKind kind) {
  return kind == FailureKind::memory || kind == FailureKind::crash ||
         kind == FailureKind::undefined;
}

bool is_told_by_message(FailureKind kind) {
  return kind == FailureKind::rejected_valid || kind == FailureKind::accepted_invalid;
}

std::string letters_of(std::string text) {
  std::erase_if(text, [](unsigned char letter) { return std::isalpha(letter) == 0; });
  return text;
}

bool is_same_site(const Failure& a, const Failure& b) {
  const bool is_same_function = a.site->function == b.site->function;
  if (!a.source_line.empty() && !b.source_line.empty()) {
    return a.source_line == b.source_line && (is_same_function || a.site->line == b.site->line);
  }
  return is_same_function && a.site->line == b.site->line &&
         Path(a.site->file).filename() == Path(b.site->file).filename();
}

// Either side of a race may be the one that comes second.
bool is_mirrored_race(const Failure& a, const Failure& b) {
  const auto is_one_line = [](const std::optional<Frame>& x, const std::optional<Frame>& y) {
    return x && y && x->line == y->line && x->function == y->function;
  };
  return a.kind == FailureKind::race && b.kind == FailureKind::race &&
         is_one_line(a.site, b.other_site) && is_one_line(a.other_site, b.site);
}

}  // namespace

bool is_same_failure(const Failure& a, const Failure& b) {
  if (is_about_values(a.kind)) return is_about_values(b.kind);
  // A hang is stopped wherever it happens to be.
  if (a.kind == FailureKind::hang) return b.kind == FailureKind::hang;
  if (is_mirrored_race(a, b)) return true;
  if (a.site && b.site)
    return (a.kind == b.kind || (is_fatal_access(a.kind) && is_fatal_access(b.kind))) &&
           is_same_site(a, b);
  if (a.kind != b.kind || a.site.has_value() != b.site.has_value()) return false;
  return !is_told_by_message(a.kind) || letters_of(a.message) == letters_of(b.message);
}

bool names_its_cause(const Failure& failure) {
  return (failure.site && failure.kind != FailureKind::hang) || is_told_by_message(failure.kind);
}

}  // namespace shapefuzz
