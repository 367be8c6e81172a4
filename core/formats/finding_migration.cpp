#include "core/formats/finding_migration.hpp"

namespace shapefuzz {
namespace {

// Such a file has a failure's details only in its message. These are the messages that it was
// written with, so they do not follow today's wording.
struct StoredWording {
  std::string_view start;
  CrashType type;
};
constexpr StoredWording crash_wordings[] = {
    {"SIGSEGV", CrashType::bad_address},
    {"SIGBUS", CrashType::bad_address},
    {"the stack overflowed", CrashType::stack_overflow},
    {"used more than 4 GiB", CrashType::out_of_memory},
    {"had more than 2048 threads", CrashType::too_many_tasks},
};
constexpr std::string_view texts_before_a_reason[] = {
    " refused a valid case: ", " accepted an invalid case: ", "uncaught exception: ",
    ": Assertion `"};

std::string reason_in(const Failure& failure) {
  const std::string& message = failure.message;
  for (const std::string_view text : texts_before_a_reason) {
    if (const std::size_t at = message.find(text); at != std::string::npos)
      return message.substr(at + text.size());
  }
  // Of "SIGFPE, Floating point exception" the reason is the signal's name.
  const bool is_signal = failure.kind == FailureKind::crash && message.starts_with("SIG");
  return is_signal ? message.substr(0, message.find(',')) : "";
}

Failure with_details(Failure failure) {
  failure.reason = reason_in(failure);
  for (const auto& [start, type] : crash_wordings) {
    if (failure.message.starts_with(start)) failure.crash_type = type;
  }
  // No size was recorded, so any is excused.
  if (is_about_outputs(failure.kind)) failure.error = 1;
  return failure;
}

// These rules were not held to every failure of their run. Only an exact one on a signature's own
// symbols, types and layouts is likely to hold them all.
bool has_reliable_rule(const Finding& finding) {
  const bool was_checked = finding.rule_check.inside > 0;
  const auto is_about_symbol = [&](const Clause& clause) {
    return finding.smallest.symbols.find(clause.feature) != nullptr;
  };
  const auto is_reliable = [&](const std::vector<Clause>& clauses) {
    return std::ranges::all_of(clauses, is_about_symbol);
  };
  return finding.rule &&
         (!was_checked ||
          (finding.rule_check.is_exact() && finding.failure.kind < FailureKind::precision &&
           std::ranges::all_of(finding.rule->alternatives, is_reliable)));
}

}  // namespace

void add_missing_scopes(Finding& finding) {
  if (finding.failure.message.empty() && !finding.failure.site) {
    finding.scopes = {{.symptom = finding.failure, .is_whole_kind = true}};
    return;
  }
  const Rule region = has_reliable_rule(finding) ? *finding.rule : Rule::always();
  finding.scopes = {{with_details(finding.failure), region}};
  for (const Failure& failure : finding.also) {
    // The rule says nothing of where hard values fail.
    finding.scopes.push_back(
        {with_details(failure), failure.kind < FailureKind::precision ? region : Rule::always()});
  }
  // A loss of precision stood for wrong NaNs and infinities inside its rule too.
  if (finding.failure.kind == FailureKind::precision && finding.rule)
    finding.scopes.push_back({with_details({FailureKind::special_value}), *finding.rule});
  finding.failure.reason = finding.scopes.front().symptom.reason;
  finding.failure.crash_type = finding.scopes.front().symptom.crash_type;
}

}  // namespace shapefuzz
