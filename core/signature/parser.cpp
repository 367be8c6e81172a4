// Parses a signature by recursive descent. docs/signatures.md has the grammar.

#include <cerrno>
#include <charconv>
#include <map>
#include <set>

#include "core/signature/signature.hpp"
#include "core/signature/tokens.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

using Kind = Token::Kind;

// Whether the attribute is written `name=symbol` or `name=[symbol, ..., symbol]`.
bool is_only_symbol(const AttributeSpec& spec, int symbol) {
  if (spec.options.size() != 1) return false;
  const auto is_that_symbol = [&](const Expression& item) { return item.is_symbol(symbol); };
  const auto& value = spec.options.front().value;
  if (const auto* list = std::get_if<std::vector<Expression>>(&value))
    return std::ranges::all_of(*list, is_that_symbol);
  return std::holds_alternative<Expression>(value) && is_that_symbol(std::get<Expression>(value));
}

class Parser {
 public:
  Parser(const std::string& text, TakesWord takes_word)
      : tokens_(text), takes_word_(takes_word), result_{.text = text} {}

  Signature signature() {
    const Token op =
        tokens_.expect(Kind::word, "an operator's name, as in Softmax(x: f32[n]) -> y");
    result_.op = Name::of(op.text);
    result_.op_offset = op.offset;
    tokens_.expect("(", "'(' and the operator's inputs");
    if (tokens_.take_if("*")) {
      result_.every_input = TensorSpec{.offset = op.offset, .dtypes = wildcard_types};
      if (tokens_.take_if("|")) result_.every_input->dtypes = wildcard_types | dtypes();
      modifiers(*result_.every_input);
    } else {
      comma_separated([&] { argument(); });
    }
    tokens_.expect(")", "',' or ')'");
    if (!result_.every_input) {
      tokens_.expect("->", "'->' and the output's name, as in -> y");
      const bool is_bracketed = tokens_.take_if("(");
      comma_separated([&] { output(); });
      if (is_bracketed) tokens_.expect(")", "',' or ')'");
    }
    clauses();
    check_symbols();
    check_names();
    return std::move(result_);
  }

 private:
  struct SymbolUse {
    std::size_t first_offset = 0;
    // Whether a shape, an attribute or an equality gives the symbol its value.
    bool is_bound = false;
  };

  // Reads `a, b, c`, and allows a trailing comma.
  template <class Item>
  void comma_separated(const Item& item) {
    do {
      item();
    } while (tokens_.take_if(",") && !tokens_.is(")") && !tokens_.is("]") &&
             !tokens_.is(Kind::end) && !starts_clause());
  }

  // Looks ahead for `varying name=`, since a tensor or a symbol may also be named `varying`.
  bool starts_variants() const {
    return tokens_.is("varying") && tokens_.is(Kind::word, 1) && tokens_.is("=", 2);
  }
  bool starts_clause() const {
    return tokens_.is("where") || tokens_.is("with") || starts_variants();
  }

  [[noreturn]] static void refuse_repeat(const Token& token) {
    refuse_at(token.offset, "'{}' is written twice", token.text);
  }

  // Reads `a|b|c`.
  template <class Item>
  void alternatives(const Item& item) {
    std::vector<std::string> written;
    do {
      const std::size_t offset = tokens_.peek().offset;
      item();
      std::string text = tokens_.text_since(offset);
      if (std::ranges::count(written, text) > 0) refuse_at(offset, "'{}' is written twice", text);
      written.push_back(std::move(text));
    } while (tokens_.take_if("|"));
  }

  // Reads the name of a tensor, an attribute or a variant, and refuses one that is already in use.
  Name new_name(std::string_view wanted) {
    if (starts_clause()) tokens_.refuse(wanted);
    const Token name = tokens_.expect(Kind::word, wanted);
    if (std::find(names_.begin(), names_.end(), name.text) != names_.end()) {
      refuse_at(name.offset, "'{}' is named twice; give each tensor and attribute its own name",
                name.text);
    }
    names_.push_back(name.text);
    return Name::of(name.text);
  }

