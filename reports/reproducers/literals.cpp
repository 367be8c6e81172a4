#include "reports/reproducers/literals.hpp"

#include <map>

#include <fmt/core.h>

#include "support/text/words.hpp"

namespace shapefuzz {

std::string braced(std::span<const int64_t> values) {
  std::vector<std::string> parts;
  for (const int64_t value : values)
    parts.push_back(value == INT64_MIN ? "INT64_MIN" : std::to_string(value));
  return "{" + join(parts) + "}";
}

std::string number_text(const Tensor& tensor, int64_t position) {
  if (!is_float(tensor.dtype)) return std::to_string(tensor.integer(position));
  const std::string text = tensor.element_text(position);
  // Without a decimal point, a long run of digits could overflow an integer literal.
  const bool needs_point = text.size() > 15 && text.find_first_of(".e") == std::string::npos;
  return needs_point ? text + ".0" : text;
}

std::string cpp_number(const std::string& number) {
  static const std::map<std::string, std::string> names = {
      {"nan", "NAN"},
      {"inf", "INFINITY"},
      {"-inf", "-INFINITY"},
      {std::to_string(INT64_MIN), "INT64_MIN"}};
  return names.contains(number) ? names.at(number) : number;
}

// Rounding to three digits loses at most 0.5%, so adding 0.6% first makes it round up.
Tensor rounded_up(Tensor tolerances) {
  for (double& tolerance : tolerances.as<double>()) {
    if (tolerance > 0 && std::isfinite(tolerance))
      tolerance = std::strtod(fmt::format("{:.2e}", tolerance * 1.006).c_str(), nullptr);
  }
  return tolerances;
}

std::string wrapped(const std::vector<std::string>& items, std::string_view indentation) {
  constexpr std::size_t width = 72;
  std::string text;
  std::size_t line_start = 0;
  for (const std::string& item : items) {
    if (text.size() - line_start > width) {
      text += fmt::format(",\n{}", indentation);
      line_start = text.size();
    } else if (!text.empty()) {
      text += ", ";
    }
    text += item;
  }
  return text;
}

}  // namespace shapefuzz
