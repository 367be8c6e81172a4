#include "support/text/json_limits.hpp"

#include <set>

#include "support/base/error.hpp"
#include "support/text/json.hpp"

namespace shapefuzz {
namespace {

constexpr std::size_t max_nesting = 16;
constexpr std::size_t max_keys = 1000;
constexpr std::size_t max_values = std::size_t{1} << 27;
constexpr std::size_t max_lists_and_objects = std::size_t{1} << 22;

// Checks the limits as nlohmann's SAX parser reports each value.
class LimitChecker {
 public:
  explicit LimitChecker(const std::string& origin) : origin_(origin) {}

  bool null() { return count_value(); }
  bool boolean(bool /*value*/) { return count_value(); }
  bool number_integer(std::int64_t /*value*/) { return count_value(); }
  bool number_unsigned(std::uint64_t /*value*/) { return count_value(); }
  bool number_float(double /*value*/, const std::string& /*text*/) { return count_value(); }
  bool string(const std::string& /*value*/) { return count_value(); }
  bool binary(const Json::binary_t& /*value*/) { return count_value(); }
  bool start_object(std::size_t /*size*/) { return open(); }
  bool start_array(std::size_t /*size*/) { return open(); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(const std::string& name) {
    Level& object = levels_.back();
    object.key = name.substr(0, 40);
    if (!object.keys.insert(name).second) refuse("this key is given twice");
    if (object.keys.size() > max_keys)
      refuse(fmt::format("an object has at most {} keys", max_keys));
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& token,
                   const Json::exception& error) {
    const std::string_view message = error.what();
    // Python's json module writes NaN and Infinity without quotes, which is not valid JSON.
    const bool is_bare_special = token.ends_with('N') || token.ends_with('I');
    refuse(fmt::format("not valid UTF-8 JSON: {}{}", message.substr(message.find(' ') + 1, 300),
                       is_bare_special ? R"(; write "nan", "inf" or "-inf", in quotes)" : ""));
  }

 private:
  struct Level {
    std::size_t values = 0;
    std::set<std::string> keys;
    std::string key;
  };

  bool count_value() {
    if (!levels_.empty()) ++levels_.back().values;
    if (++values_ > max_values) refuse(fmt::format("a file has at most {} values", max_values));
    return true;
  }

  bool open() {
    count_value();
    if (levels_.size() == max_nesting)
      refuse(fmt::format("nested deeper than {} levels", max_nesting));
    if (++opened_ > max_lists_and_objects)
      refuse(fmt::format("a file has at most {} lists and objects", max_lists_and_objects));
    levels_.emplace_back();
    return true;
  }

  bool close() {
    levels_.pop_back();
    return true;
  }

  // Throws an Error that names the last key or value that was read.
  [[noreturn]] void refuse(std::string_view problem) const {
    std::string place;
    for (const Level& level : levels_) {
      if (!level.keys.empty()) {
        place += (place.empty() ? "" : ".") + level.key;
      } else if (level.values > 0) {
        place += fmt::format("[{}]", level.values - 1);
      }
    }
    JsonField(Json(), origin_, place).refuse(problem);
  }

  const std::string& origin_;
  std::vector<Level> levels_;
  std::size_t values_ = 0;
  std::size_t opened_ = 0;
};

}  // namespace

void check_json_text(std::string_view text, const std::string& origin) {
  LimitChecker checker(origin);
  Json::sax_parse(text, &checker, Json::input_format_t::json, /*strict=*/true,
                  /*ignore_comments=*/true);
}

}  // namespace shapefuzz
