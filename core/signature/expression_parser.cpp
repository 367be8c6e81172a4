#include "core/signature/expression_parser.hpp"

#include <cerrno>
#include <charconv>

#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

using Kind = Token::Kind;

int64_t integer_of(const Token& token) {
  int64_t value = 0;
  if (std::from_chars(token.text.data(), token.text.data() + token.text.size(), value).ec !=
      std::errc()) {
    refuse_at(token.offset, "{} is out of range", token.text);
  }
  return value;
}

bool is_at_a_real(const Tokens& tokens) {
  const std::size_t sign = tokens.is("-") ? 1 : 0;
  return tokens.is(Kind::real, sign) || tokens.is("inf", sign);
}

}  // namespace

Expression ExpressionParser::expression(Binds binds) {
  binds_ = binds;
  return sum();
}

std::vector<Expression> ExpressionParser::list(Binds binds) {
  tokens_.take();
  std::vector<Expression> items;
  if (!tokens_.is("]")) tokens_.comma_separated([&] { items.push_back(expression(binds)); });
  tokens_.expect(
      "]", tokens_.is(Kind::word) ? "',' or ']'; a product is written with '*'" : "',' or ']'");
  return items;
}

Number ExpressionParser::number(Binds binds) {
  if (!is_at_a_real(tokens_)) return expression(binds);
  const bool is_negative = tokens_.take_if("-");
  const Token token = tokens_.take();
  errno = 0;
  const double size = std::strtod(std::string(token.text).c_str(), nullptr);
  if (errno == ERANGE && (size == 0 || std::isinf(size)))
    refuse_at(token.offset, "{} is out of range", token.text);
  return is_negative ? -size : size;
}

ValueRange ExpressionParser::range() {
  Number low = number(Binds::no);
  const bool includes_high = tokens_.take_if("..=");
  if (!includes_high) tokens_.expect("..", "a range such as 0..n, or 0..=n to include n");
  return {std::move(low), number(Binds::no), includes_high};
}

int64_t ExpressionParser::constant(std::string_view what) {
  const std::size_t offset = tokens_.peek().offset;
  if (!tokens_.is(Kind::integer) && !tokens_.is("-") && !tokens_.is("(")) tokens_.refuse(what);
  const int mentions_before = symbol_mentions_;
  const Expression written = expression(Binds::no);
  if (symbol_mentions_ > mentions_before) refuse_at(offset, "{} cannot depend on a symbol", what);
  const std::optional<int64_t> value = written.evaluate({});
  if (!value) refuse_at(offset, "this overflows, or divides by zero");
  return *value;
}

double ExpressionParser::real_constant(std::string_view what) {
  return is_at_a_real(tokens_) ? std::get<double>(number(Binds::no))
                               : static_cast<double>(constant(what));
}

Expression ExpressionParser::sum() {
  Expression left = product();
  while (tokens_.is("+") || tokens_.is("-")) {
    const char operation = tokens_.take().text[0];
    left = Expression::binary(operation, std::move(left), product());
  }
  return left;
}

Expression ExpressionParser::product() {
  Expression left = factor();
  while (tokens_.is("*") || tokens_.is("/") || tokens_.is("%")) {
    const char operation = tokens_.take().text[0];
    left = Expression::binary(operation, std::move(left), factor());
  }
  return left;
}

Expression ExpressionParser::factor() {
  if (tokens_.take_if("-")) return Expression::binary('-', Expression::constant(0), factor());
  if (tokens_.is(Kind::integer)) return Expression::constant(integer_of(tokens_.take()));
  if (tokens_.take_if("(")) {
    Expression inner = sum();
    tokens_.expect(")", "')'");
    return inner;
  }
  return symbol(tokens_.expect(Kind::word, "a symbol or an integer"));
}

Expression ExpressionParser::symbol(const Token& word) {
  std::vector<Name>& symbols = signature_.symbols;
  const Name name = Name::of(word.text);
  const auto index =
      static_cast<int>(std::find(symbols.begin(), symbols.end(), name) - symbols.begin());
  if (index == symbols.size()) {
    symbols.push_back(name);
    uses_.push_back({.first_offset = word.offset});
  }
  uses_[index].is_bound |= binds_ == Binds::yes;
  ++uses_[index].mentions;
  ++symbol_mentions_;
  return Expression::symbol(index);
}

