#include "targets/catalog/catalog.hpp"

#include "support/text/words.hpp"
#include "targets/catalog/manifest.hpp"
#include "targets/toolchain/compile.hpp"

namespace shapefuzz {
namespace {

bool is_cuda_file(const std::string& word) { return word.ends_with(".cu"); }

Instrumentation instrumentation_of(const Selection& selection) {
  Instrumentation instrumentation{.counts_lines = selection.counts_lines};
  for (const Sanitizer sanitizer : {Sanitizer::thread, Sanitizer::memory}) {
    if (selection.sanitizer == name_of(sanitizer)) instrumentation.sanitizer = sanitizer;
  }
  return instrumentation;
}

// What a command that replays a case must repeat.
void add_options(const WorkerConfig& config, const Selection& selection,
                 std::vector<std::string>& arguments) {
  if (selection.is_on_gpu()) arguments.insert(arguments.end(), {"--device", "gpu"});
  if (selection.sanitizer != Selection().sanitizer)
    arguments.insert(arguments.end(), {"--sanitizer", selection.sanitizer});
  if (config.timeout)
    arguments.insert(arguments.end(), {"--timeout", fmt::format("{}", *config.timeout)});
}

// A backend's CPU kernels, from the sources that its manifest names.
std::vector<Target> rebuilt(const WorkerConfig& config, Manifest manifest,
                            Instrumentation instrumentation) {
  std::erase_if(manifest.arguments, is_cuda_file);
  const auto declares_kernels = [](const std::string& word) {
    return word.ends_with(".cpp") && read_file(word).find("SHAPEFUZZ_KERNEL") != std::string::npos;
  };
  if (std::ranges::none_of(manifest.arguments, declares_kernels)) return {};
  return targets_in(config,
                    compile_module(config.installation, {}, manifest.arguments, instrumentation),
                    manifest.backend + ".");
}

// A backend's CUDA kernels, from the sources that its manifest names.
std::vector<Target> built_for_gpu(const WorkerConfig& config, const Manifest& manifest) {
  if (std::ranges::none_of(manifest.arguments, is_cuda_file)) return {};
  std::vector<Target> targets =
      targets_in(config, compile_module_for_gpu(config.installation, {}, manifest.arguments),
                 manifest.backend + ".");
  std::erase_if(targets,
                [](const Target& target) { return !target.declaration.capabilities.has_device; });

  return targets;
}

std::vector<Target> as_built(const WorkerConfig& config, const Manifest& manifest) {
  std::vector<Target> targets = targets_in(config, manifest.module, manifest.backend + ".");
  for (Target& target : targets) {
    target.native_tools = manifest.native_tools;
    if (!target.module.is_adapter && std::filesystem::exists(target.declaration.file))
      target.sources = {target.declaration.file};
  }
  return targets;
}

// A hosted operator was listed from the user's module alone, and is run with its host's beside it.
void give_to_host(const WorkerConfig& config, Manifest host, std::vector<Target>& targets) {
  const auto is_its = [&](const Target& target) { return target.declaration.host == host.backend; };
  const auto first = std::ranges::find_if(targets, is_its);
  if (first == targets.end()) return;
  if (host.module.library.empty())
    fail("{} needs {}, which is unavailable. {}", first->name, host.backend, host.remedy);
  host.module.host_library = std::exchange(host.module.library, first->module.library);
  const std::vector<Target> hosted = as_built(config, host);
  for (std::size_t index = 0; index < targets.size(); ++index) {
    if (!is_its(targets[index])) continue;
    Target target = hosted[index];
    target.name = targets[index].name;
    target.replay_arguments = targets[index].replay_arguments;
    targets[index] = std::move(target);
  }
}

}  // namespace

Catalog::Catalog(std::optional<double> timeout, Installation installation)
    : symbolizer_(symbolizer_path()), config_{std::move(installation), symbolizer_, timeout} {}

std::vector<Target> Catalog::compile(const std::vector<std::string>& files,
                                     const Selection& selection) const {
  const std::vector<std::string>& flags = selection.compiler_flags;
  const std::vector<Path> paths(files.begin(), files.end());
  const Module module =
      selection.is_on_gpu()
          ? compile_module_for_gpu(config_.installation, paths, flags)
          : compile_module(config_.installation, paths, flags, instrumentation_of(selection));
  std::vector<Target> targets = targets_in(config_, module, "");
  if (targets.empty()) fail("there is no SHAPEFUZZ_KERNEL in {}", join(files));
  for (Target& target : targets) {
    std::vector<std::string>& arguments = target.replay_arguments;
    for (const std::string& file : files) {
      if (!arguments.empty()) arguments.emplace_back("--on");
      arguments.push_back(file);
    }
    if (targets.size() > 1) arguments.insert(arguments.end(), {"--only", target.name});
    add_options(config_, selection, arguments);
    if (!target.declaration.host.empty() && module.sanitizer != Sanitizer::address)
      fail("{} runs in a prebuilt library, so it cannot have --sanitizer {}", target.name,
           selection.sanitizer);
    target.sources = paths;
    target.compiler_flags = flags;
    if (!flags.empty()) arguments.emplace_back("--");
    arguments.insert(arguments.end(), flags.begin(), flags.end());
  }
  for (const Manifest& manifest : read_manifests(config_.installation))
    give_to_host(config_, manifest, targets);
  return targets;
}

Selected Catalog::bundled(const std::vector<std::string>& globs, const Selection& selection) const {
  const Instrumentation instrumentation = instrumentation_of(selection);
  Selected selected;
  for (const Manifest& manifest : read_manifests(config_.installation)) {
    const auto is_wanted = [&](const std::string& glob) {
      return could_match(glob, manifest.backend);
    };
    if (!globs.empty() && std::ranges::none_of(globs, is_wanted)) continue;
    for (const std::string& name : manifest.unavailable)
      selected.unavailable.push_back({manifest.backend + "." + name, manifest.remedy});
    if (manifest.module.library.empty()) continue;
    for (Target& target : selection.is_on_gpu() ? built_for_gpu(config_, manifest)
                          : instrumentation == Instrumentation()
                              ? as_built(config_, manifest)
                              : rebuilt(config_, manifest, instrumentation)) {
      target.replay_arguments = {target.name};
      add_options(config_, selection, target.replay_arguments);
      selected.targets.push_back(std::move(target));
    }
  }
  std::ranges::sort(selected.targets, {}, &Target::name);
  return selected;
}

Selected Catalog::find(const Selection& selection, bool must_be_available) const {
  std::vector<std::string> files;
  std::vector<std::string> globs;
  for (const std::string& word : selection.words)
    (is_source_file(word) ? files : globs).push_back(word);
  if (selection.is_on_gpu() && instrumentation_of(selection) != Instrumentation())
    fail("--sanitizer is for CPU kernels, and --device gpu is not");
  if (files.empty() && !selection.compiler_flags.empty())
    fail("compiler flags were given, but no file to compile");

  Selected selected = files.empty() || !globs.empty() ? bundled(globs, selection) : Selected();
  keep_matching(selected, globs);
  if (!files.empty())
    std::ranges::move(compile(files, selection), std::back_inserter(selected.targets));
  // The words were checked when the same targets were selected to be searched.
  if (selection.counts_lines) return selected;
  for (const std::string& glob : globs) {
    if (check_glob(glob, selected, must_be_available)) continue;
    if (instrumentation_of(selection) != Instrumentation())
      fail("--sanitizer {} is for CPU kernels that shapefuzz compiles, and '{}' names none",
           selection.sanitizer, glob);
    if (selection.is_on_gpu()) fail("--device gpu is for CUDA kernels, and '{}' names none", glob);
    refuse_glob(glob, bundled({}, {}));
  }
  for (const std::string& glob : selection.only) {
    if (!check_glob(glob, selected, must_be_available)) refuse_glob(glob, selected);
  }
  keep_matching(selected, selection.only);
  return selected;
}

Selected Catalog::find(const Selection& selection) const { return find(selection, false); }

std::vector<Target> Catalog::prepare(const Selection& selection) const {
  Selected selected = find(selection, true);
  std::map<std::string, std::vector<std::string>> by_remedy;
  for (const Unavailable& target : selected.unavailable)
    by_remedy[target.remedy].push_back(target.name);
  for (const auto& [remedy, names] : by_remedy) {
    fmt::print(stderr, "Unavailable, and left out: {}{}. {}\n", names.front(),
               names.size() > 1 ? fmt::format(" and {} more", names.size() - 1) : "", remedy);
  }
  for (Target& target : selected.targets) target.prepare();
  return std::move(selected.targets);
}

}  // namespace shapefuzz
