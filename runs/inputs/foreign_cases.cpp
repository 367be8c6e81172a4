#include "runs/inputs/foreign_cases.hpp"

#include <regex>

#include "core/formats/case_json.hpp"
#include "core/formats/npy.hpp"
#include "fuzzers/generate/generate.hpp"
#include "oracles/contract/attribute_options.hpp"
#include "support/os/files.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

constexpr std::size_t max_artifact_bytes = 1 << 20;
constexpr int cases_for_sizes = 50;

bool is_a_size(const std::string& word) {
  static const std::regex form(R"([A-Za-z_]\w*=\d+)");
  return std::regex_match(word, form) && !exists(Path(word));
}

// Parses the NAME=VALUE of --attr. The value is JSON, as in a case file, except that a word needs
// no quotes.
std::pair<Name, Attribute> attribute_from(const std::string& setting) {
  const std::size_t equals = setting.find('=');
  if (equals == std::string::npos) fail("--attr takes NAME=VALUE, as in axis=0, not '{}'", setting);
  const std::string value = setting.substr(equals + 1);
  const std::string origin = "--attr " + setting;
  const Json one = {
      {setting.substr(0, equals), Json::accept(value) ? parse_json(value, origin) : Json(value)}};
  const NameMap<Attribute> attributes = attributes_from({one, origin});
  if (attributes.empty()) fail("{} has no value", origin);
  return attributes[0];
}

void set_attribute(const Contract& contract, Case& c, Name name, const Attribute& value) {
  const std::optional<int> position = contract.op().find_parameter(name);
  if (contract.op().find_attribute(name) != nullptr || !position) return c.attrs.set(name, value);
  std::optional<Tensor> tensor = contract.op().parameter_tensor(c, *position, value);
  if (!tensor) fail("--attr: {} does not suit '{}'", to_text(value), name.view());
  c.set_input(*position, std::move(*tensor));
}

// Gives the case each missing attribute that has only one value in the signature.
void take_fixed_attributes(const Contract& contract, Case& c) {
  const std::size_t symbols = contract.signature().symbols.size();
  for (const AttributeSpec& spec : contract.signature().attributes) {
    const std::optional<int> position = contract.op().find_parameter(spec.name);
    if (spec.options.size() != 1 || spec.options[0].range() != nullptr || c.has_attr(spec.name) ||
        (position && c.has_input(*position)))
      continue;
    // A value is taken to be constant if it is the same with every symbol at 1 and at 7.
    const Buffer<int64_t> ones(symbols, 1);
    if (spec.options[0].evaluate(ones) == spec.options[0].evaluate(Buffer<int64_t>(symbols, 7)))
      apply_option(contract, c, spec, spec.options[0], ones);
  }
}

}  // namespace

InputForm form_of(const std::vector<std::string>& files) {
  if (std::ranges::all_of(files, is_a_size)) return InputForm::sizes;
  const Path first = files.front();
  if (first.extension() == ".npz")
    fail(
        "{} is an archive; unzip it, and name its .npy files in the order of the operator's inputs",
        first.string());
  if (first.extension() == ".npy") return InputForm::npy;
  if (files.size() > 1)
    fail("name one case, or the .npy files of one case's inputs, or sizes such as rows=197");
  // The content is inspected only for a small regular file with no extension. A pipe can be read
  // only once, and an artifact is never large.
  if (!first.extension().empty() || !is_regular_file(first) ||
      file_size(first) > max_artifact_bytes) {
    return first.extension() == ".bin" ? InputForm::artifact : InputForm::cases;
  }
  // Fuzzers give their artifacts no extension. A case may lack one too, and then it names its
  // operator.
  return read_file(first).find("\"op\"") != std::string::npos ? InputForm::cases
                                                              : InputForm::artifact;
}

SavedCase case_from_npy(const std::vector<std::string>& files,
                        const std::vector<std::string>& settings, const Target& target) {
  const Contract& contract = *target.contract;
  SavedCase saved{join(files), {.op = contract.op().name}};
  for (const std::string& file : files) {
    saved.c.inputs.emplace_back();
    if (file != "-") saved.c.inputs.back() = read_npy_file(file);
  }
  for (const std::string& setting : settings) {
    const auto [name, value] = attribute_from(setting);
    set_attribute(contract, saved.c, name, value);
  }
  take_fixed_attributes(contract, saved.c);
  return saved;
}

SavedCase case_from_artifact(const Path& file, const Target& target) {
  std::optional<Case> c = case_from_bytes(*target.contract, read_at_most(file, max_artifact_bytes));
  if (!c)
    fail("{}: read as a libFuzzer artifact, it gives no case of {}", file.string(), target.name);
  return {file, std::move(*c)};
}

std::vector<SavedCase> cases_of_sizes(const std::vector<std::string>& sizes, const Target& target) {
  const std::string origin = join(sizes, " ");
  std::vector<std::string> symbols;
  for (const Name symbol : target.contract->signature().symbols) symbols.push_back(symbol.str());
  std::string signature = target.declaration.signature;
  for (const std::string& size : sizes) {
    const std::string name = size.substr(0, size.find('='));
    if (symbols.empty()) fail("{}: the signature of {} has no symbols", origin, target.name);
    if (std::ranges::count(symbols, name) == 0)
      fail("{}: {} has no symbol '{}'; {}", origin, target.name, name, suggest(name, symbols));
    signature += fmt::format(" where {} in {}", name, size.substr(name.size() + 1));
  }

  std::vector<SavedCase> cases;
  try {
    const Contract narrowed(signature, target.contract->capabilities());
    Random random(stable_hash(origin));
    for (int count = 0; count < cases_for_sizes; ++count) {
      // The symbols that are not named get small values at first.
      if (std::optional<Case> c = random_case(narrowed, random, int64_t{16} << count % 16))
        cases.push_back({origin, std::move(*c)});
    }
  } catch (const SignatureError& error) {
    fail("{}: {} takes no such sizes: {}", origin, target.name, error.what());
  }
  if (cases.empty())
    fail("{}: {} has no case of these sizes that its signature allows and that can be checked",
         origin, target.name);
  return cases;
}

}  // namespace shapefuzz
