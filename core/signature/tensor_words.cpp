#include "core/signature/tensor_words.hpp"

#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

using Binds = ExpressionParser::Binds;
using Distinct = IndexPromises::Distinct;

// cudaMalloc promises no more than this.
constexpr int64_t max_alignment = 256;

const std::vector<std::string> view_words = {"dense",     "row_strided", "strided",
                                             "unaligned", "aligned",     "layout"};
const std::vector<std::string> value_words = {"in",     "finite", "no_nan",  "distinct",
                                              "sorted", "or",     "offsets", "row_distinct"};

// Pairs of words that contradict each other, or of which one makes the other pointless.
constexpr std::pair<std::string_view, std::string_view> exclusive_words[] = {
    {"dense", "strided"},        {"dense", "row_strided"},    {"strided", "row_strided"},
    {"aligned", "unaligned"},    {"no_nan", "finite"},        {"no_nan", "in"},
    {"offsets", "in"},           {"offsets", "sorted"},       {"offsets", "or"},
    {"offsets", "row_distinct"}, {"distinct", "row_distinct"}};

bool is_among(std::string_view word, const std::vector<std::string>& words) {
  return std::ranges::count(words, word) > 0;
}

class WordReader {
 public:
  WordReader(Tokens& tokens, ExpressionParser& expressions, TensorSpec& spec)
      : tokens_(tokens), expressions_(expressions), spec_(spec) {}

  // Reads the next token, which is a known word, and whatever belongs to it.
  void read_word() {
    word_ = tokens_.take();
    for (const std::string_view earlier : written_) {
      if (earlier == word_.text) refuse_at(word_.offset, "'{}' is written twice", earlier);
      if (std::ranges::count(exclusive_words, std::pair(earlier, word_.text)) +
              std::ranges::count(exclusive_words, std::pair(word_.text, earlier)) >
          0)
        refuse_at(word_.offset, "'{}' does not go with '{}'; remove one", word_.text, earlier);
    }
    written_.push_back(word_.text);
    if (is_among(word_.text, view_words)) return read_view_word();
    if (is("in")) return read_range();
    if (!is("finite") && !is("no_nan")) return read_index_word();
    if ((spec_.dtypes & all_float_types).empty())
      refuse_at(word_.offset, "'{}' is only for floats; remove it", word_.text);
    (is("finite") ? spec_.finite : spec_.no_nan) = true;
  }

  void finish() const {
    if (spec_.filler && !spec_.range && spec_.distinct == Distinct::nowhere && !spec_.sorted)
      refuse_at(spec_.offset, "'or' adds a value to a range, as in: in 0..n or -1");
    if (spec_.dims) check_view(spec_, spec_.dtypes, static_cast<int>(spec_.dims->size()));
    if (spec_.has_any_shape) check_view(spec_, spec_.dtypes, std::nullopt);
  }

 private:
  bool is(std::string_view text) const { return word_.text == text; }

  void read_view_word() {
    View& view = spec_.view;
    spec_.states_view = true;
    if (is("strided")) view.gaps = View::Gaps::anywhere;
    if (is("row_strided")) view.gaps = View::Gaps::after_rows;
    if (is("unaligned")) view.unaligned = true;
    if (is("aligned")) {
      tokens_.expect("(", "a number of bytes, as in aligned(16)");
      view.alignment = expressions_.constant("a number of bytes");
      if (view.alignment < 1 || view.alignment > max_alignment ||
          !std::has_single_bit(static_cast<std::uint64_t>(view.alignment)))
        refuse_at(word_.offset, "an alignment is a power of two, up to {}", max_alignment);
      tokens_.expect(")", "')'");
    }
    if (is("layout")) read_order();
  }

  void read_order() {
    tokens_.expect("(", "the order of the dims in memory, as in layout(0, 2, 3, 1)");
    std::vector<int64_t> axes;
    tokens_.comma_separated([&] { axes.push_back(expressions_.constant("an axis")); });
    tokens_.expect(")", "',' or ')'");
    if (axes.size() > max_rank) refuse_at(word_.offset, "a shape has at most {} dims", max_rank);
    for (int64_t axis = 0; axis < std::ssize(axes); ++axis) {
      if (std::ranges::count(axes, axis) != 1)
        refuse_at(word_.offset, "a layout lists each axis once, counting from 0");
    }
    spec_.view.order = Shape::of(axes);
  }

  void read_range() {
    const std::size_t offset = tokens_.peek().offset;
    spec_.range = expressions_.range();
    const bool has_real_end = std::holds_alternative<double>(spec_.range->low) ||
                              std::holds_alternative<double>(spec_.range->high);
    if (has_real_end && (spec_.dtypes & all_float_types) != spec_.dtypes)
      refuse_at(offset, "the range of an integer tensor has integer ends");
  }

