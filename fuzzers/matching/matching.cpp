#include "fuzzers/matching/matching.hpp"

#include "support/os/files.hpp"

namespace shapefuzz {
namespace {

// Groups the kinds of failure that one fault may show as, depending on the data and on where a bad
// access lands. A failure in `own_kind` matches only its own kind.
enum class Family : std::uint8_t { wrong_output, stack_overflow, bad_access, own_kind };

Family family_of(const Failure& failure) {
  if (is_about_outputs(failure.kind)) return Family::wrong_output;
  if (failure.crash_type == CrashType::stack_overflow) return Family::stack_overflow;
  const bool is_bad_access =
      failure.kind == FailureKind::memory || failure.crash_type == CrashType::bad_address;
  return is_bad_access ? Family::bad_access : Family::own_kind;
}

// Whether the failure has a source line that points at its cause. A hang or a stack overflow is
// stopped at an arbitrary line, so its line does not.
bool has_meaningful_site(const Failure& failure) {
  return failure.has_source_site() && failure.kind != FailureKind::hang &&
         failure.crash_type != CrashType::stack_overflow;
}

// Compares the text of the two lines where it is known, since editing a file changes line numbers.
bool is_same_site(const Failure& a, const Failure& b) {
  const bool is_same_function = a.site->function == b.site->function;
  if (!a.source_line.empty() && !b.source_line.empty())
    return a.source_line == b.source_line && (is_same_function || a.site->line == b.site->line);
  return is_same_function && a.site->line == b.site->line &&
         Path(a.site->file).filename() == Path(b.site->file).filename();
}

// Whether two races involve a common line. One missing barrier makes a line race with several
// others, and either side of a race may be the one reported.
bool share_a_racing_line(const Failure& a, const Failure& b) {
  const auto is_one_line = [](const std::optional<Frame>& x, const std::optional<Frame>& y) {
    return x && y && x->line == y->line && x->function == y->function;
  };
  return a.kind == FailureKind::race && b.kind == FailureKind::race &&
         (is_one_line(a.site, b.other_site) || is_one_line(a.other_site, b.site) ||
          is_one_line(a.other_site, b.other_site));
}

// Whether two kinds of failure at one source line can be one fault. A bad index shows as an
// overrun, a crash or a UBSan report, depending on how far off it is. Those are the first three
// values of FailureKind.
bool are_alike_at_one_line(FailureKind a, FailureKind b) {
  return a == b || std::max(a, b) <= FailureKind::undefined;
}

// Compares only the letters of two reasons, since a reason often quotes the sizes of its case.
bool is_same_reason(std::string_view a, std::string_view b) {
  const auto letters_of = [](std::string_view text) {
    std::string letters;
    std::ranges::copy_if(text, std::back_inserter(letters),
                         [](unsigned char letter) { return std::isalpha(letter) != 0; });
    return letters;
  };
  return a == b || letters_of(a) == letters_of(b);
}

}  // namespace

bool is_same_symptom(const Failure& a, const Failure& b) {
  // A wrong output has a reason only if it breaks a property, or depends on masked lanes. Each
  // reason is a symptom.
  if (is_about_outputs(a.kind) && is_about_outputs(b.kind) && !is_same_reason(a.reason, b.reason))
    return false;
  if (has_meaningful_site(a) && has_meaningful_site(b))
    return (are_alike_at_one_line(a.kind, b.kind) && is_same_site(a, b)) ||
           share_a_racing_line(a, b);
  if (family_of(a) != family_of(b)) return false;
  // These match even if only one has a source line: an out-of-bounds write has a line if it hits a
  // guard page, and none if it only damages a canary.
  if (family_of(a) != Family::own_kind) return true;
  return a.kind == b.kind && a.crash_type == b.crash_type &&
         has_meaningful_site(a) == has_meaningful_site(b) && is_same_reason(a.reason, b.reason);
}

bool identifies_cause(const Failure& failure) {
  return has_meaningful_site(failure) ||
         (family_of(failure) == Family::own_kind && !failure.reason.empty());
}

int hardness_of(FailureKind kind) {
  return kind == FailureKind::special_value ? 2 : kind == FailureKind::precision ? 1 : 0;
}

bool is_more_severe(const Failure& a, const Failure& b) {
  return is_about_outputs(a.kind) && is_about_outputs(b.kind) &&
         (hardness_of(a.kind) < hardness_of(b.kind) || (!is_minor(a) && is_minor(b)));
}

bool Matcher::covers_symptom(const Failure& failure) const {
  const Failure& symptom = scope_.symptom;
  if (scope_.is_whole_kind) return failure.kind == symptom.kind;
  // A fault that shows on any values also shows on hard ones, so it covers every kind of wrong
  // output. A loss of precision does not cover a failure on NaN or infinity, which kernels handle
  // in separate code.
  const bool needs_no_easier_values =
      hardness_of(symptom.kind) == 0 || failure.kind == symptom.kind;
  return is_same_symptom(symptom, failure) && needs_no_easier_values &&
         std::min(failure.error, 1.0) <= symptom.error;
}

std::vector<Matcher> matchers_of(const Finding& finding, const std::vector<Feature>& features) {
  std::vector<Matcher> matchers;
  matchers.reserve(finding.scopes.size());
  for (const Scope& scope : finding.scopes) matchers.emplace_back(scope, features);
  return matchers;
}

bool any_covers(std::span<const Matcher> matchers, const Failure& failure, const Case& c) {
  return std::ranges::any_of(matchers,
                             [&](const Matcher& matcher) { return matcher.covers(failure, c); });
}

bool update_if_same_failure(Failure& sought, const Verdict& verdict) {
  const Failure& seen = verdict.failure;
  if (!verdict.has_failed() || !is_same_symptom(seen, sought) || is_more_severe(sought, seen))
    return false;
  // Shrinking must not lose the source line, or a NaN or infinity in the output, since the report
  // needs them.
  if (sought.has_source_site() && !seen.has_source_site()) return false;
  if (seen.kind == FailureKind::precision && std::isinf(sought.error) && !std::isinf(seen.error))
    return false;
  // An element that is never written is a different fault from a wrong value.
  if (is_about_values(sought.kind) ? !is_about_values(seen.kind)
                                   : is_about_outputs(sought.kind) && seen.kind != sought.kind)
    return false;
  sought = seen;
  return true;
}

}  // namespace shapefuzz
