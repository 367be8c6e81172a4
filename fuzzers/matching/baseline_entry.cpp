#include "fuzzers/matching/baseline_entry.hpp"

#include "core/formats/case_file.hpp"
#include "core/formats/case_json.hpp"
#include "fuzzers/generate/edits.hpp"

namespace shapefuzz {
namespace {

constexpr int64_t period = repeated_value_count;

// Unchanged code repeats its errors exactly. This margin allows for another compiler or CPU.
constexpr double max_growth = 1.5;

Json as_written(const Case& c) { return parse_json(case_text(c), "a case"); }

}  // namespace

bool BaselineOutcome::is_worse_than(const BaselineOutcome& before) const {
  const auto has_grown = [&](auto BaselineOutcome::* measure) {
    return static_cast<double>(this->*measure) > max_growth * static_cast<double>(before.*measure);
  };
  return has_grown(&BaselineOutcome::error) || has_grown(&BaselineOutcome::wrong_elements) ||
         has_grown(&BaselineOutcome::access_bytes);
}

void BaselineOutcome::include(const BaselineOutcome& other) {
  *this = {std::max(error, other.error), std::max(wrong_elements, other.wrong_elements),
           std::max(access_bytes, other.access_bytes)};
}

std::string BaselineOutcome::describe(const std::string& id) const {
  if (wrong_elements == 0) return fmt::format("this case passed when {} was accepted", id);
  if (access_bytes > 0)
    return fmt::format("when {} was accepted, the access was of {} bytes", id, access_bytes);
  return fmt::format("when {} was accepted, {} {} wrong, by up to {:.2g} of the largest value", id,
                     wrong_elements, wrong_elements == 1 ? "was" : "were", error);
}

BaselineOutcome outcome_of(const Failure& failure) {
  return {failure.error, std::max<int64_t>(failure.wrong_elements, 1), failure.access_bytes};
}

BaselineEntry baseline_entry_of(const Case& c) {
  // A repeating tensor is stored as all zeros, which the case format writes as one number. Its
  // pattern is stored separately, under "repeat".
  Case outline = c;
  Case patterns{.op = c.op};
  for (std::optional<Tensor>& input : outline.inputs) {
    std::optional<Tensor>& pattern = patterns.inputs.emplace_back();
    if (!input || input->size() <= max_unrepeated_elements) continue;
    const std::span<const std::byte> bytes = input->bytes();
    if (!std::equal(bytes.begin() + period * size_of(input->dtype), bytes.end(), bytes.begin()))
      continue;
    pattern = repeated(*input, {period});
    std::ranges::fill(input->as<char>(), 0);
  }
  return {json_text({{"case", as_written(outline)}, {"repeat", as_written(patterns)["inputs"]}})};
}

std::string text_of(const BaselineEntry& entry) {
  Json object = Json::parse(entry.stored_case);
  if (const auto [error, wrong_elements, access_bytes] = entry.outcome; wrong_elements > 0) {
    object["error"] = std::isinf(error) ? Json("inf") : Json(error);
    object["wrong_elements"] = wrong_elements;
    if (access_bytes > 0) object["access_bytes"] = access_bytes;
  }
  return json_text(object);
}

BaselineEntry read_baseline_entry(const std::string& text, const std::string& origin) {
  const Json object = parse_json(text, origin);
  const JsonField field(object, origin);
  BaselineEntry entry{
      json_text({{"case", field["case"].value()}, {"repeat", field["repeat"].value()}})};
  if (field.has("wrong_elements")) {
    entry.outcome = {field["error"].value() == "inf" ? INFINITY : field["error"].number(),
                     field["wrong_elements"].integer_within(1, INT64_MAX)};
  }
  if (field.has("access_bytes"))
    entry.outcome.access_bytes = field["access_bytes"].integer_within(1, INT64_MAX);
  return entry;
}

Case case_of(const BaselineEntry& entry, const std::string& origin) {
  const Json object = Json::parse(entry.stored_case);
  const JsonField field(object, origin);
  Case c = case_from(field["case"]);
  for (std::size_t input = 0; input < field["repeat"].length(); ++input) {
    const JsonField stored = field["repeat"].at(input);
    if (stored.value().is_null()) continue;
    const Tensor pattern = tensor_from(stored);
    if (!c.has_input(input) || pattern.dtype != c.input(input).dtype || pattern.size() == 0)
      stored.refuse("it must have values, of the type of the input in its place");
    std::ranges::copy(repeated(pattern, c.input(input).shape).bytes(), c.input(input).element(0));
  }
  return c;
}

}  // namespace shapefuzz
