#include "core/signature/tokens.hpp"

#include "core/signature/signature.hpp"

namespace shapefuzz {
namespace {

// This also limits how deeply an expression can nest, and so the parser's recursion.
constexpr std::size_t max_signature_length = 2000;

constexpr std::string_view digits = "0123456789";
constexpr std::string_view word_letters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

bool is_at(std::string_view text, std::size_t at, std::string_view letters) {
  return at < text.size() && letters.find(text[at]) != std::string_view::npos;
}

std::size_t skip(std::string_view text, std::size_t at, std::string_view letters) {
  return std::min(text.find_first_not_of(letters, at), text.size());
}

// Reads an integer, or a real such as 1.5, 1e-5 or 0.5f. In `0..n`, the dots are not part of the
// number.
Token number_at(std::string_view text, std::size_t start) {
  const std::size_t whole_end = skip(text, start, digits);
  std::size_t end = whole_end;
  if (is_at(text, end, ".") && !is_at(text, end + 1, ".")) end = skip(text, end + 1, digits);
  const std::size_t exponent = end + (is_at(text, end + 1, "+-") ? 2 : 1);
  if (is_at(text, end, "eE") && is_at(text, exponent, digits)) end = skip(text, exponent, digits);
  if (end > whole_end && is_at(text, end, "f")) ++end;
  return {end == whole_end ? Token::Kind::integer : Token::Kind::real,
          text.substr(start, end - start), start};
}

Token token_at(std::string_view text, std::size_t start) {
  if (is_at(text, start, digits)) return number_at(text, start);
  if (is_at(text, start, word_letters)) {
    return {Token::Kind::word, text.substr(start, skip(text, start, word_letters) - start), start};
  }
  if (is_at(text, start, "'\"")) {
    const std::size_t close = text.find(text[start], start + 1);
    if (close == std::string_view::npos) refuse_at(start, "this quote is never closed");
    return {Token::Kind::quoted, text.substr(start, close + 1 - start), start};
  }
  for (const std::string_view mark : {"...", "..=", "..", "->", "==", "!=", "<=", ">=", "&&"}) {
    if (text.substr(start).starts_with(mark)) return {Token::Kind::mark, mark, start};
  }
  if (text[start] < '!' || text[start] > '~') {
    refuse_at(start, "a signature is plain ASCII; retype this character");
  }
  return {Token::Kind::mark, text.substr(start, 1), start};
}

}  // namespace

Tokens::Tokens(std::string_view text) : text_(text) {
  if (text.size() > max_signature_length) {
    refuse_at(0, "a signature is at most {} characters long", max_signature_length);
  }
  for (std::size_t at = 0; (at = skip(text, at, " \t\r\n")) < text.size();
       at += tokens_.back().text.size()) {
    tokens_.push_back(token_at(text, at));
  }
  tokens_.push_back({.offset = text.size()});
}

Token Tokens::take() {
  const Token token = peek();
  if (token.kind != Token::Kind::end) ++next_;
  return token;
}

bool Tokens::take_if(std::string_view text) {
  if (!is(text)) return false;
  take();
  return true;
}

void Tokens::expect(std::string_view text, std::string_view wanted) {
  if (!take_if(text)) refuse(wanted);
}

Token Tokens::expect(Token::Kind kind, std::string_view wanted) {
  if (!is(kind)) refuse(wanted);
  return take();
}

void Tokens::refuse(std::string_view wanted) const {
  const std::string found = is(Token::Kind::end) ? "the end" : fmt::format("'{}'", peek().text);
  refuse_at(peek().offset, "found {} but expected {}", found, wanted);
}

std::string Tokens::text_since(std::size_t offset) const {
  SHAPEFUZZ_ASSERT(next_ > 0);
  const Token& last = tokens_[next_ - 1];
  return std::string(text_.substr(offset, last.offset + last.text.size() - offset));
}

}  // namespace shapefuzz