  void argument() {
    const std::size_t offset = tokens_.peek().offset;
    const Name name = new_name("an input such as x: f32[n], or an attribute such as axis=0");
    if (tokens_.take_if("=")) return attribute(name, offset);

    TensorSpec input{.name = name, .offset = offset, .optional = tokens_.take_if("?")};
    tokens_.expect(
        ":", fmt::format("':' and a type, as in {0}: f32[n], or '=' and a value", name.view()));
    if (tokens_.is(Kind::integer) || tokens_.is("-") || tokens_.is("[")) {
      tokens_.refuse(
          fmt::format("a type, as in {0}: f32[n]; an attribute is written {0}=value", name.view()));
    }
    input.dtypes = dtypes();
    if (!tokens_.is("[")) tokens_.refuse("a shape, such as [rows, cols], or [] for a scalar");
    input.dims = shape();
    input.has_any_shape = !input.dims;
    if (!result_.inputs.empty() &&
        result_.inputs.front().dims.has_value() != input.dims.has_value()) {
      refuse_at(offset, "write every input's shape as [...], or none");
    }
    modifiers(input);
    result_.inputs.push_back(std::move(input));
  }

  void output() {
    TensorSpec output{.offset = tokens_.peek().offset};
    output.name = new_name("the output's name");
    binds_symbols_ = false;
    if (tokens_.take_if(":")) {
      if (!tokens_.is("[")) output.dtypes = dtypes();
      if (tokens_.is("[")) {
        output.dims = shape();
        output.has_any_shape = !output.dims;
      }
    }
    if (tokens_.take_if("over")) alias(output);
    for (const char* word : {"in", "finite", "strided", "unaligned"}) {
      if (tokens_.is(word)) refuse_at(tokens_.peek().offset, "'{}' is only for inputs", word);
    }
    result_.outputs.push_back(std::move(output));
  }

  // Reads the `x` of `y over x`. An output that states no type or shape takes the input's.
  void alias(TensorSpec& output) {
    const Token name = tokens_.expect(Kind::word, "an input's name, as in y over x");
    const auto input = std::ranges::find(result_.inputs, Name::of(name.text), &TensorSpec::name);
    if (input == result_.inputs.end()) refuse_at(name.offset, "there is no input '{}'", name.text);
    if (input->optional)
      refuse_at(name.offset, "'{}' is optional, so no output can lie over it", name.text);
    if (output.dtypes.empty()) output.dtypes = input->dtypes;
    if (!output.dims && !output.has_any_shape) output.dims = input->dims;
    result_.aliases.push_back({.output = result_.outputs.size(),
                               .input = input->name,
                               .offset = name.offset,
                               .starts_with_input = true});
  }

  DTypeSet dtypes() {
    DTypeSet all;
    do {
      const Token name = tokens_.expect(Kind::word, "a type, such as f32");
      const std::optional<DType> dtype = dtype_named(name.text);
      if (!dtype)
        refuse_at(name.offset, "unknown type '{}'; {}", name.text, suggest_dtype(name.text));
      if (all.contains(*dtype)) refuse_repeat(name);
      all = all | DTypeSet{*dtype};
    } while (tokens_.take_if("|"));
    return all;
  }

  // Reads `[a, b]`. Returns nothing for `[...]`.
  std::optional<std::vector<Expression>> shape() {
    const std::size_t offset = tokens_.peek().offset;
    if (tokens_.is("...", 1)) {
      tokens_.take();
      tokens_.take();
      tokens_.expect("]", "']', since [...] stands for the whole shape");
      return std::nullopt;
    }
    std::vector<Expression> dims = list();
    if (dims.size() > max_rank) refuse_at(offset, "a shape has at most {} dims", max_rank);
    return dims;
  }

  std::vector<Expression> list() {
    tokens_.take();
    std::vector<Expression> items;
    if (!tokens_.is("]")) comma_separated([&] { items.push_back(sum()); });
    tokens_.expect(
        "]", tokens_.is(Kind::word) ? "',' or ']'; a product is written with '*'" : "',' or ']'");
    return items;
  }

