// Writes the example of a C++ or CUDA kernel. Each use of `call` in the test's body is replaced
// with the value that it had.

#include <regex>

#include <fmt/format.h>

#include "reports/reproducers/example.hpp"
#include "reports/reproducers/literals.hpp"
#include "reports/reproducers/test_excerpt.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

// These keep an example short enough to read.
constexpr std::size_t max_test_bytes = 30'000;
constexpr int64_t max_listed_elements = 128;
constexpr std::size_t max_assigned_elements = 6;

class CppExample {
 public:
  CppExample(const Finding& finding, bool is_cuda)
      : finding_(finding), case_(finding.smallest), is_cuda_(is_cuda) {}

  std::string write(const TestExcerpt& excerpt) {
    test_text_ = excerpt.surroundings + excerpt.body;
    // The body may need the names of a namespace, and nothing will compile a CUDA example to see.
    if (is_cuda_ && std::regex_search(test_text_, std::regex(R"(namespace\s+[\w:]+\s*\{)")))
      return "";
    std::string main = declare_tensors();
    main += trimmed(with_values(excerpt.body), "  ") + "\n" + ending();
    static const std::regex needs_shapefuzz(
        R"(shapefuzz::|namespace shapefuzz|SHAPEFUZZ_|\bmain\s*\()");
    if (has_given_up_ || std::regex_search(excerpt.surroundings + main, needs_shapefuzz)) return "";
    std::string includes;
    for (const std::string& header : headers_) {
      if (excerpt.surroundings.find("<" + header + ">") == std::string::npos)
        includes += fmt::format("#include <{}>\n", header);
    }
    return fmt::format("{}{}\n\nint main() {{\n{}}}\n", includes, trimmed(excerpt.surroundings, ""),
                       main);
  }

 private:
  struct Placed {
    std::string vector;
    Tensor outline;
  };

  // Removes the blank lines around the text, and all but one between its parts.
  static std::string trimmed(const std::string& text, const char* indentation) {
    static const std::regex around(R"(^\s+|\s+$)"), between(R"(\n\s*\n)");
    return indentation + std::regex_replace(std::regex_replace(text, between, "\n\n"), around, "");
  }

  // Returns a name that the test does not use.
  std::string unused(std::string name) const {
    while (test_text_.find(name) != std::string::npos) name += "_";
    return name;
  }

  std::string give_up() {
    has_given_up_ = true;
    return "";
  }

  std::string element_type(DType dtype) {
    const DTypeInfo& info = info_of(dtype);
    if (dtype == DType::f32 || dtype == DType::f64) return dtype == DType::f32 ? "float" : "double";
    if (dtype == DType::f16 || dtype == DType::bf16) {
      if (!is_cuda_) return dtype == DType::f16 ? "_Float16" : "__bf16";
      headers_.insert(dtype == DType::f16 ? "cuda_fp16.h" : "cuda_bf16.h");
      return dtype == DType::f16 ? "__half" : "__nv_bfloat16";
    }
    if (is_float(dtype) || info.bits < 8) return give_up();
    return fmt::format("{}int{}_t", info.name[0] == 'i' ? "" : "u", info.bits);
  }

  static int64_t address_of(const Tensor& tensor, int64_t position) {
    const Shape index = index_at(position, tensor.shape);
    int64_t address = tensor.layout.offset;
    for (int axis = 0; axis < tensor.rank(); ++axis)
      address += index[axis] * tensor.strides()[axis];
    return address;
  }

