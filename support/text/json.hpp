// Reading JSON that people write: every complaint names the file and the place in it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include "support/os/files.hpp"

namespace shapefuzz {

using Json = nlohmann::ordered_json;

inline constexpr std::size_t largest_json_file = std::size_t{1} << 30;

Json parse_json(std::string_view text, const std::string& origin);
Json read_json_file(const Path& path);

// Bytes that are not UTF-8, as in a crashed kernel's log, become U+FFFD.
std::string json_text(const Json& value, int indent = -1);

// A value, and the way to it for messages. It borrows the value.
class JsonField {
 public:
  JsonField(const Json& value, std::string origin, std::string place = "")
      : value_(&value), origin_(std::move(origin)), place_(std::move(place)) {}

  const Json& value() const { return *value_; }
  [[noreturn]] void refuse(std::string_view problem) const;

  // A key that holds null counts as absent.
  bool has(const std::string& key) const;
  JsonField operator[](const std::string& key) const;
  std::vector<std::string> keys() const;
  void allow_only(const std::vector<std::string>& allowed) const;
  // Refuses a file that a later release wrote.
  void check_version(int newest) const;

  std::size_t length() const;
  JsonField at(std::size_t index) const;
  std::vector<JsonField> items() const;

  std::int64_t integer() const;
  std::int64_t integer_within(std::int64_t low, std::int64_t high) const;
  bool boolean() const;
  std::vector<std::int64_t> integers() const;
  double number() const;
  std::string text() const;
  std::string text_or_empty(const std::string& key) const {
    return has(key) ? (*this)[key].text() : "";
  }

 private:
  void expect(bool holds, std::string_view what) const;

  const Json* value_;
  std::string origin_;
  std::string place_;
};

}  // namespace shapefuzz