  void modifiers(TensorSpec& input) {
    std::set<std::string_view> written;
    while (tokens_.is(Kind::word) && !tokens_.is(":", 1) && !tokens_.is("=", 1)) {
      const Token word = tokens_.take();
      if (!written.insert(word.text).second) refuse_repeat(word);
      if (word.text == "in") {
        input.range = value_range(input);
      } else if (word.text == "finite") {
        if ((input.dtypes & float_types).empty())
          refuse_at(word.offset, "'finite' is only for floats; remove it");
        input.finite = true;
      } else if (word.text == "strided") {
        if (input.dims && input.dims->empty())
          refuse_at(word.offset, "a scalar has no strides; remove 'strided'");
        input.strided = true;
      } else if (word.text == "unaligned") {
        input.unaligned = true;
      } else if (word.text == "where" || word.text == "with") {
        refuse_at(word.offset, "'{0}' comes after the output, as in ) -> y {0} ...", word.text);
      } else {
        refuse_at(word.offset, "'{}' cannot follow a shape; {}", word.text,
                  suggest(word.text, {"in", "finite", "strided", "unaligned"}));
      }
    }
  }

  ValueRange value_range(const TensorSpec& input) {
    const std::size_t offset = tokens_.peek().offset;
    binds_symbols_ = false;
    Number low = number();
    const bool includes_high = tokens_.take_if("..=");
    if (!includes_high) tokens_.expect("..", "a range such as 0..n, or 0..=n to include n");
    ValueRange range{std::move(low), number(), includes_high};
    binds_symbols_ = true;
    const bool has_real_end =
        std::holds_alternative<double>(range.low) || std::holds_alternative<double>(range.high);
    if (has_real_end && (input.dtypes & float_types).size() != input.dtypes.size()) {
      refuse_at(offset, "the range of an integer tensor has integer ends");
    }
    return range;
  }

  void attribute(Name name, std::size_t offset) {
    AttributeSpec attribute{.name = name, .offset = offset};
    if (!tokens_.take_if("*"))
      alternatives([&] { attribute.options.push_back(attribute_option(name)); });
    result_.attributes.push_back(std::move(attribute));
  }

  AttributeOption attribute_option(Name name) {
    if (tokens_.is(Kind::word) && takes_word_(result_.op, name))
      return {Name::of(tokens_.take().text)};
    if (tokens_.is("[")) return {list()};
    if (tokens_.is(Kind::quoted)) {
      const std::string_view quoted = tokens_.take().text;
      return {Name::of(quoted.substr(1, quoted.size() - 2))};
    }
    if (tokens_.take_if("true") || tokens_.take_if("True")) return {Expression::constant(1)};
    if (tokens_.take_if("false") || tokens_.take_if("False")) return {Expression::constant(0)};
    const std::size_t offset = tokens_.peek().offset;
    Number value = number();
    if (const double* real = std::get_if<double>(&value)) {
      const double rounded = round_to(DType::f32, *real);
      if (rounded != *real && (rounded == 0 || std::isinf(rounded)))
        refuse_at(offset, "{} is out of range, since a real attribute is an f32", *real);
    }
    return std::visit([](auto held) { return AttributeOption{std::move(held)}; }, std::move(value));
  }

  Number number() {
    const std::size_t sign = tokens_.is("-") ? 1 : 0;
    if (!tokens_.is(Kind::real, sign) && !tokens_.is("inf", sign)) return sum();
    const bool is_negative = tokens_.take_if("-");
    const Token token = tokens_.take();
    errno = 0;
    const double size = std::strtod(std::string(token.text).c_str(), nullptr);
    if (errno == ERANGE && (size == 0 || std::isinf(size)))
      refuse_at(token.offset, "{} is out of range", token.text);
    return is_negative ? -size : size;
  }

  static int64_t integer_of(const Token& token) {
    int64_t value = 0;
    if (std::from_chars(token.text.data(), token.text.data() + token.text.size(), value).ec !=
        std::errc()) {
      refuse_at(token.offset, "{} is out of range", token.text);
    }
    return value;
  }

  Expression sum() {
    Expression left = product();
    while (tokens_.is("+") || tokens_.is("-")) {
      const char operation = tokens_.take().text[0];
      left = Expression::binary(operation, std::move(left), product());
    }
    return left;
  }

  Expression product() {
    Expression left = factor();
    while (tokens_.is("*") || tokens_.is("/") || tokens_.is("%")) {
      const char operation = tokens_.take().text[0];
      left = Expression::binary(operation, std::move(left), factor());
    }
    return left;
  }

  Expression factor() {
    if (tokens_.take_if("-")) return Expression::binary('-', Expression::constant(0), factor());
    if (tokens_.is(Kind::integer)) return Expression::constant(integer_of(tokens_.take()));
    if (tokens_.take_if("(")) {
      Expression inner = sum();
      tokens_.expect(")", "')'");
      return inner;
    }
    return symbol(tokens_.expect(Kind::word, "a symbol or an integer"));
  }

