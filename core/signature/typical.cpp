#include "core/signature/typical.hpp"

namespace shapefuzz {
namespace {

TypicalSize extended(TypicalSize size, const Signature& signature, int symbol, int64_t value) {
  size.values.emplace_back(symbol, value);
  size.text += fmt::format("{}{} = {}", size.text.empty() ? "" : ", ",
                           signature.symbols[symbol].view(), value);
  return size;
}

}  // namespace

std::optional<Buffer<int64_t>> TypicalSize::complete(const SymbolSpace& space,
                                                     std::size_t symbol_count,
                                                     int64_t least) const {
  std::vector<Condition> wanted;
  for (int symbol = 0; symbol < symbol_count; ++symbol) {
    const auto given = std::ranges::find(values, symbol, &std::pair<int, int64_t>::first);
    const bool is_given = given != values.end();
    const int64_t value = is_given ? given->second : std::min(least, space.range_of(symbol).max);
    wanted.push_back({Expression::symbol(symbol),
                      is_given ? Comparison::equal : Comparison::at_least,
                      Expression::constant(value)});
  }
  std::optional<Buffer<int64_t>> solved = space.solve(wanted);
  if (solved && space.broken_by(*solved) != nullptr) solved.reset();
  return solved;
}

std::vector<TypicalSize> typical_sizes_of(const Signature& signature, const SymbolSpace& space) {
  const auto is_impossible = [&](const TypicalSize& size) {
    return !size.complete(space, signature.symbols.size(), 0);
  };
  std::vector<TypicalSize> singles;
  std::vector<TypicalSize> combinations(1);
  for (const auto& [symbol, values, offset] : signature.typical) {
    std::vector<TypicalSize> longer;
    for (const int64_t value : values) {
      singles.push_back(extended({}, signature, symbol, value));
      if (is_impossible(singles.back()))
        refuse_at(offset, "the conditions allow no case with {}", singles.back().text);
      for (const TypicalSize& shorter : combinations)
        longer.push_back(extended(shorter, signature, symbol, value));
    }
    combinations = std::move(longer);
    if (singles.size() + combinations.size() > max_typical_sizes)
      refuse_at(offset, "there are at most {} typical sizes, counting their combinations",
                max_typical_sizes);
  }
  if (signature.typical.size() < 2) return singles;
  std::erase_if(combinations, is_impossible);
  singles.insert(singles.end(), combinations.begin(), combinations.end());
  return singles;
}

}  // namespace shapefuzz
