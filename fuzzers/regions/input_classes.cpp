#include "fuzzers/regions/input_classes.hpp"

namespace shapefuzz {

using enum Clause::Test;

InputClasses::InputClasses(const Contract& contract)
    : contract_(contract),
      typical_(typical_sizes_of(contract.signature(), contract.symbols())),
      features_(features_of(contract)),
      is_for_safety_only_(contract.declared().safety_only) {
  const std::size_t count = described_inputs(contract);
  const std::string first = contract.input_name(0, count).str();
  for (int symbol = 0; symbol < contract.signature().symbols.size(); ++symbol) {
    const DimRange range = contract.symbols().range_of(symbol);
    const auto& listed = contract.symbols().listed_for(symbol);
    // A list such as 0|5 rules out 1, though its range does not. A step of 2 says so.
    const bool skips_one = !listed.empty() && std::ranges::count(listed, 1) == 0;
    add_size(contract.signature().symbols[symbol].str(), {range.min, range.max},
             skips_one ? 2 : range.step);
    for (const int64_t value : listed) {
      if (value > 1) add(contract.signature().symbols[symbol].str(), equal, value, true);
    }
  }
  if (contract.signature().has_free_shapes()) add_size("size(" + first + ")", {0, max_elements}, 1);

  const DTypeSet dtypes = contract.dtypes_at(0, count);
  for (int index = 0; index < dtypes.size(); ++index)
    add("dtype", equal, static_cast<int>(dtypes[index]), true);
  for (std::size_t position = 0; position < count; ++position) {
    const TensorSpec* spec = contract.tensor_at(position);
    if (spec == nullptr || contract.op().input_at(position, count).parameter != Parameter::none)
      continue;
    const std::string name = contract.input_name(position, count).str();
    const DTypeSet types = contract.dtypes_at(position, count);
    const auto has = [&](auto test) { return !(types & DTypeSet::where(test)).empty(); };
    if (spec->may_hold_nan() &&
        has([](const DTypeInfo& info) { return info.specials != Specials::none; }))
      add("has_nan(" + name + ")", equal, 1, false);
    if (!spec->finite && !spec->range &&
        has([](const DTypeInfo& info) { return info.specials == Specials::ieee; }))
      add("has_infinity(" + name + ")", equal, 1, false);
    if (!spec->dims || !spec->dims->empty()) add("strided(" + name + ")", equal, 1, true);
    add("offset(" + name + ")", at_least, 1, true);
  }
  for (const TensorSpec& output : contract.signature().outputs)
    add("strided(" + output.name.str() + ")", equal, 1, true);
}

const Feature* InputClasses::find(const std::string& name) const {
  const auto found = std::ranges::find(features_, name, &Feature::key);
  return found == features_.end() ? nullptr : &*found;
}

// Adds a class, unless the target lacks the feature. For example, a target that takes only f32 has
// no "dtype" feature.
void InputClasses::add(const std::string& feature, Clause::Test test, int64_t value,
                       bool needs_evidence) {
  constexpr std::size_t max_classes = 8 * sizeof(CheckedInputs::classes);  // One bit for each.
  if (const Feature* found = find(feature); found != nullptr && classes_.size() < max_classes)
    classes_.push_back({found->clause(test, value), found->of, needs_evidence});
}

// Adds the classes "is 0" and "is 1" where the range allows them, and tracks the largest value.
void InputClasses::add_size(const std::string& feature, IntegerRange range, int64_t step) {
  for (const int64_t size : {0, 1}) {
    if (range.contains(size) && (size - range.low) % step == 0) add(feature, equal, size, false);
  }
  const Feature* found = find(feature);
  if (found != nullptr && sizes_.size() < CheckedInputs().largest.size()) sizes_.push_back(*found);
}

bool InputClasses::is_checked_by(const Verdict& verdict) const {
  const bool has_run = verdict.outcome == Outcome::passed || verdict.outcome == Outcome::undecided;
  return verdict.has_failed() || verdict.evidence > 0 ||
         (is_for_safety_only_ && has_run && !verdict.is_empty &&
          verdict.case_class != CaseClass::invalid);
}

void InputClasses::mark(const Case& c, const Verdict& verdict, CheckedInputs& checked) const {
  const bool is_checked = is_checked_by(verdict) && c.input(0).size() > 0;
  for (std::size_t index = 0; index < classes_.size(); ++index) {
    const InputClass& input_class = classes_[index];
    if ((checked.classes >> index & 1) != 0 || (input_class.needs_evidence && !is_checked))
      continue;
    if (meets(input_class.clause, input_class.read(c)))
      checked.classes |= std::uint64_t{1} << index;
  }
  if (!is_checked) return;
  ++checked.cases;
  for (std::size_t index = 0; index < typical_.size(); ++index) {
    const auto is_met = [&](const auto& wanted) {
      return called_size(c, contract_.signature().symbols[wanted.first]) == wanted.second;
    };
    if (std::ranges::all_of(typical_[index].values, is_met)) checked.typical.set(index);
  }
  for (std::size_t index = 0; index < sizes_.size(); ++index)
    checked.largest[index] = std::max(checked.largest[index], sizes_[index].of(c));
}

bool InputClasses::lacks_typical_size(const CheckedInputs& checked) const {
  for (std::size_t index = 0; index < typical_.size(); ++index) {
    if (typical_[index].values.size() == 1 && !checked.typical[index]) return true;
  }
  return false;
}

void InputClasses::summarize(const CheckedInputs& checked, TargetSummary& summary) const {
  for (std::size_t index = 0; index < classes_.size(); ++index) {
    if ((checked.classes >> index & 1) == 0)
      summary.unreached.push_back(classes_[index].clause.text);
  }
  for (std::size_t index = 0; index < sizes_.size(); ++index)
    summary.largest.emplace_back(sizes_[index].key, checked.largest[index]);
  for (std::size_t index = 0; index < typical_.size(); ++index)
    summary.typical.emplace_back(typical_[index].text, checked.typical[index]);
}

}  // namespace shapefuzz
