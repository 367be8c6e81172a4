#include "cli/commands/option_values.hpp"

#include <charconv>

#include "core/finding/results.hpp"
#include "support/base/error.hpp"

namespace shapefuzz {
namespace {

// A reproducer holds its time limit in an int.
constexpr double max_seconds = 1e9;

template <class Number>
std::optional<Number> number_in(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

}  // namespace

std::uint64_t read_whole_number(const std::string& option, const std::string& text,
                                std::uint64_t min, std::uint64_t max) {
  const auto number = number_in<std::uint64_t>(text);
  if (!number || *number < min || *number > max)
    fail("{} takes a whole number from {} to {}, not '{}'", option, min, max, text);
  return *number;
}

double read_seconds(const std::string& option, const std::string& text) {
  const double seconds = number_in<double>(text).value_or(0);
  if (seconds > 0 && seconds <= max_seconds) return seconds;
  fail("{} takes a number of seconds above 0 and up to {:.0f}, not '{}'", option, max_seconds,
       text);
}

Shard read_shard(const std::string& option, const std::string& text) {
  const std::size_t slash = text.find('/');
  const Shard shard{number_in<int64_t>(text.substr(0, slash)).value_or(-1),
                    number_in<int64_t>(text.substr(slash + 1)).value_or(0)};
  if (shard.index < 0 || shard.index >= shard.count || shard.count > max_shards)
    fail("{} takes I/N, with I from 0 to N - 1 and at most {} shards, not '{}'", option, max_shards,
         text);
  return shard;
}

}  // namespace shapefuzz
