// Reads JSON that people may have written by hand. Every error names the file and the place in it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include "support/os/files.hpp"

namespace shapefuzz {

using Json = nlohmann::ordered_json;

inline constexpr std::size_t max_json_file_bytes = std::size_t{1} << 30;

// Parses JSON, which may have comments, or throws Error. `origin` says in messages where the text
// came from.
Json parse_json(std::string_view text, const std::string& origin);
Json read_json_file(const Path& path);

// Returns the value as text. Bytes that are not UTF-8, as in a crashed kernel's log, become U+FFFD.
std::string json_text(const Json& value, int indent = -1);

// A JSON value together with its place in the file, such as "inputs[0].shape". Each accessor throws
// an Error that names the place if the value has the wrong type. The value must outlive this
// object.
class JsonField {
 public:
  JsonField(const Json& value, std::string origin, std::string place = "")
      : value_(&value), origin_(std::move(origin)), place_(std::move(place)) {}

  const Json& value() const { return *value_; }
  // Throws Error with the message "<origin>: <place>: <problem>".
  [[noreturn]] void refuse(std::string_view problem) const;

  // A key that holds null counts as absent.
  bool has(const std::string& key) const;
  JsonField operator[](const std::string& key) const;
  std::vector<std::string> keys() const;
  // Refuses an object that has any other key, and suggests the key that was meant.
  void allow_only(const std::vector<std::string>& allowed) const;
  // Refuses an object whose "version" is not from 1 to `newest`, such as a file from a later
  // release.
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
  bool is_true(const std::string& key) const { return has(key) && (*this)[key].boolean(); }

 private:
  void expect(bool holds, std::string_view what) const;

  const Json* value_;
  std::string origin_;
  std::string place_;
};

}  // namespace shapefuzz
