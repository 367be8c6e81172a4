// Looks up a case's symbols, and words the errors for a missing symbol or input.

#include "oracles/custom/symbol_values.hpp"

#include "support/base/error.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {

Buffer<int64_t> symbol_values(const Signature& signature, const Case& c) {
  Buffer<int64_t> values;
  values.reserve(signature.symbols.size());
  for (const Name symbol : signature.symbols) {
    const int64_t* value = c.symbols.find(symbol);
    values.push_back(value == nullptr ? -1 : *value);
  }
  return values;
}

void refuse_symbol(const Case& c, const char* name) {
  std::vector<std::string> names;
  for (const auto& entry : c.symbols) names.push_back(entry.first.str());
  fail("call[\"{0}\"]: the signature has no symbol '{0}'; {1}", name, suggest(name, names));
}

void refuse_left_out(std::string_view name) {
  fail("'{0}' is left out of this case; ask call.has(\"{0}\") first", name);
}

}  // namespace shapefuzz
