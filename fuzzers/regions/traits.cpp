#include "fuzzers/regions/traits.hpp"

namespace shapefuzz {
namespace {

using Scale = Trait::Scale;

class TraitList {
 public:
  explicit TraitList(const Contract& contract) : contract_(contract) {}

  std::vector<Trait> build() {
    add_symbols();
    add_attributes();
    for_each_input([&] { add_shape(); });
    for_each_input([&] { add_layout_and_type(); });
    add_relations();
    for_each_input([&] { add_values(); });
    return std::move(traits_);
  }

 private:
  template <class Add>
  void for_each_input(const Add& add) {
    const std::size_t count = std::max(contract_.input_count(), contract_.op().inputs.size());
    for (input_ = 0; input_ < count; ++input_) {
      name_ = contract_.input_name(input_, count).str();
      definition_ = &contract_.op().input_at(input_, count);
      dtypes_ = contract_.dtypes_at(input_, count);
      const AttributeSpec* parameter = contract_.parameter_at(input_);
      if (contract_.tensor_at(input_) != nullptr ||
          (parameter != nullptr && parameter->options.size() != 1))
        add();
    }
  }

  // A trait of the current input.
  template <class Read>
  void add(std::string name, Scale scale, Read read, std::vector<std::string> words = {}) {
    const auto of = [input = input_, read](const Case& c) -> int64_t {
      return c.has_input(input) ? read(c.input(input)) : no_value;
    };
    traits_.push_back({std::move(name), scale, of, std::move(words)});
  }

  template <class Test>
  void add_holds(std::string_view what, std::string_view absence, Test test) {
    const auto holds = [test](const Tensor& tensor) {
      for (int64_t position = 0, size = tensor.size(); position < size; ++position) {
        if (test(tensor.real(position), tensor.dtype)) return true;
      }
      return false;
    };
    add(fmt::format("{} holds {}", name_, what), Scale::flag, holds,
        {fmt::format("{} holds no {}", name_, absence)});
  }

  void add_symbols() {
    for (const Name symbol : contract_.signature().symbols) {
      traits_.push_back(
          {symbol.str(), Scale::size, [symbol](const Case& c) { return *c.symbols.find(symbol); }});
    }
  }

  void add_attributes() {
    for (const AttributeDefinition& definition : contract_.op().attributes) {
      const AttributeSpec* spec = contract_.attribute(definition.name);
      if (spec == nullptr || spec->options.size() == 1) continue;
      const auto of = [&definition](const Case& c) -> int64_t {
        const Attribute* value = c.attrs.find(definition.name);
        if (value == nullptr) return no_value;
        if (definition.type == AttributeType::integer) return std::get<int64_t>(*value);
        if (definition.type == AttributeType::text)
          return std::ranges::find(definition.words, to_text(*value)) - definition.words.begin();
        if (definition.type == AttributeType::real) return *value != definition.default_value;
        const auto& list = std::get<Buffer<int64_t>>(*value);
        return list.empty() ? no_value : std::ranges::max(list);
      };
      const std::string name = definition.name.str();
      switch (definition.type) {
        case AttributeType::integer: traits_.push_back({name, Scale::size, of}); break;
        case AttributeType::text:
          traits_.push_back({name, Scale::category, of, definition.words});
          break;
        case AttributeType::real:
          traits_.push_back(
              {name + " is not its default", Scale::flag, of, {name + " is its default"}});
          break;
        default: traits_.push_back({"max(" + name + ")", Scale::amount, of});
      }
    }
  }

  void add_shape() {
    if (definition_->optional) {
      traits_.push_back({name_ + " is given",
                         Scale::flag,
                         [input = input_](const Case& c) { return c.has_input(input); },
                         {name_ + " is left out"}});
    }
    add(name_ + " is empty", Scale::flag, [](const Tensor& tensor) { return tensor.size() == 0; },
        {name_ + " is not empty"});
    if (contract_.signature().is_open() && definition_->parameter == Parameter::none) {
      add("rank(" + name_ + ")", Scale::size, [](const Tensor& tensor) { return tensor.rank(); });
      for (const int axis : {-1, 0, 1, -2, 2}) {
        add(fmt::format("{}.shape[{}]", name_, axis), Scale::size, [axis](const Tensor& tensor) {
          const std::optional<int> normalized = normalize_axis(axis, tensor.rank());
          return normalized ? tensor.dim(*normalized) : no_value;
        });
      }
      if (input_ == 0 && contract_.op().find_attribute("axis") != nullptr) {
        traits_.push_back({name_ + ".shape[axis]", Scale::size, [](const Case& c) {
                             const std::optional<int> axis =
                                 normalize_axis(c.attr("axis"), c.input(0).rank());
                             return axis ? c.input(0).dim(*axis) : no_value;
                           }});
      }
    }
    add("size(" + name_ + ")", Scale::size, [](const Tensor& tensor) { return tensor.size(); });
  }

  void add_layout_and_type() {
    if (dtypes_.size() > 1) {
      add(
          input_ == 0 ? "dtype" : "dtype of " + name_, Scale::category,
          [](const Tensor& tensor) { return static_cast<int>(tensor.dtype); }, all_types.names());
    }
    const TensorSpec* spec = contract_.tensor_at(input_);
    if (spec != nullptr && spec->strided) {
      add(name_ + " is not dense", Scale::flag,
          [](const Tensor& tensor) { return !tensor.is_dense(); }, {name_ + " is dense"});
      for (const int axis : {-1, 0}) {
        add(fmt::format("stride({}, {})", name_, axis), Scale::size, [axis](const Tensor& tensor) {
          return tensor.rank() == 0 ? no_value
                                    : tensor.strides()[*normalize_axis(axis, tensor.rank())];
        });
      }
    }
    if (spec != nullptr && spec->unaligned)
      add("offset(" + name_ + ")", Scale::size,
          [](const Tensor& tensor) { return tensor.layout.offset; });
  }

