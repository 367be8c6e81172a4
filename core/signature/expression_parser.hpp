// Reads the numbers, expressions and conditions of a signature, and collects its symbols.
#pragma once

#include "core/signature/signature.hpp"
#include "core/signature/tokens.hpp"

namespace shapefuzz {

class ExpressionParser {
 public:
  // New symbols and conditions are added to `signature`. Both arguments must outlive the parser.
  ExpressionParser(Tokens& tokens, Signature& signature) : tokens_(tokens), signature_(signature) {}

  // Whether an expression gives its symbols their values. It does in an input's shape and in an
  // attribute, but not in a range, an output or a clause.
  enum class Binds : bool { no, yes };

  Expression expression(Binds binds);
  // Reads `[a, b]`.
  std::vector<Expression> list(Binds binds);
  Number number(Binds binds);
  // Reads `low..high` or `low..=high`.
  ValueRange range();
  // These read a number that has no symbol in it. `what` names it in an error.
  int64_t constant(std::string_view what);
  double real_constant(std::string_view what);

  // Reads comparisons, which may be chained or joined by `and`. `0 < k <= 8` gives two conditions.
  void conditions();
  // Reads the `h in 8|56` of a `typical` clause.
  void typical_sizes();

  // Refuses a symbol that nothing gives a value, which is usually a misspelling.
  void check_symbols() const;
  // Refuses a symbol that is written only once. Call it, at the end, for the alternatives of an
  // attribute, where such a symbol is a word that lacks its quotes.
  void check_is_no_word(int symbol) const;

 private:
  struct SymbolUse {
    std::size_t first_offset = 0;
    // Whether a shape, an attribute or an equality gives the symbol its value.
    bool is_bound = false;
    int mentions = 0;
  };

  Expression sum();
  Expression product();
  Expression factor();
  Expression symbol(const Token& word);
  void comparisons(Expression left, std::size_t offset);
  std::vector<int64_t> listed_sizes();
  bool is_bound_by_equality(int symbol) const;

  Tokens& tokens_;
  Signature& signature_;
  std::vector<SymbolUse> uses_;
  Binds binds_ = Binds::no;
  int symbol_mentions_ = 0;
};

}  // namespace shapefuzz