  // Declares a vector for the tensor. `unset` goes in its gaps, or everywhere if it has no values.
  std::string declare(const std::string& name, const Tensor& tensor) {
    const std::string type = element_type(tensor.dtype), vector = unused(name + "_data");
    const std::string unset = is_float(tensor.dtype) ? "NAN" : "99";
    const int64_t size = tensor.layout.offset + tensor.extent();
    placed_[name] = {vector, Tensor::declared(tensor, tensor.layout)};
    const std::string head = fmt::format(
        "  {}<{}> {}", is_cuda_ ? "thrust::device_vector" : "std::vector", type, vector);
    const auto filled = [&](const std::string& value) {
      return fmt::format("{}({}, {}({}));\n", head, size, type, value);
    };
    if (!tensor.has_values() || tensor.size() == 0) return filled(unset);
    const auto value = [&](int64_t at) {
      // In braces, a float cannot take an integer that it does not hold exactly.
      const std::string text = number_text(tensor, at);
      const bool needs_point = is_float(tensor.dtype) && text.size() > 2 &&
                               text.find_first_of(".en") == std::string::npos;
      return cpp_number(text) + (needs_point ? ".0" : "");
    };
    if (tensor.is_uniform() && size == tensor.size()) return filled(value(0));
    if (size <= max_listed_elements) {
      std::vector<std::string> values(size, unset);
      for (int64_t at = 0; at < tensor.size(); ++at) values[address_of(tensor, at)] = value(at);
      return fmt::format("{} = {}{{{}}};\n", head, is_cuda_ ? "std::vector<" + type + ">" : "",
                         wrapped(values, "      "));
    }
    std::vector<std::string> lines;
    for (int64_t at = 0; at < tensor.size() && lines.size() <= max_assigned_elements; ++at) {
      if (tensor.real(at) != 0)
        lines.push_back(
            fmt::format("  {}[{}] = {}({});\n", vector, address_of(tensor, at), type, value(at)));
    }
    return lines.size() > max_assigned_elements ? give_up() : filled("0.0") + join(lines, "");
  }

  std::string declare_tensors() {
    const TensorNames& names = finding_.names;
    std::string text;
    for (std::size_t position = 0; position < case_.inputs.size(); ++position) {
      if (case_.has_input(position) && !names.is_in_call[position])
        text += declare(names.inputs[position], case_.input(position));
    }
    const std::vector<TensorType>& types = finding_.expected.back().types;
    for (std::size_t index = 0; index < types.size(); ++index) {
      if (case_.is_in_place(index)) {
        placed_[names.outputs[index]] = placed_[names.inputs[names.aliased_inputs.at(index)]];
      } else {
        text += declare(names.outputs[index],
                        Tensor::declared(types[index], case_.output_layout(index)));
      }
    }
    return text;
  }

  static std::string integer(const std::string& name, int64_t value) {
    return fmt::format(fmt::runtime(value < 0 ? "/*{}=*/({}L)" : "/*{}=*/{}L"), name, value);
  }

  const Attribute* attribute(const std::string& name) const {
    const Attribute* found = case_.attrs.find(name);
    return found != nullptr ? found : case_.variants.find(name);
  }

  // Returns what call["name"] or call.attr<type>("name") gives.
  std::string number(const std::string& name, const std::string& type) {
    if (const int64_t* symbol = case_.symbols.find(name); symbol != nullptr && type.empty())
      return integer(name, *symbol);
    const Attribute* value = attribute(name);
    if (value == nullptr || type_of(*value) > AttributeType::real) return give_up();
    if (!type.empty())
      return fmt::format("/*{}=*/static_cast<{}>({})", name, type, cpp_number(to_text(*value)));
    return type_of(*value) == AttributeType::real ? give_up()
                                                  : integer(name, std::get<int64_t>(*value));
  }

  std::string pointer(const Placed& tensor, const std::string& type) {
    std::string start = tensor.vector + (is_cuda_ ? ".data().get()" : ".data()");
    if (const int64_t offset = tensor.outline.layout.offset; offset != 0)
      start = fmt::format("({} + {})", start, offset);
    return type == element_type(tensor.outline.dtype)
               ? start
               : fmt::format("reinterpret_cast<{}*>({})", type, start);
  }

  // The parts of a use such as `call.member<type>("name", axis) == "word"`.
  struct Use {
    std::string member, type, name, axis, comparison, word;
  };

