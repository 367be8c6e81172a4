#include "bench/faults/runner/pairs.hpp"

#include <fnmatch.h>

#include <sstream>

#include "fuzzers/generate/edits.hpp"
#include "targets/native/native_kind.hpp"

namespace shapefuzz::bench {
namespace {

// Finds the pairs in the bytes of a module. Each pair embeds a string of the form "fault
// pair|NAME|CAUSE|NATURE|SMALLEST".
std::vector<Pair> pairs_stated_in(const std::string& bytes) {
  constexpr std::string_view marker = "fault pair|";
  std::vector<Pair> pairs;
  for (std::size_t at = bytes.find(marker); at != std::string::npos;
       at = bytes.find(marker, at + 1)) {
    std::istringstream facts(bytes.c_str() + at + marker.size());
    Pair pair;
    std::string nature;
    for (std::string* field : {&pair.name, &pair.cause, &nature, &pair.smallest})
      std::getline(facts, *field, '|');
    if (nature != "numerical" && nature != "structural")
      fail("{} must be numerical or structural, not '{}'", pair.name, nature);
    pair.is_numerical = nature == "numerical";
    // A CUDA module holds its constants once for the host and once for the device.
    if (std::ranges::count(pairs, pair.name, &Pair::name) == 0) pairs.push_back(std::move(pair));
  }
  return pairs;
}

bool is_picked(const Pair& pair, const std::vector<std::string>& globs) {
  return globs.empty() || std::ranges::any_of(globs, [&](const std::string& glob) {
           return fnmatch(glob.c_str(), pair.name.c_str(), 0) == 0 ||
                  fnmatch(glob.c_str(), pair.cause.c_str(), 0) == 0;
         });
}

Target prepared(const std::vector<Target>& targets, const std::string& name) {
  const auto found = std::ranges::find(targets, name, &Target::name);
  if (found == targets.end()) fail("there is no target {}", name);
  Target target = *found;
  target.prepare();
  return target;
}

}  // namespace

void Size::add(const Shape& shape) {
  elements += shape.elements();
  for (const int64_t dim : shape) ranks_and_dims += 1 + dim;
}

Size size_of_shapes(const std::string& shapes) {
  Size size;
  for (std::size_t at = shapes.find('['); at != std::string::npos; at = shapes.find('[', at + 1)) {
    std::istringstream dims(shapes.substr(at + 1, shapes.find(']', at) - at - 1));
    Shape shape;
    for (std::string dim; std::getline(dims, dim, ',');) shape.push_back(std::stoll(dim));
    size.add(shape);
  }
  return size;
}

std::string shapes_of(const Contract& contract, const Case& c) {
  std::string text;
  for (int input = 0; input < c.inputs.size(); ++input) {
    if (!c.has_input(input) || is_parameter(contract, c, input)) continue;
    text += (text.empty() ? "" : " ") + contract.input_name(input, c.inputs.size()).str() +
            to_text(c.input(input).shape);
  }
  return text;
}

std::vector<Pair> load_pairs(const WorkerConfig& config, const Path& folder,
                             const std::string& device, const std::vector<std::string>& globs) {
  std::vector<Pair> all;
  std::istringstream list(read_file(folder / "modules.txt"));
  for (std::string its_device, name; list >> its_device >> name;) {
    if (its_device != device) continue;
    const Module module{.library = folder / (name + ".so"),
                        .traced_library = folder / (name + ".traced.so"),
                        .kind = native_kind()};
    std::vector<Pair> pairs = pairs_stated_in(read_file(module.library));
    std::erase_if(pairs, [&](const Pair& pair) { return !is_picked(pair, globs); });
    if (pairs.empty()) continue;
    const std::vector<Target> targets = targets_in(config, module, "");
    for (Pair& pair : pairs) {
      pair.right = prepared(targets, pair.name + "_right");
      pair.faulty = prepared(targets, pair.name + "_faulty");
      all.push_back(std::move(pair));
    }
  }
  std::ranges::sort(all, {}, &Pair::name);
  return all;
}

}  // namespace shapefuzz::bench
