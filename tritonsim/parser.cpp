// Parses MLIR's generic form by recursive descent.

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <sstream>

#include "tritonsim/ir.hpp"

namespace shapefuzz::tritonsim {
namespace {

// MLIR writes a quote, or a byte that is not printable, as a backslash and two hex digits.
std::string unescaped(std::string_view quoted) {
  std::string text;
  for (std::size_t at = 1; at + 1 < quoted.size(); ++at) {
    if (quoted[at] != '\\') {
      text += quoted[at];
    } else if (quoted[++at] == '\\') {
      text += '\\';
    } else {
      text += static_cast<char>(std::stoi(std::string(quoted.substr(at++, 2)), nullptr, 16));
    }
  }
  return text;
}

Type type_from(std::string_view text) {
  static const std::map<std::string_view, DType> dtypes = {
      {"i1", DType::boolean},      {"i8", DType::i8},        {"i16", DType::i16},
      {"i32", DType::i32},         {"i64", DType::i64},      {"f16", DType::f16},
      {"bf16", DType::bf16},       {"f32", DType::f32},      {"f64", DType::f64},
      {"f8E4M3FN", DType::f8e4m3}, {"f8E5M2", DType::f8e5m2}};
  const auto unwrap = [&](std::string_view opening) {
    if (!text.starts_with(opening)) return false;
    text = text.substr(opening.size(), text.size() - opening.size() - 1);
    return true;
  };
  Type type;
  for (const bool is_tensor = unwrap("tensor<"); is_tensor && std::isdigit(text[0]) != 0;) {
    type.dims.push_back(std::stoll(std::string(text)));
    text.remove_prefix(text.find('x') + 1);
  }
  type.is_pointer = unwrap("!tt.ptr<");
  // A comma comes before a pointer's address space.
  const auto found = dtypes.find(text.substr(0, text.find(',')));
  if (found == dtypes.end()) {
    type.unknown = text;
  } else {
    type.dtype = found->second;
  }
  return type;
}

class IrParser {
 public:
  explicit IrParser(const std::string& text) {
    // The names of locations are defined on lines of their own, before and after the module.
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
      const std::size_t equals = line.find(" = ");
      if (line.starts_with("#loc")) {
        locations_[line.substr(0, equals)] = line.substr(equals + 3);
      } else {
        body_ += line + "\n";
      }
    }
    rest_ = body_;
  }

  Operation operation() {
    Operation op;
    if (is("%")) {
      separated([&] { name_results(op); });
      expect("=");
    }
    op.name = unescaped(until("("));
    list("(", ")", [&] { op.operands.emplace_back(until(",)")); });
    if (is("[")) list("[", "]", [&] { op.successors.emplace_back(until(",]")); });
    if (is("<{")) list("<{", "}>", [&] { attribute(op); });
    if (is("(")) list("(", ")", [&] { op.regions.push_back(region()); });
    if (is("{")) list("{", "}", [&] { attribute(op); });
    expect(":");
    list("(", ")", [&] { until(",)"); });
    expect("->");
    std::size_t result = 0;
    const auto result_type = [&] { op.results.at(result++).type = type_from(until(",) ")); };
    is("(") ? list("(", ")", result_type) : result_type();
    op.site = site_in(until("\n"));
    return op;
  }

 private:
  bool is(std::string_view token) {
    for (;;) {
      rest_.remove_prefix(std::min(rest_.find_first_not_of(" \n"), rest_.size()));
      if (!rest_.starts_with("//")) return rest_.starts_with(token);
      rest_.remove_prefix(rest_.find('\n'));
    }
  }

  bool take(std::string_view token) {
    if (!is(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token))
      throw Unsupported(fmt::format("this Triton's IR cannot be read: expected '{}' before '{}'",
                                    token, rest_.substr(0, 60)));
  }