  Expression symbol(const Token& word) {
    std::vector<Name>& symbols = result_.symbols;
    const Name name = Name::of(word.text);
    const auto index =
        static_cast<int>(std::find(symbols.begin(), symbols.end(), name) - symbols.begin());
    if (index == symbols.size()) {
      symbols.push_back(name);
      uses_.push_back({.first_offset = word.offset});
    }
    uses_[index].is_bound |= binds_symbols_;
    ++symbol_mentions_;
    return Expression::symbol(index);
  }

  void clauses() {
    binds_symbols_ = false;
    while (!tokens_.is(Kind::end)) {
      if (tokens_.take_if("where")) {
        comma_separated([&] { conditions(); });
      } else if (tokens_.take_if("with")) {
        comma_separated([&] { declaration(); });
      } else if (tokens_.take_if("varying")) {
        comma_separated([&] { variant(); });
      } else if (tokens_.is("or") || tokens_.is("|")) {
        tokens_.refuse("','; conditions cannot be alternatives, so declare a kernel for each");
      } else {
        const std::string keyword = closest(tokens_.peek().text, {"where", "with", "varying"});
        tokens_.refuse(keyword.empty() ? "',', 'where' and conditions, or 'with' and declarations"
                                       : "'" + keyword + "'");
      }
    }
  }

  // Reads comparisons, which may be chained or joined by `and`. `0 < k <= 8` gives two conditions.
  void conditions() {
    static const std::map<std::string_view, Comparison> comparisons = {
        {"==", Comparison::equal},   {"!=", Comparison::unequal}, {"<", Comparison::less},
        {"<=", Comparison::at_most}, {">", Comparison::greater},  {">=", Comparison::at_least}};
    const std::size_t offset = tokens_.peek().offset;
    const int mentions_before = symbol_mentions_;
    Expression left = sum();
    do {
      if (!comparisons.contains(tokens_.peek().text)) {
        tokens_.refuse(tokens_.is("=") ? "'==' to compare" : "a comparison: == != < <= > >=");
      }
      const Comparison comparison = comparisons.at(tokens_.take().text);
      const Expression right = sum();
      result_.conditions.push_back(
          {std::exchange(left, right), comparison, right, tokens_.text_since(offset), offset});
    } while (comparisons.contains(tokens_.peek().text));
    if (symbol_mentions_ == mentions_before)
      refuse_at(offset, "this condition has no symbol in it, so it rules nothing out");
    if (tokens_.take_if("and") || tokens_.take_if("&&")) conditions();
  }

  void declaration() {
    Declarations& declared = result_.declarations;
    const Token word = tokens_.expect(Kind::word, "a declaration, such as validates");
    const std::map<std::string, bool*, std::less<>> flags = {
        {"validates", &declared.validates},
        {"narrow_accumulator", &declared.narrow_accumulator},
        {"approximate", &declared.approximate},
        {"keeps_subnormals", &declared.keeps_subnormals},
        {"safety_only", &declared.safety_only}};
    const bool is_in_place = word.text == "in_place" || word.text == "maybe_in_place";
    if (is_in_place && std::ranges::count(result_.aliases, 0, &AliasSpec::output) > 0)
      refuse_at(
          word.offset,
          "'{}' is about the first output, which is in place already; write others as in -> y over x, z over w",
          word.text);
    if (!result_.declaration_offsets.emplace(word.text, word.offset).second) refuse_repeat(word);
    if (const auto flag = flags.find(word.text); flag != flags.end()) {
      *flag->second = true;
    } else if (is_in_place) {
      result_.aliases.push_back(
          {.offset = word.offset, .is_optional = word.text == "maybe_in_place"});
      if (!tokens_.take_if("(")) return;
      result_.aliases.back().input = Name::of(tokens_.expect(Kind::word, "an input's name").text);
      tokens_.expect(")", "')'");
    } else if (word.text == "overread") {
      tokens_.expect("(", "a number of bytes, as in overread(16)");
      // The limit on an over-read is one page.
      constexpr int64_t max_overread_bytes = 4096;
      declared.overread_bytes = integer_of(tokens_.expect(Kind::integer, "a number of bytes"));
      if (declared.overread_bytes > max_overread_bytes)
        refuse_at(word.offset, "an over-read is at most {} bytes", max_overread_bytes);
      tokens_.expect(")", "')'");
    } else {
      std::vector<std::string> known = {"in_place", "maybe_in_place", "overread"};
      for (const auto& entry : flags) known.push_back(entry.first);
      refuse_at(word.offset, "unknown declaration '{}'; {}", word.text, suggest(word.text, known));
    }
  }

