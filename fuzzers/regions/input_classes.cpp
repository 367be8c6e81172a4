#include "fuzzers/regions/input_classes.hpp"

namespace shapefuzz {

using enum Clause::Test;

Edges::Edges(const Contract& contract) : traits_(traits_of(contract)) {
  const std::size_t count = described_inputs(contract);
  const std::string first = contract.input_name(0, count).str();
  for (int symbol = 0; symbol < contract.signature().symbols.size(); ++symbol) {
    const DimRange range = contract.symbols().range_of(symbol);
    add_sizes(contract.signature().symbols[symbol].str(), {range.min, range.max}, range.step);
  }
  if (contract.signature().is_open()) add_sizes("size(" + first + ")", {0, max_elements}, 1);

  const DTypeSet dtypes = contract.dtypes_at(0, count);
  for (int index = 0; index < dtypes.size(); ++index)
    add("dtype", equal, static_cast<int>(dtypes[index]));
  for (std::size_t position = 0; position < count; ++position) {
    const TensorSpec* spec = contract.tensor_at(position);
    if (spec == nullptr || contract.op().input_at(position, count).parameter != Parameter::none)
      continue;
    const std::string name = contract.input_name(position, count).str();
    if (!spec->finite && !spec->range) {
      add(name + " holds NaN", equal, 1);
      add(name + " holds an infinity", equal, 1);
    }
    if (!spec->dims || !spec->dims->empty()) add(name + " is not dense", equal, 1);
    add("offset(" + name + ")", at_least, 1);
  }
}

// A trait that the target does not have, such as the dtype of one that takes only f32, is no edge.
void Edges::add(const std::string& trait, Clause::Test test, int64_t value) {
  const auto found = std::ranges::find(traits_, trait, &Trait::name);
  if (found != traits_.end() && edges_.size() < 64)
    edges_.push_back({found->clause(test, value), found->of});
}

void Edges::add_sizes(const std::string& trait, IntegerRange range, int64_t step) {
  for (const int64_t size : {0, 1}) {
    if (range.contains(size) && (size - range.low) % step == 0) add(trait, equal, size);
  }
  for (const int64_t size : {1025, 65537}) {
    if (range.high >= size) add(trait, at_least, size);
  }
}

void Edges::mark(const Case& c, std::uint64_t& reached) const {
  for (std::size_t index = 0; index < edges_.size(); ++index) {
    if ((reached >> index & 1) != 0) continue;
    if (meets(edges_[index].clause, edges_[index].read(c))) reached |= std::uint64_t{1} << index;
  }
}

std::vector<std::string> Edges::missing_from(std::uint64_t reached) const {
  std::vector<std::string> missing;
  for (std::size_t index = 0; index < edges_.size(); ++index) {
    if ((reached >> index & 1) == 0) missing.push_back(edges_[index].clause.text);
  }
  return missing;
}

}  // namespace shapefuzz
