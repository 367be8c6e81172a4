#include "reports/reproducers/reproducer.hpp"

#include <fmt/format.h>

#include "core/case/large.hpp"
#include "reports/reproducers/literals.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

using namespace fmt::literals;

// A tensor with more values than this goes in a data file, to keep the source readable.
constexpr int64_t max_values_in_source = 128;
constexpr int64_t values_per_line = 12;
// Two rounds try both of the patterns that outputs start with. An intermittent fault needs many.
constexpr int usual_rounds = 2;
constexpr int intermittent_rounds = 200;

constexpr const char* trial_template = R"(using namespace shapefuzz;
using namespace shapefuzz::standalone;

static Trial trial() {{
  return {{
    .kernel = {kernel},
    .signature = {signature},
    .calls = {{
{calls}    }},
    .rounds = {rounds},
    .seconds_for_a_call = {seconds},
  }};
}}
)";

constexpr const char* program_template = R"(#include <shapefuzz/standalone.hpp>

{trial}
int main() {{ return report(trial()); }}
)";

constexpr const char* regression_test_template =
    R"(// Link this with the kernel's files, compile all with -DSHAPEFUZZ_STANDALONE, and put this folder on
// the include path.

#include <gtest/gtest.h>

#include <shapefuzz/standalone.hpp>

{trial}
TEST(ShapefuzzRegression, {name}) {{ EXPECT_EQ(run(trial()), ""); }}
)";

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char letter : text) {
    const bool is_plain = letter >= ' ' && letter < 0x7f && letter != '"' && letter != '\\';
    literal +=
        is_plain ? std::string(1, static_cast<char>(letter)) : fmt::format("\\{:03o}", letter);
  }
  return literal + '"';
}

// Writes a finding's calls as initializers of the Case in include/shapefuzz/standalone.hpp.
class Writer {
 public:
  explicit Writer(const Finding& finding) : finding_(finding) {}

  std::string calls() {
    std::string text;
    for (const Case& earlier : finding_.smallest.earlier) text += call(earlier);
    return text + call(finding_.smallest);
  }

  std::map<std::string, std::string> take_data_files() { return std::move(data_files_); }

 private:
  // Writes a tensor's values as a list, or as an expression that reads them from a data file.
  std::string numbers(const Tensor& tensor, const std::string& label) {
    if (tensor.is_uniform()) return "{" + cpp_number(number_text(tensor, 0)) + "}";
    const bool is_long = tensor.size() > max_values_in_source;
    std::string text;
    for (int64_t position = 0; position < tensor.size(); ++position) {
      if (position > 0)
        text += is_long ? "\n" : position % values_per_line == 0 ? ",\n                 " : ", ";
      text += is_long ? number_text(tensor, position) : cpp_number(number_text(tensor, position));
    }
    if (!is_long) return "{" + text + "}";
    const std::string file = fmt::format("call{}-{}.txt", call_number_, label);
    data_files_[file] = text + "\n";
    return fmt::format("numbers_in({}, __FILE__)", string_literal(file));
  }

  static std::string head(const std::string& name, const TensorType& type) {
    return fmt::format("{{.name = {}, .dtype = DType::{}, .shape = {}", string_literal(name),
                       info_of(type.dtype).identifier, braced(type.shape));
  }

  std::string tail(const std::string& name, const Layout& layout) const {
    std::string text;
    if (layout.strides.rank() > 0) text += ", .strides = " + braced(layout.strides);
    if (layout.offset != 0) text += fmt::format(", .offset = {}", layout.offset);
    if (finding_.alignments.contains(name))
      text += fmt::format(", .alignment = {}", finding_.alignments.at(name));
    if (finding_.row_strided.contains(name)) text += ", .guards_padding = true";
    return text + "}";
  }

