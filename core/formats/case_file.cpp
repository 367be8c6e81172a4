#include "core/formats/case_file.hpp"

#include <strings.h>

#include "core/formats/case_json.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

std::string element_json(const Tensor& tensor, int64_t position) {
  const std::string text = tensor.element_text(position);
  return std::isfinite(tensor.real(position)) ? text : '"' + text + '"';
}

// Writes a tensor's values as a flat list. If they are many, it writes one bare value if they are
// all equal, and a few if those repeat.
std::string values_text(const Tensor& tensor) {
  constexpr int64_t max_uniform_values_listed = 4;
  constexpr int64_t values_per_line = 16;
  if (tensor.size() > max_uniform_values_listed && tensor.is_uniform())
    return element_json(tensor, 0);
  if (const std::optional<Tensor> pattern = pattern_of(tensor))
    return R"({"repeat": )" + values_text(*pattern) + "}";
  std::string text;
  for (int64_t position = 0; position < tensor.size(); ++position) {
    if (position > 0) text += position % values_per_line == 0 ? ",\n      " : ", ";
    text += element_json(tensor, position);
  }
  return "[" + text + "]";
}

// Prints a case with one line for each of its keys and for each tensor. The JSON library's printer
// would put either everything on one line or each number on its own.
std::string readable_text(const Json& value, const std::string& indent) {
  if (!value.is_structured()) return json_text(value);
  std::vector<std::string> parts;
  const bool is_tall =
      value.is_object() ? value.contains("op") : !value.empty() && !value.front().is_number();
  const std::string inner = is_tall ? indent + "  " : indent;
  for (const auto& item : value.items()) {
    const std::string text = item.value().is_binary() ? values_text(tensor_from({value, "case"}))
                                                      : readable_text(item.value(), inner);
    parts.push_back(value.is_object() ? json_text(item.key()) + ": " + text : text);
  }
  const std::string body =
      is_tall ? "\n" + inner + join(parts, ",\n" + inner) + "\n" + indent : join(parts);
  return value.is_object() ? "{" + body + "}" : "[" + body + "]";
}

}  // namespace

Case parse_case(std::string_view text, const std::string& origin) {
  return case_from({parse_json(text, origin), origin});
}

Case read_case_file(const Path& path) {
  return parse_case(read_at_most(path, max_json_file_bytes), path);
}

std::vector<Path> case_files_in(const Path& path) {
  if (!std::filesystem::is_directory(path)) return {path};
  std::vector<Path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) {
    const Path& file = entry.path();
    // macOS leaves a "._" file beside each one that it archives.
    const bool is_hidden = file.filename().string().starts_with('.');
    if (strcasecmp(file.extension().c_str(), ".json") == 0 && file.filename() != "findings.json" &&
        !is_hidden && !entry.is_directory())
      files.push_back(file);
  }
  std::ranges::sort(files);
  return files;
}

std::string case_text(const Case& c) { return readable_text(json_of(c), "") + "\n"; }

}  // namespace shapefuzz
