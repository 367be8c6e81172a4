#include "targets/catalog/catalog.hpp"

#include "support/text/words.hpp"
#include "targets/common/manifest.hpp"
#include "targets/emulated/emulated_kind.hpp"
#include "targets/gpu/gpu_kind.hpp"
#include "targets/library/library_kind.hpp"
#include "targets/native/native_kind.hpp"
#include "targets/python/python_kind.hpp"
#include "targets/toolchain/compile.hpp"

namespace shapefuzz {
namespace {

// This and `builder_for_python` are the only places where a kind of target is chosen.
std::unique_ptr<TargetBuilder> builder_for(const Selection& selection) {
  Instrumentation instrumentation{.counts_lines = selection.counts_lines,
                                  .prefers_nvcc = selection.compiler == "nvcc",
                                  .uses_gcc = selection.compiler == "gcc"};
  for (const Sanitizer sanitizer : {Sanitizer::thread, Sanitizer::memory}) {
    if (selection.sanitizer == name_of(sanitizer)) instrumentation.sanitizer = sanitizer;
  }
  if (!selection.cpu.empty() && !emulated_cpu(selection.cpu).is_this_machines()) {
    if (instrumentation != Instrumentation() || selection.device == "gpu")
      fail("--target cannot be used with --compiler, --sanitizer or --device gpu");
    return emulated_builder(emulated_cpu(selection.cpu));
  }
  if (selection.device != "gpu") return native_builder(instrumentation);
  if (instrumentation.sanitizer != Sanitizer::address || instrumentation.uses_gcc)
    fail("{} is for CPU kernels, and --device gpu is not",
         instrumentation.uses_gcc ? "--compiler gcc" : "--sanitizer");
  return gpu_builder();
}

std::unique_ptr<TargetBuilder> builder_for_python(const Selection& selection) {
  if (selection.sanitizer != Selection().sanitizer)
    fail("--sanitizer is for compiled kernels, and not for Python's");
  if (selection.compiler == "gcc" || !selection.cpu.empty())
    fail("{} is for compiled kernels, and not for Python's",
         selection.cpu.empty() ? "--compiler gcc" : "--target");
  return python_builder(selection.device == "gpu"      ? PythonDevice::gpu
                        : selection.compiler == "nvcc" ? PythonDevice::simulator_with_nvcc
                                                       : PythonDevice::simulator);
}

// Adds the options that a command which replays a case must repeat.
void add_options(const WorkerConfig& config, const TargetBuilder& builder,
                 std::vector<std::string>& arguments) {
  std::ranges::copy(builder.options(), std::back_inserter(arguments));
  if (config.timeout)
    arguments.insert(arguments.end(), {"--timeout", fmt::format("{}", *config.timeout)});
}

// Findings and corpora are kept by a target's name.
void check_names_differ(const std::vector<Target>& targets) {
  std::map<std::string, const Target*> by_name;
  for (const Target& target : targets) {
    const auto [first, is_new] = by_name.emplace(target.name, &target);
    if (!is_new)
      fail("{} and {} both have a kernel named {}", first->second->declaration.file,
           target.declaration.file, target.name);
  }
}

}  // namespace

Catalog::Catalog(std::optional<double> timeout, Installation installation)
    : symbolizer_(symbolizer_path), config_{std::move(installation), symbolizer_, timeout} {}

std::vector<Target> Catalog::load(const TargetBuilder& builder,
                                  const std::vector<std::string>& files,
                                  const std::vector<std::string>& flags) const {
  const std::vector<Path> paths(files.begin(), files.end());
  const Module module = builder.build(config_.installation, paths, flags);
  std::vector<Target> targets = targets_in(config_, module, "");
  if (targets.empty()) fail("there is no {} in {}", builder.declaration(), join(files));
  for (Target& target : targets) {
    std::vector<std::string>& arguments = target.replay_arguments;
    for (const std::string& file : files) {
      if (!arguments.empty()) arguments.emplace_back("--on");
      arguments.push_back(file);
    }
    if (targets.size() > 1) arguments.insert(arguments.end(), {"--only", target.name});
    add_options(config_, builder, arguments);
    target.sources = paths;
    target.compiler_flags = flags;
    if (!flags.empty()) arguments.emplace_back("--");
    arguments.insert(arguments.end(), flags.begin(), flags.end());
  }
  attach_hosts(config_, targets);
  return targets;
}

Selected Catalog::bundled(const std::vector<std::string>& globs, const Selection& selection) const {
  const std::unique_ptr<TargetBuilder> builder = builder_for(selection);
  Selected selected;
  for (const Manifest& manifest : read_manifests(config_.installation)) {
    const auto is_wanted = [&](const std::string& glob) {
      return could_match(glob, manifest.backend);
    };
    if (!globs.empty() && std::ranges::none_of(globs, is_wanted)) continue;
    for (const std::string& name : manifest.unavailable)
      selected.unavailable.push_back({manifest.backend + "." + name, manifest.remedy});
    if (manifest.module.library.empty()) continue;
    std::vector<Target> targets = builder->bundled(config_, manifest);
    // A prebuilt library cannot be built another way.
    if (selection.is_default_build())
      std::ranges::move(library_targets(config_, manifest), std::back_inserter(targets));
    for (Target& target : targets) {
      target.replay_arguments = {target.name};
      add_options(config_, *builder, target.replay_arguments);
      selected.targets.push_back(std::move(target));
    }
  }
  std::ranges::sort(selected.targets, {}, &Target::name);
  return selected;
}

Selected Catalog::find(const Selection& selection, bool must_be_available) const {
  std::vector<std::string> files;
  std::vector<std::string> python_files;
  std::vector<std::string> globs;
  for (const std::string& word : selection.words)
    (is_python_file(word) ? python_files : is_source_file(word) ? files : globs).push_back(word);
  const std::string limitation = builder_for(selection)->limitation();
  if (files.empty() && !selection.compiler_flags.empty())
    fail("compiler flags were given, but no file to compile");

  Selected selected =
      selection.words.empty() || !globs.empty() ? bundled(globs, selection) : Selected();
  keep_matching(selected, globs);
  const Selected of_backends = selected;
  if (!files.empty())
    std::ranges::move(load(*builder_for(selection), files, selection.compiler_flags),
                      std::back_inserter(selected.targets));
  if (!python_files.empty() && !selection.counts_lines)
    std::ranges::move(load(*builder_for_python(selection), python_files, {}),
                      std::back_inserter(selected.targets));
  // Lines are counted only after a search of the same selection, which has checked the words.
  if (selection.counts_lines) return selected;
  check_names_differ(selected.targets);
  for (const std::string& glob : globs) {
    if (check_glob(glob, selected, must_be_available)) continue;
    if (!limitation.empty()) fail("{}, and '{}' names none", limitation, glob);
    refuse_glob(glob, bundled({}, {}));
  }
  for (const std::string& glob : selection.only) {
    if (!check_glob(glob, selected, must_be_available)) refuse_glob(glob, selected);
  }
  // A word that names a file's kernel narrows the search as --only does. So does the second word
  // of `--only a b`.
  std::vector<std::string> only = selection.only;
  if (!std::ranges::all_of(
          globs, [&](const std::string& glob) { return check_glob(glob, of_backends, false); }))
    only.insert(only.end(), globs.begin(), globs.end());
  keep_matching(selected, only);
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