  std::string input(const Case& c, std::size_t position) {
    const std::string& name = finding_.names.inputs[position];
    if (!c.has_input(position))
      return fmt::format("{{.name = {}, .is_left_out = true}}", string_literal(name));
    const Tensor& tensor = c.input(position);
    const LargeTensor* large = is_large(c) ? &finding_.large->inputs[position] : nullptr;
    const Tensor& outline = large != nullptr ? large->outline : tensor;
    const Tensor& values = large != nullptr && large->moved ? *large->moved : tensor;
    // A stretched tensor starts again after its last value, which may be in the midst of a pattern.
    const bool has_grown = outline.shape != values.shape;
    return head(name, outline) + ", .values = " +
           numbers(has_grown ? values : pattern_of(values).value_or(values), name) +
           tail(name, outline.layout);
  }

  std::string output(const Case& c, const ExpectedBehavior& expected, std::size_t index,
                     bool has_values) {
    const std::string& name = finding_.names.outputs[index];
    const Tensor outline = is_large(c) ? finding_.large->outputs[index].outline
                                       : Tensor::declared(index < expected.types.size()
                                                              ? expected.types[index]
                                                              : TensorType{c.input(0).dtype, {0}},
                                                          c.output_layout(index));
    std::string text = head(name, outline);
    if (!has_values) return text + tail(name, outline.layout);
    text += ", .values = " + numbers(expected.values[index], name);
    const std::string tolerances =
        numbers(rounded_up(expected.tolerances[index]), name + "-tolerances");
    if (tolerances != "{0}" && tolerances != "{}")
      text += ",\n            .tolerances = " + tolerances;
    if (is_stretched(c))
      text += ", .checked = {" + join(checked_spans(finding_, index, "{{{}, {}}}")) + "}";
    return text + tail(name, outline.layout);
  }

  static std::string attribute(std::string_view name, const Attribute& value) {
    const std::string head = "{.name = " + string_literal(name);
    switch (type_of(value)) {
      case AttributeType::integer:
        return head + ", .integers = " + braced({&std::get<int64_t>(value), 1}) + "}";
      case AttributeType::real:
        return fmt::format("{}, .real = {}, .type = AttributeView::Type::real}}", head,
                           cpp_number(shortest_text(DType::f64, std::get<double>(value))));
      case AttributeType::text:
        return fmt::format("{}, .text = {}, .type = AttributeView::Type::text}}", head,
                           string_literal(to_text(value)));
      case AttributeType::integers:
        return head + ", .integers = " + braced(std::get<Buffer<int64_t>>(value)) +
               ", .type = AttributeView::Type::integers}";
    }
  }

  // Writes everything that a kernel can read with `call.attr`: attributes, variants and parameters.
  std::vector<std::string> attributes(const Case& c) const {
    std::vector<std::string> all;
    for (const auto& [name, value] : c.attrs) all.push_back(attribute(name, value));
    for (const auto& [name, value] : c.variants) {
      if (name != in_place_variant && name != guard_before_variant &&
          std::ranges::count(large_variants, name) == 0)
        all.push_back(attribute(name, value));
    }
    for (std::size_t position = 0; position < c.inputs.size(); ++position) {
      const std::string& name = finding_.names.parameters[position];
      if (name.empty() || !c.has_input(position)) continue;
      const Tensor& tensor = c.input(position);
      if (is_float(tensor.dtype) && tensor.size() == 1) {
        all.push_back(attribute(name, tensor.real(0)));
      } else if (const std::optional<Buffer<int64_t>> whole = tensor.whole_numbers()) {
        all.push_back(attribute(name, *whole));
      }
    }
    return all;
  }

