// Parses a signature by recursive descent. docs/signatures.md has the grammar.

#include "core/signature/backward.hpp"
#include "core/signature/declaration_parser.hpp"
#include "core/signature/tensor_words.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

using Kind = Token::Kind;
using Binds = ExpressionParser::Binds;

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
      result_.every_input =
          TensorSpec{.offset = op.offset, .dtypes = wildcard_types, .has_any_shape = true};
      if (tokens_.take_if("|")) result_.every_input->dtypes = wildcard_types | dtypes();
      read_input_words(tokens_, expressions_, *result_.every_input);
    } else {
      tokens_.comma_separated([&] { argument(); });
    }
    tokens_.expect(")", "',' or ')'");
    if (!result_.every_input) outputs("'->' and the output's name, as in -> y", [&] { output(); });
    std::optional<WrittenBackward> backward;
    if (tokens_.is("backward")) backward = backward_pass();
    clauses();
    expressions_.check_symbols();
    check_quotes();
    check_names();
    if (result_.declarations.autograd && !backward) backward = every_gradient(result_);
    if (result_.declarations.views) {
      std::ranges::for_each(result_.inputs, try_views_of);
      if (result_.every_input) try_views_of(*result_.every_input);
      // A signature that rules out views of its first input rules out those of its gradients too.
      if (backward && !result_.inputs.empty() &&
          result_.inputs[0].view.gaps == View::Gaps::anywhere)
        std::ranges::for_each(backward->arguments, try_views_of);
    }
    return backward ? backward_signature(std::move(result_), std::move(*backward))
                    : std::move(result_);
  }

 private:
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
    if (tokens_.starts_clause()) tokens_.refuse(wanted);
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
    if (tokens_.take_if("in")) return attribute_in_range(name, offset);

    TensorSpec input{.name = name, .offset = offset, .optional = tokens_.take_if("?")};
    tokens_.expect(
        ":", fmt::format("':' and a type, as in {0}: f32[n], or '=' and a value", name.view()));
    if (tokens_.is(Kind::integer) || tokens_.is("-") || tokens_.is("[")) {
      tokens_.refuse(
          fmt::format("a type, as in {0}: f32[n]; an attribute is written {0}=value", name.view()));
    }
    input.dtypes = dtypes();
    if (!tokens_.is("[")) tokens_.refuse("a shape, such as [rows, cols], or [] for a scalar");
    input.dims = shape(Binds::yes);
    input.has_any_shape = !input.dims;
    if (!result_.inputs.empty() &&
        result_.inputs.front().dims.has_value() != input.dims.has_value()) {
      refuse_at(offset, "write every input's shape as [...], or none");
    }
    read_input_words(tokens_, expressions_, input);
    result_.inputs.push_back(std::move(input));
  }

  // Reads `-> a, b` or `-> (a, b)`.
  template <class Item>
  void outputs(std::string_view wanted, const Item& item) {
    tokens_.expect("->", wanted);
    const bool is_bracketed = tokens_.take_if("(");
    tokens_.comma_separated(item);
    if (is_bracketed) tokens_.expect(")", "',' or ')'");
  }

  // Reads the name of a tensor whose type and shape need not be written, and those if they are.
  TensorSpec derived_tensor(std::string_view wanted) {
    TensorSpec spec{.offset = tokens_.peek().offset};
    spec.name = new_name(wanted);
    if (!tokens_.take_if(":")) return spec;
    if (!tokens_.is("[")) spec.dtypes = dtypes();
    if (tokens_.is("[")) {
      spec.dims = shape(Binds::no);
      spec.has_any_shape = !spec.dims;
    }
    return spec;
  }

  void output() {
    TensorSpec output = derived_tensor("the output's name");
    read_output_words(tokens_, expressions_, output);
    if (tokens_.take_if("over")) {
      alias(output);
      read_output_words(tokens_, expressions_, output);
    }
    result_.outputs.push_back(std::move(output));
  }

  // Reads `backward(dy) -> dx, _, dw`.
  WrittenBackward backward_pass() {
    WrittenBackward written{.offset = tokens_.take().offset,
                            .forward_aliases = result_.aliases.size()};
    if (result_.every_input)
      refuse_at(written.offset, "a backward pass needs its inputs listed, as in x: f32[...]");
    tokens_.expect("(", "the gradient of the output, as in backward(dy)");
    tokens_.comma_separated([&] {
      TensorSpec& spec =
          written.arguments.emplace_back(TensorSpec{.offset = tokens_.peek().offset});
      if (tokens_.take_if("_")) return;
      spec = derived_tensor("a gradient's name, as in backward(dy)");
      if (spec.dtypes.empty()) spec.dtypes = float_types;
      read_input_words(tokens_, expressions_, spec);
    });
    tokens_.expect(")", "',' or ')'");
    outputs("'->' and the gradients of the inputs, as in -> dx", [&] {
      WrittenBackward::Gradient& gradient = written.gradients.emplace_back();
      gradient.spec.offset = tokens_.peek().offset;
      if (tokens_.take_if("_")) return;
      gradient.spec = derived_tensor("a gradient's name, or _ to skip one");
      read_output_words(tokens_, expressions_, gradient.spec);
      if (!tokens_.take_if("over")) return;
      gradient.over = Name::of(tokens_.expect(Kind::word, "a name, as in dx over sum").text);
      read_output_words(tokens_, expressions_, gradient.spec);
    });
    return written;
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
  std::optional<std::vector<Expression>> shape(Binds binds) {
    const std::size_t offset = tokens_.peek().offset;
    if (tokens_.is("...", 1)) {
      tokens_.take();
      tokens_.take();
      tokens_.expect("]", "']', since [...] stands for the whole shape");
      return std::nullopt;
    }
    std::vector<Expression> dims = expressions_.list(binds);
    if (dims.size() > max_rank) refuse_at(offset, "a shape has at most {} dims", max_rank);
    return dims;
  }

  // Reads the range of `scale in 0.001..10`.
  void attribute_in_range(Name name, std::size_t offset) {
    const double low = expressions_.real_constant("the end of an attribute's range");
    const bool includes_high = tokens_.take_if("..=");
    if (!includes_high) tokens_.expect("..", "a range, as in scale in 0.001..10");
    const double high = expressions_.real_constant("the end of an attribute's range");
    const RealRange range = reals_between(DType::f32, low, high, includes_high);
    if (range.low > range.high) refuse_at(offset, "no f32 is in the range of '{}'", name.view());
    result_.attributes.push_back({name, offset, {{range}}});
  }

  void attribute(Name name, std::size_t offset) {
    AttributeSpec attribute{.name = name, .offset = offset};
    if (!tokens_.take_if("*"))
      alternatives([&] { attribute.options.push_back(attribute_option(name)); });
    result_.attributes.push_back(std::move(attribute));
  }

  void check_quotes() const {
    for (const AttributeSpec& attribute : result_.attributes) {
      for (const AttributeOption& option : attribute.options) {
        const Expression* value = std::get_if<Expression>(&option.value);
        const std::optional<int> symbol = value == nullptr ? std::nullopt : value->as_symbol();
        if (symbol && attribute.options.size() > 1) expressions_.check_is_no_word(*symbol);
      }
    }
  }

  AttributeOption attribute_option(Name name) {
    if (tokens_.is(Kind::word) && takes_word_(result_.op, name))
      return {Name::of(tokens_.take().text)};
    if (tokens_.is("[")) return {expressions_.list(Binds::yes)};
    if (tokens_.is(Kind::quoted)) {
      const std::string_view quoted = tokens_.take().text;
      return {Name::of(quoted.substr(1, quoted.size() - 2))};
    }
    if (tokens_.take_if("true") || tokens_.take_if("True")) return {Expression::constant(1)};
    if (tokens_.take_if("false") || tokens_.take_if("False")) return {Expression::constant(0)};
    const std::size_t offset = tokens_.peek().offset;
    Number value = expressions_.number(Binds::yes);
    if (const double* real = std::get_if<double>(&value)) {
      const double rounded = round_to(DType::f32, *real);
      if (rounded != *real && (rounded == 0 || std::isinf(rounded)))
        refuse_at(offset, "{} is out of range, since a real attribute is an f32", *real);
    }
    return std::visit([](auto held) { return AttributeOption{std::move(held)}; }, std::move(value));
  }

  void clauses() {
    while (!tokens_.is(Kind::end)) {
      if (tokens_.take_if("where")) {
        tokens_.comma_separated([&] { expressions_.conditions(); });
      } else if (tokens_.take_if("with")) {
        tokens_.comma_separated([&] { read_declaration(tokens_, expressions_, result_); });
      } else if (tokens_.take_if("typical")) {
        tokens_.comma_separated([&] { expressions_.typical_sizes(); });
      } else if (tokens_.take_if("varying")) {
        tokens_.comma_separated([&] { variant(); });
      } else if (tokens_.is("or") || tokens_.is("|")) {
        tokens_.refuse("','; conditions cannot be alternatives, so declare a kernel for each");
      } else {
        const std::string keyword =
            closest(tokens_.peek().text, {"where", "with", "varying", "typical"});
        tokens_.refuse(keyword.empty() ? "',', 'where' and conditions, or 'with' and declarations"
                                       : "'" + keyword + "'");
      }
    }
  }

  void variant() {
    VariantSpec variant{.offset = tokens_.peek().offset};
    variant.name = new_name("a variant and its values, as in threads=1|2");
    tokens_.expect("=", "'=' and the variant's values, as in threads=1|2");
    const bool has_words = tokens_.is(Kind::word);
    alternatives([&] {
      if (!tokens_.is(has_words ? Kind::word : Kind::integer))
        tokens_.refuse("a value; a variant's are all words, or all integers from 0 up");
      variant.values.push_back(has_words ? Attribute(Name::of(tokens_.take().text))
                                         : Attribute(expressions_.constant("a variant's value")));
    });
    variant.is_seldom = tokens_.take_if("seldom");
    variant.is_per_process = !variant.is_seldom && tokens_.take_if("per_process");
    result_.variants.push_back(std::move(variant));
  }

  // Refuses a symbol that has the name of an attribute or a variant, since `call["d"]` reads all
  // three. The exception is an attribute that has the symbol's value, as in `k=[k]`. A tensor may
  // share a symbol's name, since it is read in another way.
  void check_names() const {
    const auto refuse = [](Name name, std::size_t offset, const char* what) {
      refuse_at(offset, "'{}' is both a symbol and {}; give the symbol another name", name.view(),
                what);
    };
    for (int symbol = 0; symbol < result_.symbols.size(); ++symbol) {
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
  ExpressionParser expressions_{tokens_, result_};
};

}  // namespace

Signature parse_signature(const std::string& text, TakesWord takes_word) {
  return Parser(text, takes_word).signature();
}

}  // namespace shapefuzz