  // Takes the text before the first of `stops` that is outside all brackets and quotes.
  std::string_view until(const char* stops) {
    is("");
    std::size_t at = 0;
    for (int depth = 0; at < rest_.size(); ++at) {
      const char letter = rest_[at];
      if (depth == 0 && std::strchr(stops, letter) != nullptr) break;
      if (letter == '"') at = rest_.find('"', at + 1);
      if (std::strchr("([{<", letter) != nullptr) ++depth;
      if (std::strchr(")]}>", letter) != nullptr && rest_[at - 1] != '-') --depth;
    }
    const std::string_view taken = rest_.substr(0, at);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  template <class Item>
  void separated(const Item& item) {
    do item();
    while (take(","));
  }

  template <class Item>
  void list(std::string_view opening, std::string_view closing, const Item& item) {
    expect(opening);
    if (!is(closing)) separated(item);
    expect(closing);
  }

  // Reads `%x`, or `%x:2`, whose results are then used as `%x#0` and `%x#1`.
  void name_results(Operation& op) {
    const std::string name(until(":, "));
    if (!take(":")) return op.results.push_back({name});
    const int count = std::stoi(std::string(until(", ")));
    for (int index = 0; index < count; ++index)
      op.results.push_back({fmt::format("{}#{}", name, index)});
  }

  void attribute(Operation& op) {
    std::string& value = op.attributes[std::string(until(" ,}"))];
    if (take("=")) value = until(",}");
  }

  void block_argument(Block& block) {
    const std::string name(until(":"));
    expect(":");
    block.arguments.push_back({name, type_from(until(" ,)"))});
    until(",)");
  }

  Region region() {
    Region blocks;
    for (expect("{"); !take("}");) {
      if (blocks.empty() || is("^")) blocks.emplace_back();
      Block& block = blocks.back();
      if (!is("^")) {
        block.operations.push_back(operation());
        continue;
      }
      block.label = until("(:");
      if (is("(")) list("(", ")", [&] { block_argument(block); });
      expect(":");
    }
    return blocks;
  }

  // Returns the first place in a location that is not in Triton's own library. A location lists an
  // inlined function before its caller.
  Site site_in(std::string_view location) const {
    for (std::size_t at = 0; (at = location.find_first_of("#\"", at)) != location.npos;) {
      const bool is_alias = location[at] == '#';
      const std::size_t end =
          is_alias ? location.find_first_of(" ,)]", at) : location.find('"', at + 1) + 1;
      const std::string word(location.substr(at, end - at));
      at = end;
      Site site;
      if (const auto alias = locations_.find(word); alias != locations_.end()) {
        site = site_in(alias->second);
      } else if (location[end] == ':' && word.find("/triton/language/") == word.npos) {
        site.file = unescaped(word);
        char colon = 0;
        std::istringstream(std::string(location.substr(end + 1))) >> site.line >> colon >>
            site.column;
      }
      if (site.line > 0) return site;
    }
    return {};
  }

  std::map<std::string, std::string> locations_;
  std::string body_;
  std::string_view rest_;
};

}  // namespace

std::int64_t Operation::integer(const std::string& attribute) const {
  return std::stoll(attributes.at(attribute));
}

// The text is like "array<i32: 1, 0>".
Dims Operation::integers(const std::string& attribute) const {
  const std::string& written = attributes.at(attribute);
  Dims values;
  for (std::size_t at = 0; (at = written.find_first_of(":,", at)) != written.npos;)
    values.push_back(std::stoll(written.substr(++at)));
  return values;
}

std::string Operation::text(const std::string& attribute) const {
  std::string_view written = attributes.at(attribute);
  if (written.starts_with('@')) written.remove_prefix(1);
  return written.starts_with('"') ? unescaped(written) : std::string(written);
}

bool Operation::flag(const std::string& attribute) const {
  return attributes.contains(attribute) && attributes.at(attribute) != "false";
}

Operation parse_module(const std::string& text) { return IrParser(text).operation(); }

}  // namespace shapefuzz::tritonsim
