#include "fuzzers/regions/features.hpp"

#include "core/case/large.hpp"
#include "fuzzers/regions/layout_features.hpp"
#include "fuzzers/regions/reals.hpp"
#include "oracles/contract/attribute_options.hpp"

namespace shapefuzz {
namespace {

using Scale = Feature::Scale;

// Builds the list of features. The number that follows each Scale below is the feature's
// complexity, in bits.
class FeatureList {
 public:
  explicit FeatureList(const Contract& contract) : contract_(contract) {}

  std::vector<Feature> build() {
    add_symbols();
    add_powers_of_two();
    for (const AttributeDefinition& definition : contract_.op().attributes)
      add_attribute(definition);
    for (const AttributeSpec& spec : contract_.signature().attributes) add_real_in_range(spec);
    for_each_input([&] {
      if (!contract_.is_derived(input_)) add_shape();
    });
    for_each_input([&] {
      if (!contract_.is_derived(input_)) add_type();
      add_layout_features(contract_, {input_}, features_);
    });
    for (int output = 0; output < contract_.signature().outputs.size(); ++output)
      add_layout_features(contract_, {output, true}, features_);
    add_relations();
    add_combinations();
    add_call_options();
    for_each_input([&] {
      if (!contract_.is_computed(input_)) add_value_features(contract_, input_, features_);
    });
    return std::move(features_);
  }

