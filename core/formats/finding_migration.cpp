#include "core/formats/finding_migration.hpp"

#include <sstream>

namespace shapefuzz {
namespace {

// Each {} stands for one word. A feature that is not listed, such as `rows * cols`, keeps its name.
constexpr std::pair<std::string_view, std::string_view> feature_keys[] = {
    {"{} is given", "given({})"},
    {"{} is empty", "empty({})"},
    {"{} is not dense", "strided({})"},
    {"dtype of {}", "dtype({})"},
    {"{} holds floats", "is_float({})"},
    {"{} holds true", "has_true({})"},
    {"{} holds false", "has_false({})"},
    {"{} holds 0", "has_zero({})"},
    {"{} holds a negative value", "has_negative({})"},
    {"{} holds duplicates", "has_duplicates({})"},
    {"significant bits of {}", "significant_bits({})"},
    {"{} holds NaN", "has_nan({})"},
    {"{} holds an infinity", "has_infinity({})"},
    {"{} holds inf", "has_positive_infinity({})"},
    {"{} holds -inf", "has_negative_infinity({})"},
    {"{} holds a fraction", "has_fraction({})"},
    {"{} holds a number ending in .5", "has_half({})"},
    {"{} holds a subnormal", "has_subnormal({})"},
    {"{} holds a value halfway between two of bf16", "has_bf16_tie({})"},
    {"{} holds a value halfway between two of f16", "has_f16_tie({})"},
    {"a row of {} has a tie for its maximum", "has_row_with_tied_maximum({})"},
    {"a row of {} has -inf first", "has_row_with_masked_start({})"},
    {"a row of {} is all false", "has_false_row({})"},
    {"a row of {} is all negative", "has_negative_row({})"},
    {"a row of {} is all 0", "has_zero_row({})"},
    {"a row of {} is all -inf", "has_masked_row({})"},
    {"lowest maximum of a row of {}", "lowest_row_maximum({})"},
    {"lowest magnitude of a row of {}", "lowest_row_magnitude({})"},
    {"widest span of a row of {}", "widest_row_span({})"},
    {"furthest mean of a row of {}", "furthest_row_mean({})"},
    {"{} holds a value out of range", "has_index_out_of_range({})"},
    {"{} holds a value above its range", "has_index_above_range({})"},
    {"{} holds a value below its range", "has_index_below_range({})"},
    {"{} holds the highest value allowed", "has_highest_index({})"},
    {"{} holds the lowest value allowed", "has_lowest_index({})"},
    {"{} holds one past the highest value allowed", "has_index_past_highest({})"},
    {"{} and {} differ in shape", "shapes_differ({}, {})"},
    {"{} and {} differ in strides", "strides_differ({}, {})"},
    {"{} holds a value from {} to {}", "has_value_between({}, {}, {})"},
    {"the axis is not the first", "axis_is_not_first()"},
    {"the axis is not the last", "axis_is_not_last()"},
    {"it runs in place", "in_place()"},
    {"the shapes are invalid", "invalid_shapes()"},
};

constexpr std::array<std::string_view, 10> dtypes_by_number = {"f16", "bf16", "f32", "f64", "i8",
                                                               "i16", "i32",  "i64", "u8",  "bool"};

// The key, with the words that `name` has in the wording's gaps. Nothing if they do not match.
std::optional<std::string> key_for(const std::string& name, std::string_view wording,
                                   std::string key) {
  std::istringstream words(name);
  std::istringstream pattern{std::string(wording)};
  std::string word;
  for (std::string wanted; pattern >> wanted;) {
    if (!(words >> word) || (wanted != "{}" && wanted != word)) return std::nullopt;
    if (wanted == "{}") key.replace(key.find("{}"), 2, word);
  }
  return words >> word ? std::nullopt : std::optional(key);
}

// Version 1 has a failure's details only in its message.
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

// Version 1 did not hold a rule to every failure of its run. One that was exact on fresh cases is
// likely to hold them all, unless the failure is one of rounding, which shows by chance. A rule
// that was never checked was written by a person, and is taken at its word.
bool has_reliable_rule(const Finding& finding) {
  const bool was_checked = finding.rule_check.inside > 0;
  return finding.rule && (!was_checked || (finding.rule_check.is_exact() &&
                                           finding.failure.kind != FailureKind::precision));
}

}  // namespace

Clause migrate_clause(Clause clause) {
  // The text of a clause about an attribute's or a variant's word is "mode is not reflect".
  const std::string before_word =
      clause.feature + (clause.test == Clause::Test::equal ? " is " : " is not ");
  const bool is_dtype = clause.feature == "dtype" || clause.feature.starts_with("dtype of ");
  if (clause.text.starts_with(before_word)) {
    clause.category = clause.text.substr(before_word.size());
  } else if (is_dtype && clause.value >= 0 && clause.value < std::ssize(dtypes_by_number)) {
    clause.category = dtypes_by_number[clause.value];
  }
  for (const auto& [wording, key] : feature_keys) {
    if (const std::optional<std::string> found =
            key_for(clause.feature, wording, std::string(key))) {
      clause.feature = *found;
      break;
    }
  }
  return clause;
}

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