  std::string call(const Case& c) {
    const ExpectedBehavior& expected = finding_.expected[call_number_];
    const bool is_checked =
        &c == &finding_.smallest && !expected.may_refuse && !expected.has_other_answers;
    std::vector<std::string> symbols;
    for (const auto& [name, value] : c.symbols)
      symbols.push_back(fmt::format("{{{}, {}}}", string_literal(name), called_size(c, name)));
    std::vector<std::string> inputs;
    inputs.reserve(c.inputs.size());
    for (std::size_t position = 0; position < c.inputs.size(); ++position)
      inputs.push_back(input(c, position));
    std::vector<std::string> outputs;
    outputs.reserve(finding_.names.outputs.size());
    for (std::size_t index = 0;
         index < (expected.types.empty() ? finding_.names.outputs.size() : expected.types.size());
         ++index)
      outputs.push_back(output(c, expected, index, is_checked));

    std::vector<std::string> fields = {".op = " + string_literal(c.op)};
    const auto add_list = [&](const char* field, const std::vector<std::string>& items,
                              const char* separator) {
      if (!items.empty())
        fields.push_back(fmt::format(".{} = {{{}}}", field, join(items, separator)));
    };
    add_list("symbols", symbols, ", ");
    add_list("attributes", attributes(c), ",\n            ");
    add_list("inputs", inputs, ",\n            ");
    add_list("outputs", outputs, ",\n            ");
    if (!is_checked)
      fields.push_back(std::string(".expected = Outcome::") +
                       (expected.must_refuse ? "refusal" : "anything_safe"));
    if (expected.types.empty()) fields.emplace_back(".has_output_shapes = false");
    if (expected.is_only_for_inference) fields.emplace_back(".is_only_for_inference = true");
    std::vector<std::string> in_place;
    for (const auto& [index, position] : finding_.names.aliased_inputs) {
      if (c.is_in_place(index))
        in_place.push_back(fmt::format("{{{}, {}}}", string_literal(finding_.names.outputs[index]),
                                       string_literal(finding_.names.inputs[position])));
    }
    add_list("in_place", in_place, ", ");
    if (c.variant(guard_before_variant) != 0 || finding_.overread_bytes > 0) {
      fields.push_back(
          fmt::format(".placement = {{.starts_at_guard_page = {}, .readable_bytes_after = {}}}",
                      c.variant(guard_before_variant) != 0, finding_.overread_bytes));
    }
    std::vector<std::string> absent;
    for (std::size_t index = 0; index < finding_.names.gradient_of.size(); ++index) {
      if (!c.has_input(finding_.names.gradient_of[index]))
        absent.push_back(string_literal(finding_.names.outputs[index]));
    }
    add_list("absent", absent, ", ");
    ++call_number_;
    return "      {" + join(fields, ",\n       ") + "},\n";
  }

  const Finding& finding_;
  std::size_t call_number_ = 0;
  std::map<std::string, std::string> data_files_;
};

std::string identifier_from(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return text;
}

}  // namespace

std::string why_not_standalone(const Finding& finding) {
  if (finding.expected.empty()) return "the fault is in the reference kernel";
  if (is_stretched(finding.smallest) && finding.expected.back().repeating.empty())
    return "the reference cannot say where the outputs repeat";
  const bool needs_answer = is_about_outputs(finding.failure.kind) ||
                            finding.failure.kind == FailureKind::rejected_valid ||
                            finding.failure.kind == FailureKind::wrong_shape;
  return needs_answer && finding.expected.back().has_other_answers
             ? "the case has several right answers, which only the oracle can tell"
             : "";
}

std::vector<std::string> checked_spans(const Finding& finding, std::size_t output,
                                       const char* format) {
  const ExpectedBehavior& expected = finding.expected.back();
  const auto [first, end] = expected.repeating[output];
  const int64_t period = std::max<int64_t>(expected.values[output].size(), 1);
  const int64_t near_end = std::min(first + period, end);
  const int64_t far_end = std::max(near_end, (end / period - 1) * period);
  std::vector<std::string> spans = {fmt::format(fmt::runtime(format), first, near_end)};
  if (far_end < end) spans.push_back(fmt::format(fmt::runtime(format), far_end, end));
  return spans;
}

Reproducer reproducer_of(const Finding& finding, double seconds_for_a_call) {
  Writer writer(finding);
  const std::string trial =
      fmt::format(trial_template,
                  "kernel"_a = string_literal(finding.target.substr(finding.target.rfind('.') + 1)),
                  "signature"_a = string_literal(finding.signature), "calls"_a = writer.calls(),
                  "rounds"_a = finding.is_intermittent() ? intermittent_rounds : usual_rounds,
                  "seconds"_a = std::lround(std::ceil(seconds_for_a_call)));
  return {fmt::format(program_template, "trial"_a = trial),
          fmt::format(regression_test_template, "trial"_a = trial,
                      "name"_a = identifier_from(finding.id)),
          writer.take_data_files()};
}

}  // namespace shapefuzz