  void variant() {
    VariantSpec variant{.offset = tokens_.peek().offset};
    variant.name = new_name("a variant and its values, as in threads=1|2");
    tokens_.expect("=", "'=' and the variant's values, as in threads=1|2");
    const bool has_words = tokens_.is(Kind::word);
    alternatives([&] {
      const Token value =
          tokens_.expect(has_words ? Kind::word : Kind::integer,
                         "a value; a variant's are all words, or all integers from 0 up");
      variant.values.push_back(has_words ? Attribute(Name::of(value.text))
                                         : Attribute(integer_of(value)));
    });
    variant.is_seldom = tokens_.take_if("seldom");
    variant.is_per_process = !variant.is_seldom && tokens_.take_if("per_process");
    result_.variants.push_back(std::move(variant));
  }

  // Whether an equality defines the symbol from a bound one, as `where n == 4 * q` defines q.
  bool is_bound_by_equality(int symbol) const {
    const auto defines = [&](const Expression& bound_side, const Expression& other_side) {
      for (int known = 0; known < uses_.size(); ++known) {
        if (uses_[known].is_bound && bound_side.is_symbol(known))
          return other_side.is_compound() && other_side.mentions(symbol);
      }
      return false;
    };
    return std::any_of(result_.conditions.begin(), result_.conditions.end(),
                       [&](const Condition& condition) {
                         return condition.comparison == Comparison::equal &&
                                (defines(condition.left, condition.right) ||
                                 defines(condition.right, condition.left));
                       });
  }

  // Refuses a symbol that nothing gives a value, which is usually a misspelling.
  void check_symbols() const {
    std::vector<std::string> bound;
    for (int symbol = 0; symbol < uses_.size(); ++symbol) {
      if (uses_[symbol].is_bound) bound.push_back(result_.symbols[symbol].str());
    }
    for (int symbol = 0; symbol < uses_.size(); ++symbol) {
      const std::string_view name = result_.symbols[symbol];
      const std::size_t offset = uses_[symbol].first_offset;
      if (result_.has_free_shapes())
        refuse_at(
            offset,
            "'{}' would be a symbol, and shapes written [...] have none; write * for any value",
            name);
      if (uses_[symbol].is_bound || is_bound_by_equality(symbol)) continue;
      refuse_at(offset, "'{}' is in no input's shape; {}", name, suggest(name, bound));
    }
  }

  // Refuses a symbol that has the name of an attribute or a variant, since `call["d"]` reads all
  // three. The exception is an attribute that has the symbol's value, as in `k=[k]`. A tensor may
  // share a symbol's name, since it is read in another way.
  void check_names() const {
    const auto refuse = [](Name name, std::size_t offset, const char* what) {
      refuse_at(offset, "'{}' is both a symbol and {}; give the symbol another name", name.view(),
                what);
    };
    for (int symbol = 0; symbol < uses_.size(); ++symbol) {
      const Name name = result_.symbols[symbol];
      for (const AttributeSpec& spec : result_.attributes) {
        if (spec.name == name && !is_only_symbol(spec, symbol))
          refuse(name, spec.offset, "an attribute");
      }
      for (const VariantSpec& spec : result_.variants) {
        if (spec.name == name) refuse(name, spec.offset, "a variant");
      }
    }
  }

  Tokens tokens_;
  TakesWord takes_word_;
  Signature result_;
  std::vector<std::string_view> names_;
  std::vector<SymbolUse> uses_;
  // Whether a symbol that is read now counts as bound. It does in an input's shape or an attribute,
  // but not in a range, an output or a clause.
  bool binds_symbols_ = true;
  int symbol_mentions_ = 0;
};

}  // namespace

Signature parse_signature(const std::string& text, TakesWord takes_word) {
  return Parser(text, takes_word).signature();
}

}  // namespace shapefuzz
