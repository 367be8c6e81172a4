#include "support/text/json.hpp"

#include <cmath>

#include "support/base/error.hpp"
#include "support/text/json_limits.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {

Json parse_json(std::string_view text, const std::string& origin) {
  check_json_text(text, origin);
  return Json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
}

Json read_json_file(const Path& path) {
  return parse_json(read_at_most(path, max_json_file_bytes), path.string());
}

std::string json_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

void JsonField::refuse(std::string_view problem) const {
  fail("{}: {}{}{}", origin_, place_, place_.empty() ? "" : ": ", problem);
}

void JsonField::expect(bool holds, std::string_view what) const {
  if (holds) return;
  refuse(fmt::format("expected {}, found {}", what, json_text(*value_).substr(0, 40)));
}

bool JsonField::has(const std::string& key) const {
  expect(value_->is_object(), "an object");
  return value_->contains(key) && !value_->at(key).is_null();
}

JsonField JsonField::operator[](const std::string& key) const {
  if (!has(key)) refuse(fmt::format("\"{}\" is missing", key));
  return {value_->at(key), origin_, place_.empty() ? key : place_ + "." + key};
}

std::vector<std::string> JsonField::keys() const {
  expect(value_->is_object(), "an object");
  std::vector<std::string> keys;
  for (const auto& item : value_->items()) keys.push_back(item.key());
  return keys;
}

void JsonField::allow_only(const std::vector<std::string>& allowed) const {
  for (const std::string& key : keys()) {
    if (std::find(allowed.begin(), allowed.end(), key) != allowed.end()) continue;
    refuse(fmt::format("unknown key {}; {}", json_text(key), suggest(key, allowed)));
  }
}

void JsonField::check_version(int newest) const {
  const JsonField version = (*this)["version"];
  if (version.integer() < 1 || version.integer() > newest) {
    version.refuse(
        fmt::format("this shapefuzz reads up to version {}, not {}", newest, version.integer()));
  }
}

std::size_t JsonField::length() const {
  expect(value_->is_array(), "a list");
  return value_->size();
}

JsonField JsonField::at(std::size_t index) const {
  return {value_->at(index), origin_, fmt::format("{}[{}]", place_, index)};
}

std::vector<JsonField> JsonField::items() const {
  std::vector<JsonField> items;
  items.reserve(length());
  for (std::size_t index = 0; index < length(); ++index) items.push_back(at(index));
  return items;
}

std::int64_t JsonField::integer() const {
  if (value_->is_number_float()) {
    const double real = value_->get<double>();
    expect(real == std::trunc(real) && std::fabs(real) <= 0x1p53, "an integer");
  } else {
    expect(value_->is_number_integer(), "an integer");
    expect(!value_->is_number_unsigned() || value_->get<std::uint64_t>() <= INT64_MAX,
           "an integer below 2^63");
  }
  return value_->get<std::int64_t>();
}

std::int64_t JsonField::integer_within(std::int64_t low, std::int64_t high) const {
  if (integer() < low || integer() > high)
    refuse(fmt::format("must be from {} to {}, not {}", low, high, integer()));
  return integer();
}

bool JsonField::boolean() const {
  expect(value_->is_boolean(), "true or false");
  return value_->get<bool>();
}

std::vector<std::int64_t> JsonField::integers() const {
  std::vector<std::int64_t> integers(length());
  for (std::size_t index = 0; index < integers.size(); ++index)
    integers[index] = at(index).integer();
  return integers;
}

double JsonField::number() const {
  expect(value_->is_number(), "a number");
  return value_->get<double>();
}

std::string JsonField::text() const {
  expect(value_->is_string(), "a string");
  return value_->get<std::string>();
}

}  // namespace shapefuzz