// Reads `64|96|128`, and returns the values in rising order.
std::vector<int64_t> ExpressionParser::listed_sizes() {
  std::vector<int64_t> values;
  do {
    const std::size_t offset = tokens_.peek().offset;
    const int64_t value = constant("a size");
    if (value < 0 || value > max_elements)
      refuse_at(offset, "a symbol ranges from 0 to {}", max_elements);
    if (std::ranges::count(values, value) > 0) refuse_at(offset, "{} is written twice", value);
    values.push_back(value);
  } while (tokens_.take_if("|"));
  if (tokens_.is("..") || tokens_.is("..="))
    tokens_.refuse("a list, as in d in 64|128; a range is written 64 <= d <= 128");
  std::ranges::sort(values);
  return values;
}

void ExpressionParser::conditions() {
  const std::size_t offset = tokens_.peek().offset;
  const int mentions_before = symbol_mentions_;
  Expression left = expression(Binds::no);
  if (tokens_.take_if("in")) {
    if (!left.as_symbol()) refuse_at(offset, "only a symbol can be listed, as in d in 64|128");
    std::vector<int64_t> values = listed_sizes();
    signature_.conditions.push_back({std::move(left), Comparison::one_of, Expression::constant(0),
                                     tokens_.text_since(offset), offset, std::move(values)});
  } else {
    comparisons(std::move(left), offset);
  }
  if (symbol_mentions_ == mentions_before)
    refuse_at(offset, "this condition has no symbol in it, so it rules nothing out");
  if (tokens_.take_if("and") || tokens_.take_if("&&")) conditions();
}

void ExpressionParser::comparisons(Expression left, std::size_t offset) {
  static const std::map<std::string_view, Comparison> marks = {
      {"==", Comparison::equal},   {"!=", Comparison::unequal}, {"<", Comparison::less},
      {"<=", Comparison::at_most}, {">", Comparison::greater},  {">=", Comparison::at_least}};
  do {
    if (!marks.contains(tokens_.peek().text))
      tokens_.refuse(tokens_.is("=") ? "'==' to compare" : "a comparison: == != < <= > >=");
    const Comparison comparison = marks.at(tokens_.take().text);
    const Expression right = sum();
    signature_.conditions.push_back(
        {std::exchange(left, right), comparison, right, tokens_.text_since(offset), offset});
  } while (marks.contains(tokens_.peek().text));
}

void ExpressionParser::typical_sizes() {
  binds_ = Binds::no;
  const Token name = tokens_.expect(Kind::word, "a symbol and its sizes, as in h in 8|56");
  const int index = *symbol(name).as_symbol();
  if (std::ranges::count(signature_.typical, index, &TypicalSizes::symbol) > 0)
    refuse_at(name.offset, "'{}' has typical sizes already", name.text);
  tokens_.expect("in", "'in' and the sizes, as in h in 8|56");
  signature_.typical.push_back({index, listed_sizes(), name.offset});
}

// Whether an equality defines the symbol from a bound one, as `where n == 4 * q` defines q.
bool ExpressionParser::is_bound_by_equality(int symbol) const {
  const auto defines = [&](const Expression& bound_side, const Expression& other_side) {
    for (int known = 0; known < uses_.size(); ++known) {
      if (uses_[known].is_bound && bound_side.is_symbol(known))
        return other_side.is_compound() && other_side.mentions(symbol);
    }
    return false;
  };
  return std::any_of(signature_.conditions.begin(), signature_.conditions.end(),
                     [&](const Condition& condition) {
                       return condition.comparison == Comparison::equal &&
                              (defines(condition.left, condition.right) ||
                               defines(condition.right, condition.left));
                     });
}

void ExpressionParser::check_is_no_word(int symbol) const {
  if (uses_[symbol].mentions > 1) return;
  refuse_at(uses_[symbol].first_offset,
            "{0} would be a symbol that can be any integer; for a word, write '{0}' in quotes",
            signature_.symbols[symbol].view());
}

void ExpressionParser::check_symbols() const {
  std::vector<std::string> bound;
  for (int symbol = 0; symbol < uses_.size(); ++symbol) {
    if (uses_[symbol].is_bound) bound.push_back(signature_.symbols[symbol].str());
  }
  for (int symbol = 0; symbol < uses_.size(); ++symbol) {
    const std::string_view name = signature_.symbols[symbol];
    const std::size_t offset = uses_[symbol].first_offset;
    if (signature_.has_free_shapes())
      refuse_at(offset,
                "'{}' would be a symbol, and shapes written [...] have none; write * for any value",
                name);
    if (uses_[symbol].is_bound || is_bound_by_equality(symbol)) continue;
    refuse_at(offset, "'{}' is in no input's shape; {}{}", name, suggest(name, bound),
              closest(name, bound).empty()
                  ? fmt::format(". To have it drawn freely, add the attribute {0}={0}", name)
                  : "");
  }
}

}  // namespace shapefuzz
