// Splits a signature's text into tokens, and lets the parser read them from left to right.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace shapefuzz {

struct Token {
  enum class Kind : std::uint8_t { word, integer, real, quoted, mark, end };

  Kind kind = Kind::end;
  std::string_view text;
  std::size_t offset = 0;
};

// A cursor over the tokens. The text must outlive it. All mistakes are thrown as SignatureError.
class Tokens {
 public:
  explicit Tokens(std::string_view text);

  const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }
  bool is(std::string_view text, std::size_t ahead = 0) const { return peek(ahead).text == text; }
  bool is(Token::Kind kind, std::size_t ahead = 0) const { return peek(ahead).kind == kind; }
  Token take();
  bool take_if(std::string_view text);
  // These take the next token if it matches, and otherwise call refuse().
  void expect(std::string_view text, std::string_view wanted);
  Token expect(Token::Kind kind, std::string_view wanted);
  // Whether the next token begins a clause such as `where`. It looks ahead for `varying` and
  // `typical`, since a tensor or a symbol may have those names too.
  bool starts_clause() const {
    return is("where") || is("with") || (is("varying") && is(Token::Kind::word, 1) && is("=", 2)) ||
           (is("typical") && is(Token::Kind::word, 1) && is("in", 2));
  }

  // Reads `a, b, c` by calling `item` for each, and allows a trailing comma.
  template <class Item>
  void comma_separated(const Item& item) {
    do {
      item();
    } while (take_if(",") && !is(")") && !is("]") && !is(Token::Kind::end) && !starts_clause());
  }

  // Throws "found <the next token> but expected <wanted>".
  [[noreturn]] void refuse(std::string_view wanted) const;

  // Returns the text from `offset` to the end of the last token taken.
  std::string text_since(std::size_t offset) const;

 private:
  std::string_view text_;
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
};

}  // namespace shapefuzz