 private:
  // Calls `add` for each input that can differ between cases, with `input_`, `name_`, `definition_`
  // and `dtypes_` describing that input.
  template <class Add>
  void for_each_input(const Add& add) {
    const std::size_t count = described_inputs(contract_);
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

  // Adds a feature that `read` computes from the current input.
  template <class Read>
  void add(std::string key, Scale scale, double complexity, Read read,
           std::vector<std::string> words = {}) {
    const auto of = [input = input_, read](const Case& c) -> int64_t {
      return c.has_input(input) ? read(c.input(input)) : no_value;
    };
    features_.push_back({std::move(key), scale, complexity, of, std::move(words)});
  }

  void add_symbols() {
    for (const Name symbol : contract_.signature().symbols)
      features_.push_back({symbol.str(), Scale::size, 2,
                           [symbol](const Case& c) { return called_size(c, symbol); }});
  }

  // A Triton block has a power of two of lanes, so any other size leaves some of them masked.
  void add_powers_of_two() {
    for (const Name symbol : contract_.signature().symbols) {
      const auto of = [symbol](const Case& c) -> int64_t {
        const int64_t size = called_size(c, symbol);
        return size <= 0
                   ? no_value
                   : static_cast<int64_t>(std::has_single_bit(static_cast<std::uint64_t>(size)));
      };
      features_.push_back(
          {"is_power_of_two(" + symbol.str() + ")",
           Scale::flag,
           8,
           of,
           {symbol.str() + " is a power of two", symbol.str() + " is not a power of two"}});
    }
  }

  void add_attribute(const AttributeDefinition& definition) {
    const AttributeSpec* spec = contract_.attribute(definition.name);
    if (spec == nullptr || spec->options.size() == 1) return;
    const auto add_reading = [&](std::string key, Scale scale, const auto& read,
                                 std::vector<std::string> words = {}) {
      const auto of = [&definition, read](const Case& c) -> int64_t {
        const Attribute* value = c.attrs.find(definition.name);
        return value == nullptr ? no_value : read(*value);
      };
      features_.push_back({std::move(key), scale, 3, of, std::move(words)});
    };
    const std::string name = definition.name.str();
    switch (definition.type) {
      case AttributeType::integer:
        return add_reading(name, Scale::count,
                           [](const Attribute& value) { return std::get<int64_t>(value); });
      case AttributeType::text:
        return add_reading(
            name, Scale::category,
            [&words = definition.words](const Attribute& value) {
              return std::ranges::find(words, to_text(value)) - words.begin();
            },
            definition.words);
      case AttributeType::real: {
        // A real attribute is described only by whether it has its usual value.
        const Attribute usual =
            spec->options.empty()
                ? definition.default_value.value_or(0.0)
                : *convert(spec->options.front()
                               .evaluate(Buffer<int64_t>(contract_.signature().symbols.size(), 1))
                               .value_or(0.0),
                           definition.type);
        return add_reading(name + " != " + to_text(usual), Scale::flag,
                           [usual](const Attribute& value) { return value != usual; },
                           {name + " != " + to_text(usual), name + " == " + to_text(usual)});
      }
      case AttributeType::integers:
        for (const bool is_max : {true, false}) {
          add_reading((is_max ? "max(" : "min(") + name + ")", Scale::amount,
                      [is_max](const Attribute& value) {
                        const auto& list = std::get<Buffer<int64_t>>(value);
                        return list.empty() ? no_value
                               : is_max     ? std::ranges::max(list)
                                            : std::ranges::min(list);
                      });
        }
    }
  }

  void add_real_in_range(const AttributeSpec& spec) {
    if (spec.options.empty() || spec.options.front().range() == nullptr) return;
    features_.push_back(
        {spec.name.str(), Scale::real, 3, [&op = contract_.op(), &spec](const Case& c) {
           return ordinal_of(std::get<double>(*stated_value(op, c, spec.name)));
         }});
  }

  void add_shape() {
    if (definition_->optional) {
      features_.push_back({"given(" + name_ + ")",
                           Scale::flag,
                           3,
                           [input = input_](const Case& c) { return c.has_input(input); },
                           {name_ + " is given", name_ + " is left out"}});
    }
    add("empty(" + name_ + ")", Scale::flag, 5,
        [](const Tensor& tensor) { return tensor.size() == 0; },
        {name_ + " is empty", name_ + " is not empty"});
    if (contract_.signature().has_free_shapes() && definition_->parameter == Parameter::none)
      add_open_shape();
    // With symbols, a product of the few that matter says more than the total size does, so the
    // size costs more.
    add("size(" + name_ + ")", Scale::size, contract_.signature().has_free_shapes() ? 5 : 9,
        [](const Tensor& tensor) { return tensor.size(); });
    features_.back().is_product = true;
  }

  // Adds the rank and dims of the current input, for shapes written [...], which have no symbols.
  void add_open_shape() {
    add("rank(" + name_ + ")", Scale::count, 4, [](const Tensor& tensor) { return tensor.rank(); });
    // The last axis costs least and the first a little more, and the cost rises from there.
    for (const int axis : {-1, 0, 1, -2, 2}) {
      add(fmt::format("{}.shape[{}]", name_, axis), Scale::size, 4 + std::abs(axis + 0.6),
          [axis](const Tensor& tensor) {
            const std::optional<int> normalized = normalize_axis(axis, tensor.rank());
            return normalized ? tensor.dim(*normalized) : no_value;
          });
    }
    if (input_ == 0 && contract_.op().find_attribute("axis") != nullptr) {
      const auto axis_of = [](const Case& c) {
        return c.has_attr("axis") ? normalize_axis(c.attr("axis"), c.input(0).rank())
                                  : std::nullopt;
      };
      features_.push_back({name_ + ".shape[axis]", Scale::size, 4, [axis_of](const Case& c) {
                             return axis_of(c) ? c.input(0).dim(*axis_of(c)) : no_value;
                           }});
      add_axis_place("first", [axis_of](const Case& c) { return axis_of(c) == 0; });
      add_axis_place("last",
                     [axis_of](const Case& c) { return axis_of(c) == c.input(0).rank() - 1; });
    }
    if (input_ == 0) return;
    const std::string first = contract_.input_name(0, contract_.op().inputs.size()).str();
    const std::string both = first + " and " + name_;
    features_.push_back({fmt::format("shapes_differ({}, {})", first, name_),
                         Scale::flag,
                         6,
                         [input = input_](const Case& c) -> int64_t {
                           return c.has_input(input) ? c.input(input).shape != c.input(0).shape
                                                     : no_value;
                         },
                         {both + " differ in shape", both + " have the same shape"}});
  }

  void add_axis_place(const std::string& place, std::function<int64_t(const Case&)> is_there) {
    features_.push_back(
        {"axis_is_not_" + place + "()",
         Scale::flag,
         4,
         [is_there = std::move(is_there)](const Case& c) { return 1 - is_there(c); },
         {"the axis is not the " + place, "the axis is the " + place}});
  }

  void add_type() {
    if (dtypes_.size() > 1) {
      add(
          input_ == 0 ? "dtype" : "dtype(" + name_ + ")", Scale::category, 3,
          [](const Tensor& tensor) { return static_cast<int>(tensor.dtype); }, all_types.names());
    }
    if (const int floats = (dtypes_ & all_float_types).size();
        floats > 1 && dtypes_.size() > floats + 1) {
      add("is_float(" + name_ + ")", Scale::flag, 3,
          [](const Tensor& tensor) { return is_float(tensor.dtype); },
          {name_ + " has a float type", name_ + " has an integer or bool type"});
    }
  }

  // Adds sums of two symbols and products of three, since kernels lay tiles side by side and
  // flatten axes together.
  void add_combinations() {
    // The number of products grows with the cube of the number of symbols.
    constexpr std::size_t max_symbols_combined = 6;
    const std::vector<Name>& symbols = contract_.signature().symbols;
    const std::size_t count = symbols.size() <= max_symbols_combined ? symbols.size() : 0;
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t j = i + 1; j < count; ++j) {
        const Name a = symbols[i];
        const Name b = symbols[j];
        features_.push_back({a.str() + " + " + b.str(), Scale::amount, 9,
                             [=](const Case& c) { return called_size(c, a) + called_size(c, b); }});
        for (const Name third : std::span(symbols).subspan(j + 1)) {
          features_.push_back({fmt::format("{} * {} * {}", a.view(), b.view(), third.view()),
                               Scale::size, 8, [=](const Case& c) {
                                 return Shape{called_size(c, a), called_size(c, b),
                                              called_size(c, third)}
                                     .elements();
                               }});
          features_.back().is_product = true;
        }
      }
    }
  }

