#include "fuzzers/triage/matching.hpp"

#include "core/files.hpp"

#include "oracles/admission.hpp"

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

bool is_stray_access(const Failure& failure) {
  return failure.kind == FailureKind::memory || failure.message.starts_with("SIGSEGV") ||
         failure.message.starts_with("SIGBUS");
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

// Nothing if it cannot be told.
std::optional<bool> meets_rule(const Comparable& with_case, const Comparable& with_rule) {
  if (!with_case.admitted || !with_rule.region) return std::nullopt;
  return with_rule.region->contains(*with_case.admitted);
}

Buffer<const Failure*> failures_of(const Finding& finding) {
  Buffer<const Failure*> failures = {&finding.failure};
  for (const Failure& failure : finding.also) failures.push_back(&failure);
  return failures;
}

}  // namespace

bool is_same_failure(const Failure& a, const Failure& b) {
  if (is_about_values(a.kind)) return is_about_values(b.kind);
  // A hang is stopped wherever it happens to be.
  if (a.kind == FailureKind::hang) return b.kind == FailureKind::hang;
  // So is a recursion that runs out of stack.
  if (a.message.starts_with(stack_overflow_message))
    return b.message.starts_with(stack_overflow_message);
  if (is_mirrored_race(a, b)) return true;
  if (a.has_source_site() && b.has_source_site())
    return (a.kind == b.kind || (is_fatal_access(a.kind) && is_fatal_access(b.kind))) &&
           is_same_site(a, b);
  if (a.has_source_site() != b.has_source_site()) return false;
  if (is_stray_access(a) && is_stray_access(b)) return true;
  const bool has_telling_message = is_told_by_message(a.kind) || a.kind == FailureKind::crash;
  return a.kind == b.kind &&
         (!has_telling_message || letters_of(a.message) == letters_of(b.message));
}

bool is_same_symptom(const Failure& a, const Failure& b) {
  const bool are_stray_accesses = a.kind == FailureKind::memory && b.kind == FailureKind::memory &&
                                  (!a.has_source_site() || !b.has_source_site());
  return is_same_failure(a, b) || are_stray_accesses ||
         (is_about_outputs(a.kind) && is_about_outputs(b.kind));
}

int gravity_of(FailureKind kind) {
  if (kind >= FailureKind::precision) return kind == FailureKind::precision ? 2 : 3;
  return kind <= FailureKind::hang ? 0 : 1;
}

bool is_graver(const Failure& a, const Failure& b) {
  return is_about_outputs(a.kind) && is_about_outputs(b.kind) &&
         gravity_of(a.kind) < gravity_of(b.kind);
}

bool is_like_known(const Failure& known, const Failure& other) {
  return is_same_symptom(known, other) && !is_graver(other, known);
}

bool renew_failure(Failure& sought, const Verdict& verdict) {
  if (!verdict.has_failed() || !is_same_failure(verdict.failure, sought) ||
      is_graver(sought, verdict.failure))
    return false;
  sought = verdict.failure;
  return true;
}

Comparable::Comparable(const Finding& whose, const Contract* contract,
                       const std::vector<Trait>& traits)
    : finding(&whose) {
  if (contract == nullptr) return;
  if (whose.rule) region.emplace(*whose.rule, traits);
  if (Case c = whose.smallest; !c.op.empty() && !admit_saved(*contract, c)) admitted = std::move(c);
}

bool is_same_cause(const Contract* contract, const Finding& later, const Finding& earlier) {
  if (later.target != earlier.target) return false;
  const std::vector<Trait> traits =
      contract == nullptr ? std::vector<Trait>() : traits_of(*contract);
  return is_same_cause({later, contract, traits}, {earlier, contract, traits});
}

bool is_same_cause(const Comparable& later_one, const Comparable& earlier_one) {
  const Finding& later = *later_one.finding;
  const Finding& earlier = *earlier_one.finding;
  if (later.target != earlier.target) return false;
  // An entry that a person wrote may have no more than a target and a kind.
  if (earlier.failure.message.empty() && !earlier.failure.site)
    return earlier.failure.kind == later.failure.kind;
  const std::optional<bool> is_in_earlier = meets_rule(later_one, earlier_one);
  const std::optional<bool> holds_earlier = meets_rule(earlier_one, later_one);
  // A kernel that always fails may do so for any reason, and a lesser finding excuses no crash.
  const bool rules_can_tell =
      later.rule && earlier.rule && !later.rule->is_always() && !earlier.rule->is_always() &&
      gravity_of(earlier.failure.kind) <= std::max(gravity_of(later.failure.kind), 1);
  if (rules_can_tell && is_in_earlier == true && holds_earlier == true) return true;

  for (const Failure* a : failures_of(later)) {
    for (const Failure* b : failures_of(earlier)) {
      if (names_its_cause(*a) && is_same_failure(*a, *b)) return true;
      if (names_its_cause(*a) || !is_same_symptom(*a, *b) ||
          gravity_of(a->kind) != gravity_of(b->kind))
        continue;
      // Rules are learnt from samples, so two runs' rules for one fault can differ at the edges.
      // And those about hard values are rough, which is why a target has one finding of each such
      // kind.
      if (gravity_of(a->kind) > 1 || is_in_earlier.value_or(holds_earlier.value_or(true)))
        return true;
    }
  }
  return false;
}

bool names_its_cause(const Failure& failure) {
  return (failure.has_source_site() && failure.kind != FailureKind::hang) ||
         is_told_by_message(failure.kind);
}

}  // namespace shapefuzz
