#include "core/signature/declaration_parser.hpp"

#include <set>

#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

using Kind = Token::Kind;

void read_in_place(Tokens& tokens, const Token& word, Signature& signature) {
  if (std::ranges::count(signature.aliases, 0, &AliasSpec::output) > 0)
    refuse_at(
        word.offset,
        "'{}' is about the first output, which is in place already; write others as in -> y over x, z over w",
        word.text);
  signature.aliases.push_back(
      {.offset = word.offset, .is_optional = word.text == "maybe_in_place"});
  if (!tokens.take_if("(")) return;
  signature.aliases.back().input = Name::of(tokens.expect(Kind::word, "an input's name").text);
  tokens.expect(")", "')'");
}

int64_t read_overread(Tokens& tokens, ExpressionParser& expressions, const Token& word) {
  // The limit on an over-read is one page.
  constexpr int64_t max_overread_bytes = 4096;
  tokens.expect("(", "a number of bytes, as in overread(16)");
  if (!tokens.is(Kind::integer)) tokens.refuse("a number of bytes");
  const int64_t bytes = expressions.constant("a number of bytes");
  if (bytes < 0 || bytes > max_overread_bytes)
    refuse_at(word.offset, "an over-read is at most {} bytes", max_overread_bytes);
  tokens.expect(")", "')'");
  return bytes;
}

StatedError read_error(Tokens& tokens, ExpressionParser& expressions) {
  StatedError error;
  const std::map<std::string_view, double*> reals = {
      {"ulp", &error.ulp}, {"rel", &error.rel}, {"abs", &error.abs}, {"norm", &error.norm}};
  std::set<std::string_view> written;
  tokens.expect("(", "the accuracy, as in error(ulp=64)");
  tokens.comma_separated([&] {
    const Token name = tokens.expect(Kind::word, "ulp, rel, abs, norm or steps");
    if (name.text != "steps" && !reals.contains(name.text))
      refuse_at(name.offset, "unknown kind of error '{}'; {}", name.text,
                suggest(name.text, {"ulp", "rel", "abs", "norm", "steps"}));
    if (!written.insert(name.text).second)
      refuse_at(name.offset, "'{}' is written twice", name.text);
    tokens.expect("=", "'=' and a number");
    const double amount =
        name.text == "steps"
            ? static_cast<double>(error.steps = expressions.constant("a whole number of steps"))
            : *reals.at(name.text) = expressions.real_constant("a number");
    if (amount <= 0 || std::isinf(amount))
      refuse_at(name.offset, "'{}' must be finite and above 0", name.text);
  });
  tokens.expect(")", "',' or ')'");
  return error;
}

}  // namespace

void read_declaration(Tokens& tokens, ExpressionParser& expressions, Signature& signature) {
  Declarations& declared = signature.declarations;
  const Token word = tokens.expect(Kind::word, "a declaration, such as validates");
  const std::map<std::string, bool*, std::less<>> flags = {
      {"validates", &declared.validates},
      {"narrow_accumulator", &declared.narrow_accumulator},
      {"approximate", &declared.approximate},
      {"keeps_subnormals", &declared.keeps_subnormals},
      {"tf32", &declared.tf32},
      {"large", &declared.large},
      {"exact", &declared.exact},
      {"views", &declared.views},
      {"autograd", &declared.autograd},
      {"safety_only", &declared.safety_only}};
  if (word.text == "in_place" || word.text == "maybe_in_place")
    return read_in_place(tokens, word, signature);
  // shapefuzz adds `views` to some kernels' signatures, which may have it already.
  if (!signature.declaration_offsets.emplace(word.text, word.offset).second && word.text != "views")
    refuse_at(word.offset, "'{}' is written twice", word.text);
  if (const auto flag = flags.find(word.text); flag != flags.end()) {
    *flag->second = true;
  } else if (word.text == "overread") {
    declared.overread_bytes = read_overread(tokens, expressions, word);
  } else if (word.text == "error") {
    declared.error = read_error(tokens, expressions);
  } else {
    std::vector<std::string> known = {"in_place", "maybe_in_place", "overread", "error"};
    for (const auto& entry : flags) known.push_back(entry.first);
    refuse_at(word.offset, "unknown declaration '{}'; {}", word.text, suggest(word.text, known));
  }
}

}  // namespace shapefuzz