  // Adds the difference, the product and the divisibility of each pair of symbols.
  void add_relations() {
    for (const Name a : contract_.signature().symbols) {
      bool is_after_a = false;
      for (const Name b : contract_.signature().symbols) {
        const auto combining = [a, b](auto operation) {
          return [=](const Case& c) -> int64_t {
            return operation(called_size(c, a), called_size(c, b));
          };
        };
        if (is_after_a) {
          features_.push_back({a.str() + " - " + b.str(),
                               Scale::difference,
                               5,
                               combining(std::minus()),
                               {a.str(), b.str()}});
          features_.push_back(
              {a.str() + " * " + b.str(), Scale::size, 6, combining(std::multiplies())});
          features_.back().is_product = true;
        }
        is_after_a |= a == b;
        if (a == b) continue;
        const std::string remainder = a.str() + " % " + b.str();
        features_.push_back({remainder + " != 0",
                             Scale::flag,
                             9,
                             combining([](int64_t x, int64_t y) -> int64_t {
                               return y == 0 ? no_value : x % y != 0;
                             }),
                             {remainder + " != 0", remainder + " == 0"}});
      }
    }
  }

  void add_variant(const VariantSpec& spec) {
    if (type_of(spec.values.front()) == AttributeType::integer) {
      features_.push_back({spec.name.str(), Scale::count, 3,
                           [&spec](const Case& c) { return c.variant(spec.name); }});
      return;
    }
    std::vector<std::string> words;
    words.reserve(spec.values.size());
    for (const Attribute& value : spec.values) words.push_back(to_text(value));
    const auto index_of = [&spec](const Case& c) {
      return std::ranges::find(spec.values, *c.variants.find(spec.name)) - spec.values.begin();
    };
    features_.push_back({spec.name.str(), Scale::category, 3, index_of, std::move(words)});
  }

  void add_call_options() {
    for (const VariantSpec& spec : contract_.signature().variants) {
      if (spec.values.size() == 1) continue;
      add_variant(spec);
      features_.back().with_other_settings = [&spec](const Case& c) {
        std::vector<Case> others;
        for (const Attribute& value : spec.values) {
          if (value != *c.variants.find(spec.name))
            others.emplace_back(c).variants.set(spec.name, value);
        }
        return others;
      };
    }
    if (std::ranges::any_of(contract_.aliases(), &Alias::is_optional)) {
      features_.push_back({"in_place()",
                           Scale::flag,
                           3,
                           [](const Case& c) { return c.is_in_place(0); },
                           {"it runs in place", "it does not run in place"}});
    }
    features_.push_back({largest_offset_variant.str(), Scale::size, 6, [](const Case& c) {
                           return is_spread(c) ? c.variant(largest_offset_variant) : no_value;
                         }});
    const auto is_invalid = [&op = contract_.op()](const Case& c) {
      return op.infer(c).validity.is_invalid();
    };
    features_.push_back({"invalid_shapes()",
                         Scale::flag,
                         6,
                         is_invalid,
                         {"the shapes are invalid", "the shapes are valid"}});
  }

  const Contract& contract_;
  std::vector<Feature> features_;
  int input_ = 0;
  std::string name_;
  const InputDefinition* definition_ = nullptr;
  DTypeSet dtypes_;
};

}  // namespace

std::vector<Feature> features_of(const Contract& contract) { return FeatureList(contract).build(); }

}  // namespace shapefuzz