  std::string value_of(const Use& use) {
    const auto compared = [&](const std::string& text) {
      return (text == use.word) == (use.comparison == "==") ? "true" : "false";
    };
    if (use.member == "attr") return number(use.name, use.type);
    if (use.member == "attr_text" && !use.comparison.empty() && attribute(use.name) != nullptr)
      return compared(to_text(*attribute(use.name)));
    const auto found = placed_.find(use.name);
    if (use.member == "has")
      return found != placed_.end() || attribute(use.name) != nullptr ? "true" : "false";
    if (found == placed_.end()) return give_up();
    const Tensor& tensor = found->second.outline;
    if (use.member == "in" || use.member == "out") return pointer(found->second, use.type);
    if (use.member == "dtype" && !use.comparison.empty())
      return compared(info_of(tensor.dtype).name);
    if (use.member == "elements") return integer("elements", tensor.size());
    if (use.axis.empty()) return give_up();
    const int axis = std::stoi(use.axis) + (use.axis[0] == '-' ? tensor.rank() : 0);
    if (axis < 0 || axis >= tensor.rank()) return give_up();
    return integer(use.member, use.member == "dim" ? tensor.dim(axis) : tensor.strides()[axis]);
  }

  std::string with_values(const std::string& body) {
    // The last alternatives are a comment, which stays, and uses that an example cannot have.
    static const std::regex uses(
        R"re(\bcall\["(\w+)"\]|\bcall\.(\w+)(?:<([\w: ]+)>)?\("(\w+)"(?:, *(-?\d))?\))re"
        R"re((?: *([=!]=) *"(\w+)")?|(//[^\n]*)|\bcall\b|\breturn\s*;)re");
    std::string text;
    auto rest = body.begin();
    for (std::smatch use; std::regex_search(rest, body.end(), use, uses); rest = use[0].second) {
      text += use.prefix();
      // A value starts with a comment, and must not make a line comment of it.
      if (text.ends_with("/")) text += " ";
      text += use[1].matched   ? number(use[1], "")
              : use[2].matched ? value_of({use[2], use[3], use[4], use[5], use[6], use[7]})
              : use[8].matched ? use.str()
                               : give_up();
    }
    return text.append(rest, body.end());
  }

  std::string ending() {
    const std::optional<WrongElement> wrong = first_wrong_element(finding_);
    if (!wrong) return is_cuda_ ? "  return cudaGetLastError() || cudaDeviceSynchronize();\n" : "";
    const Placed& output = placed_[finding_.names.outputs[wrong->output]];
    std::string element =
        fmt::format("{}[{}]", output.vector, address_of(output.outline, wrong->position));
    if (is_cuda_ && is_narrow_float(output.outline.dtype))
      element = fmt::format("float({}({}))", element_type(output.outline.dtype), element);
    const double right = finding_.expected.back().values[wrong->output].real(wrong->position);
    const std::string number = cpp_number(wrong->exact), actual = unused("actual");
    const std::string test =
        std::isnan(right) ? fmt::format("!std::isnan({})", actual)
        : std::isinf(right) || wrong->tolerance == 0
            ? fmt::format("{} != {}", actual, number)
            : fmt::format("!(std::fabs({} - {}) <= {})", actual, number, wrong->tolerance);
    return fmt::format(
        "  const double {0} = {1};\n  std::printf(\"{2} is %.9g, expected {3}\\n\", {0});\n"
        "  return {4};\n",
        actual, element, wrong->name, wrong->expected, test);
  }

  const Finding& finding_;
  const Case& case_;
  bool is_cuda_;
  std::set<std::string> headers_ = {"cmath", "cstdint", "cstdio",
                                    is_cuda_ ? "thrust/device_vector.h" : "vector"};
  std::map<std::string, Placed> placed_;
  std::string test_text_;
  bool has_given_up_ = false;
};

}  // namespace

std::string cpp_example(const Finding& finding, const std::string& test, bool is_cuda) {
  // A plain vector has no room after it, and no particular alignment.
  if (finding.overread_bytes > 0 || !finding.alignments.empty()) return "";
  if (is_large(finding.smallest) || test.size() > max_test_bytes) return "";
  const std::optional<TestExcerpt> excerpt =
      excerpt_of(test, finding.target.substr(finding.target.rfind('.') + 1));
  return excerpt ? CppExample(finding, is_cuda).write(*excerpt) : "";
}

}  // namespace shapefuzz