  void read_index_word() {
    if ((spec_.dtypes & all_integer_types) != spec_.dtypes)
      refuse_at(word_.offset, "'{}' is only for integers; remove it", word_.text);
    if (is("or")) return read_filler();
    if (spec_.dims && spec_.dims->empty())
      refuse_at(word_.offset, "a scalar has one value; remove '{}'", word_.text);
    if (is("distinct")) spec_.distinct = Distinct::everywhere;
    if (is("row_distinct")) spec_.distinct = Distinct::in_each_row;
    if (is("sorted")) spec_.sorted = true;
    if (!is("offsets")) return;
    if (!spec_.dims || spec_.dims->size() != 1)
      refuse_at(word_.offset, "offsets are a list, as in starts: i32[b + 1] offsets(n)");
    tokens_.expect("(", "the last offset, as in offsets(n)");
    spec_.offsets_total = expressions_.expression(Binds::no);
    tokens_.expect(")", "')'");
  }

  void read_filler() {
    if (tokens_.is(Token::Kind::word)) {
      spec_.filler = expressions_.expression(Binds::no);
      return;
    }
    const int64_t filler = expressions_.constant("a value, as in: or -1");
    for (int index = 0; index < spec_.dtypes.size(); ++index) {
      if (!range_of(spec_.dtypes[index]).contains(filler))
        refuse_at(word_.offset, "{} does not fit in {}", filler, name_of(spec_.dtypes[index]));
    }
    spec_.filler = Expression::constant(filler);
  }

  Tokens& tokens_;
  ExpressionParser& expressions_;
  TensorSpec& spec_;
  Token word_;
  std::vector<std::string_view> written_;
};

}  // namespace

void read_input_words(Tokens& tokens, ExpressionParser& expressions, TensorSpec& input) {
  WordReader reader(tokens, expressions, input);
  // A word before ':' or '=' names the next argument, and the missing comma is reported later.
  while (tokens.is(Token::Kind::word) && !tokens.is(":", 1) && !tokens.is("=", 1)) {
    const Token word = tokens.peek();
    if (word.text == "where" || word.text == "with")
      refuse_at(word.offset, "'{0}' comes after the output, as in ) -> y {0} ...", word.text);
    if (!is_among(word.text, view_words) && !is_among(word.text, value_words)) {
      std::vector<std::string> known = value_words;
      known.insert(known.end(), view_words.begin(), view_words.end());
      refuse_at(word.offset, "'{}' cannot follow a shape; {}", word.text,
                suggest(word.text, known));
    }
    reader.read_word();
  }
  reader.finish();
}

void read_output_words(Tokens& tokens, ExpressionParser& expressions, TensorSpec& output) {
  WordReader reader(tokens, expressions, output);
  while (is_among(tokens.peek().text, view_words)) reader.read_word();
  if (is_among(tokens.peek().text, value_words))
    refuse_at(tokens.peek().offset, "'{}' is only for inputs", tokens.peek().text);
  reader.finish();
}

void try_views_of(TensorSpec& input) {
  if (input.states_view || !(input.dtypes & packed_types).empty()) return;
  const bool is_scalar = input.dims && input.dims->empty();
  input.view = {.gaps = is_scalar ? View::Gaps::none : View::Gaps::anywhere,
                .unaligned = true,
                .is_optional = true};
}

void check_view(const TensorSpec& spec, DTypeSet dtypes, std::optional<int> rank) {
  const View& view = spec.view;
  const std::string_view name = spec.name;
  if (view.gaps == View::Gaps::anywhere && !view.is_optional && rank == 0)
    refuse_at(spec.offset, "a scalar has no strides; remove 'strided'");
  if (view.gaps == View::Gaps::after_rows && rank && rank < 2)
    refuse_at(spec.offset, "'{}' has only one row; remove 'row_strided'", name);
  if (view.order.rank() > 0 && !rank)
    refuse_at(spec.offset, "'layout' needs shapes that are written out, and not [...]");
  if (view.order.rank() > 0 && view.order.rank() != rank)
    refuse_at(spec.offset, "'{}' has {} dims, and its layout lists {}", name, *rank,
              view.order.rank());
  if (!(dtypes & packed_types).empty() && (view.gaps != View::Gaps::none || view.unaligned))
    refuse_at(spec.offset, "'{}' has 4-bit elements, so it is dense and starts at a whole byte",
              name);
  for (int index = 0; view.alignment > 0 && index < dtypes.size(); ++index) {
    if (view.alignment < size_of(dtypes[index]))
      refuse_at(spec.offset, "an element of {} is aligned to {} bytes already",
                name_of(dtypes[index]), size_of(dtypes[index]));
  }
}

}  // namespace shapefuzz