  void add_relations() {
    const std::vector<Name>& symbols = contract_.signature().symbols;
    for (auto a = symbols.begin(); a != symbols.end(); ++a) {
      for (auto b = a + 1; b != symbols.end(); ++b) {
        const auto difference = [a = *a, b = *b](const Case& c) {
          return *c.symbols.find(a) - *c.symbols.find(b);
        };
        const auto product = [a = *a, b = *b](const Case& c) {
          return *c.symbols.find(a) * *c.symbols.find(b);
        };
        traits_.push_back(
            {a->str() + " - " + b->str(), Scale::difference, difference, {a->str(), b->str()}});
        traits_.push_back({a->str() + " * " + b->str(), Scale::size, product});
      }
    }
    if (contract_.declared().in_place == InPlace::sometimes) {
      traits_.push_back({"it runs in place",
                         Scale::flag,
                         [](const Case& c) { return c.variant(in_place_variant); },
                         {"it does not run in place"}});
    }
    if (contract_.declared().validates || contract_.abilities().infers_shapes) {
      const auto is_invalid = [&op = contract_.op()](const Case& c) {
        return op.infer(c).ruling.is_invalid();
      };
      traits_.push_back(
          {"the shapes are invalid", Scale::flag, is_invalid, {"the shapes are valid"}});
    }
  }

  void add_values() {
    if (dtypes_.size() == 1 && dtypes_.contains(DType::boolean)) {
      add_holds("true", "true", [](double value, DType) { return value != 0; });
      add_holds("false", "false", [](double value, DType) { return value == 0; });
      return;
    }
    if (!(dtypes_ & float_types).empty()) {
      add_holds("NaN", "NaN", [](double value, DType) { return std::isnan(value); });
      add_holds("an infinity", "infinity", [](double value, DType) { return std::isinf(value); });
      add_holds("a subnormal", "subnormal", [](double value, DType dtype) {
        return value != 0 && std::fabs(value) < format_of(dtype).smallest_normal;
      });
      add_holds("a fraction", "fraction", [](double value, DType) {
        return std::isfinite(value) && value != std::trunc(value);
      });
    }
    add_holds("0", "0", [](double value, DType) { return value == 0; });
    add_holds("a negative value", "negative value", [](double value, DType) { return value < 0; });
    for (const double sign : {1, -1}) {
      add(fmt::format("{}({})", sign > 0 ? "max" : "min", name_), Scale::amount,
          [sign](const Tensor& tensor) {
            double extreme = -INFINITY;
            for (int64_t position = 0, size = tensor.size(); position < size; ++position)
              extreme = std::fmax(extreme, sign * tensor.real(position));
            return tensor.size() == 0
                       ? no_value
                       : static_cast<int64_t>(sign * std::floor(std::clamp(extreme, -1e18, 1e18)));
          });
    }
  }

  const Contract& contract_;
  std::vector<Trait> traits_;
  std::size_t input_ = 0;
  std::string name_;
  const InputDefinition* definition_ = nullptr;
  DTypeSet dtypes_;
};

std::string text_of(const Trait& trait, Clause::Test test, int64_t value) {
  using enum Clause::Test;
  if (trait.scale == Scale::flag)
    return (test == equal) == (value == 1) ? trait.name : trait.words[0];
  if (trait.scale == Scale::category)
    return fmt::format("{} is {}{}", trait.name, test == equal ? "" : "not ", trait.words[value]);
  if (test == multiple_of || test == not_multiple_of)
    return fmt::format("{} % {} {} 0", trait.name, value, test == multiple_of ? "==" : "!=");

  // "cols > 32" says more than "cols >= 33": an odd threshold is given from its other side.
  const bool is_strict = (test == at_least || test == at_most) && value % 2 != 0;
  const char* sign = test == equal      ? "=="
                     : test == unequal  ? "!="
                     : test == at_least ? (is_strict ? ">" : ">=")
                                        : (is_strict ? "<" : "<=");
  if (trait.scale == Scale::difference)
    return fmt::format("{} {} {}", trait.words[0], sign, trait.words[1]);
  if (is_strict && trait.scale == Scale::amount)
    return fmt::format("{} {}= {}", trait.name, sign, value);
  return fmt::format("{} {} {}", trait.name, sign,
                     !is_strict         ? value
                     : test == at_least ? value - 1
                                        : value + 1);
}

}  // namespace

Clause Trait::clause(Clause::Test test, int64_t value) const {
  return {name, test, value, text_of(*this, test, value)};
}

std::vector<Trait> traits_of(const Contract& contract) { return TraitList(contract).build(); }

Region::Region(Rule rule, const std::vector<Trait>& traits) : rule_(std::move(rule)) {
  for (const std::vector<Clause>& clauses : rule_.alternatives) {
    for (const Clause& clause : clauses) {
      const auto trait = std::ranges::find(traits, clause.trait, &Trait::name);
      readers_.push_back(trait != traits.end() ? trait->of : [](const Case&) { return no_value; });
    }
  }
}

bool Region::contains(const Case& c) const {
  auto reader = readers_.begin();
  for (const std::vector<Clause>& clauses : rule_.alternatives) {
    bool all_hold = true;
    for (const Clause& clause : clauses) {
      const int64_t value = all_hold ? (*reader)(c) : no_value;
      all_hold = value != no_value && clause.holds_for(value);
      ++reader;
    }
    if (all_hold) return true;
  }
  return false;
}

}  // namespace shapefuzz
