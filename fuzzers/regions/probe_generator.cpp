#include "fuzzers/regions/probe_generator.hpp"

#include <memory>

#include "fuzzers/generate/edits.hpp"
#include "fuzzers/generate/generate.hpp"
#include "fuzzers/generate/random_source.hpp"
#include "fuzzers/regions/plain_data.hpp"
#include "oracles/contract/admission.hpp"

namespace shapefuzz {
namespace {

// Failures are kept whole to draw neighbours from, so their number is limited to save memory.
constexpr std::size_t max_kept_failures = 200;

// Returns the product of the symbols, counting 0 as 1.
double product_of(SymbolValues symbols) {
  double product = 1;
  for (const int64_t value : symbols) product *= static_cast<double>(std::max<int64_t>(value, 1));
  return product;
}

}  // namespace

ProbeGenerator::ProbeGenerator(const Contract& contract, const Case& smallest,
                               const Recording& choices)
    : contract_(&contract),
      random_(0),
      failing_{smallest},
      volume_(std::max<int64_t>(4 * smallest.input_elements(), 1024)) {
  if (!choices.empty()) failing_choices_.push_back(values_of(choices));
  // If most cases fail, the ones that pass most likely have round dims, so try those early.
  const Buffer<int64_t> symbols = contract.symbol_values(smallest);
  for (const int64_t width : {64, 8, 2}) {
    for (std::size_t symbol = 0; symbol < symbols.size(); ++symbol)
      queue_symbol(smallest, symbol, (symbols[symbol] / width + 1) * width);
  }
  probe_tradeoffs();
}

// Whether a case with these symbols is small enough to run. This is checked before the case is
// built, since resizing allocates and fills its tensors.
bool ProbeGenerator::is_small_enough(SymbolValues symbols) const {
  return product_of(symbols) <=
         std::max(16.0 * static_cast<double>(volume_),
                  4 * product_of(contract_->symbol_values(failing_.front())));
}

// Queues a copy of `c` with one symbol changed, unless the value is negative, unchanged or too
// large.
void ProbeGenerator::queue_symbol(const Case& c, std::size_t symbol, int64_t value) {
  Buffer<int64_t> symbols = contract_->symbol_values(c);
  if (value < 0 || std::exchange(symbols[symbol], value) == value || !is_small_enough(symbols))
    return;
  queue_.emplace_back([contract = contract_, c, symbols] {
    return with_symbols(*contract, c, symbols, Keep::head);
  });
}

std::optional<Case> ProbeGenerator::admitted(std::optional<Case> c) const {
  if (!c || find_violation(*contract_, *c)) return std::nullopt;
  return c;
}

std::optional<Case> ProbeGenerator::drawn(ChoiceSource& source) {
  Choices choose(source);
  std::optional<Case> c = generate(*contract_, choose);
  last_choices_ = values_of(choose.recording());
  return c;
}

std::optional<Case> ProbeGenerator::fresh() {
  const std::array<int64_t, 5> volumes = {16, 128, 128, 1024, std::max<int64_t>(volume_, 8192)};
  RandomSource source(random_, volumes[random_.below(volumes.size())]);
  return drawn(source);
}

const Case& ProbeGenerator::random_failure() {
  return failing_[random_.chance(25) ? 0 : random_.below(failing_.size())];
}

// Draws a replacement for a dim: a nearby value, a tiny one, one at or just past a multiple of a
// vector width, or any value up to about twice the dim.
int64_t ProbeGenerator::near_dim(int64_t dim) {
  const int64_t roll = random_.between(0, 99);
  if (roll < 45) return std::max<int64_t>(dim + random_.between(-3, 9), 0);
  if (roll < 60) return random_.between(0, 3);
  if (roll < 75)
    return (int64_t{1} << random_.between(2, 8)) * random_.between(1, 3) +
           random_.between(0, 3) / 3;
  return random_.between(0, 2 * dim + 16);
}

std::optional<Case> ProbeGenerator::near_a_failure() {
  last_choices_.clear();
  if (!failing_choices_.empty() &&
      random_.chance(contract_->signature().has_free_shapes() ? 60 : 30)) {
    MutatingSource source(failing_choices_[random_.below(failing_choices_.size())], random_,
                          volume_);
    return drawn(source);
  }
  const Case& parent = random_failure();
  if (!parent.symbols.empty()) {
    Buffer<int64_t> symbols = contract_->symbol_values(parent);
    do {
      int64_t& changed = symbols[random_.below(symbols.size())];
      changed = near_dim(changed);
    } while (random_.chance(30));
    if (!is_small_enough(symbols)) return std::nullopt;
    return admitted(with_symbols(*contract_, parent, symbols, Keep::head));
  }
  if (!contract_->signature().has_free_shapes() || parent.input(0).rank() == 0) return std::nullopt;
  const int64_t dim = parent.input(0).dim(random_.between(0, parent.input(0).rank() - 1));
  std::vector<DimPlace> places = places_of(*contract_, parent, dim);
  if (random_.chance(50)) std::erase_if(places, [&](DimPlace) { return random_.chance(50); });
  const int64_t changed = near_dim(dim);
  if (!is_small_enough(Buffer<int64_t>(places.size(), changed))) return std::nullopt;
  return admitted(with_dims(*contract_, parent, places, changed, Keep::head));
}

std::optional<Case> ProbeGenerator::with_other_values() {
  last_choices_.clear();
  Case c = random_failure();
  const auto input = static_cast<int>(random_.below(c.inputs.size()));
  if (!is_data(*contract_, c, input) || c.input(input).size() == 0) return std::nullopt;
  const double factor =
      std::exp2(random_.normal() * (random_.chance(50) ? 0.3 : 3)) * (random_.chance(15) ? -1 : 1);
  const int64_t changed_position = random_.between(0, c.input(input).size() - 1);
  const bool changes_one = random_.chance(40);
  edit_values(*contract_, c, input, [&](double value, int64_t position) {
    return !changes_one                   ? value * factor
           : position == changed_position ? std::round(4 * random_.normal())
                                          : value;
  });
  return admitted(std::move(c));
}

std::optional<Case> ProbeGenerator::next(bool varies_values) {
  if (!queue_.empty()) {
    last_choices_.clear();
    std::optional<Case> c = queue_.front()();
    queue_.pop_front();
    return admitted(std::move(c));
  }
  if (varies_values && random_.chance(25)) return with_other_values();
  return random_.chance(45) ? fresh() : near_a_failure();
}

void ProbeGenerator::note_failure(const Case& c) {
  if (c.input_elements() <= volume_ && failing_.size() < max_kept_failures) failing_.push_back(c);
  if (!last_choices_.empty()) failing_choices_.push_back(std::exchange(last_choices_, {}));
}

void ProbeGenerator::probe_around(const Case& passing) {
  const Buffer<int64_t> symbols = contract_->symbol_values(passing);
  const Buffer<int64_t> smallest = contract_->symbol_values(failing_.front());
  for (std::size_t symbol = 0; symbol < symbols.size(); ++symbol) {
    const int64_t value = symbols[symbol];
    for (const int64_t near : {2 * value, 3 * value, value / 2, value + 1, smallest[symbol]})
      queue_symbol(passing, symbol, near);
  }
}

// Queues cases that halve one large symbol and raise another. Shrinking moves all of a product or a
// sum into one symbol, so `h * w > 512` first looks like `w > 512`. These cases tell the two apart.
void ProbeGenerator::probe_tradeoffs() {
  constexpr int64_t min_large = 8;
  const auto shared = std::make_shared<const Case>(failing_.front());
  const Buffer<int64_t> symbols = contract_->symbol_values(*shared);
  for (std::size_t lowered = 0; lowered < symbols.size(); ++lowered) {
    for (std::size_t raised = 0; raised < symbols.size(); ++raised) {
      if (lowered == raised || symbols[lowered] < min_large) continue;
      const int64_t half = symbols[lowered] / 2;
      for (const int64_t value : {3 * symbols[raised], symbols[raised] + half + 2}) {
        Buffer<int64_t> traded = symbols;
        traded[lowered] = half;
        traded[raised] = value;
        if (!is_small_enough(traded)) continue;
        queue_.emplace_front([contract = contract_, shared, traded] {
          return with_symbols(*contract, *shared, traded, Keep::head);
        });
      }
    }
  }
}

// Queues cases that lower one symbol by 1 and raise another, so that their product grows. The
// smallest case fits a threshold on the product as well as it fits one on each factor, and these
// cases tell the two apart.
void ProbeGenerator::probe_factors() {
  const Case& smallest = failing_.front();
  const Buffer<int64_t> symbols = contract_->symbol_values(smallest);
  for (std::size_t lowered = 0; lowered < symbols.size(); ++lowered) {
    for (std::size_t raised = 0; raised < symbols.size(); ++raised) {
      if (lowered == raised || symbols[lowered] <= 2 || symbols[raised] <= 2) continue;
      Buffer<int64_t> traded = symbols;
      --traded[lowered];
      traded[raised] += traded[raised] / traded[lowered] + 2;
      queue_.emplace_front([contract = contract_, smallest, traded] {
        return with_symbols(*contract, smallest, traded, Keep::head);
      });
    }
  }
}

void ProbeGenerator::probe_boundaries(const Rule& rule, const std::vector<Feature>& features) {
  const std::vector<Name>& symbols = contract_->signature().symbols;
  for (const std::vector<Clause>& clauses : rule.alternatives) {
    for (const Clause& clause : clauses) {
      const auto symbol = static_cast<std::size_t>(
          std::ranges::find(symbols, Name::of(clause.feature)) - symbols.begin());
      const auto feature = std::ranges::find(features, clause.feature, &Feature::key);
      if (feature != features.end() && feature->is_product &&
          !std::exchange(has_probed_factors_, true))
        probe_factors();
      if (symbol == symbols.size()) continue;
      const Case& parent = random_failure();
      const int64_t value = contract_->symbol_values(parent)[symbol];
      if (clause.modulus != 0) {
        // Two consecutive multiples tell the modulus from its double, and a half step tells it from
        // its half.
        const int64_t multiple = (value / clause.modulus + random_.between(0, 3)) * clause.modulus;
        for (const int64_t step : {int64_t{0}, clause.modulus, clause.modulus / 2})
          queue_symbol(parent, symbol, multiple + step + clause.value);
        continue;
      }
      for (const int64_t near : {clause.value - 1, clause.value + 1, clause.value, 2 * clause.value,
                                 clause.value - random_.between(0, std::abs(clause.value) / 2)})
        queue_symbol(parent, symbol, near);
    }
  }
}

}  // namespace shapefuzz
