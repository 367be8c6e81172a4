#include "targets/library/library_kind.hpp"

#include "targets/common/reproducer_writer.hpp"
#include "targets/library/native_reproducer.hpp"
#include "targets/toolchain/locations.hpp"

namespace shapefuzz {
namespace {

// How much of what a reproducer printed is quoted in report.md.
constexpr std::size_t max_quoted_bytes = 2000;

// Only the backends that shapefuzz compiles list their sources.
bool is_library(const Manifest& manifest) { return manifest.arguments.empty(); }

class LibraryKind final : public TargetKind {
 public:
  explicit LibraryKind(Manifest manifest) : manifest_(std::move(manifest)) {}

  WorkerLaunch launch(const Installation& installation, const Module& module,
                      Copies copies) const override {
    WorkerLaunch launch = TargetKind::launch(installation, module, copies);
    // A user's module that names operators is loaded after the adapter that runs them.
    if (module.library != manifest_.module.library)
      launch.command.insert(launch.command.begin() + 1, {"--host", manifest_.module.library});
    // A huge allocation must return null, as it would without ASan. Allocation stacks are kept
    // short because a library allocates often and has no frame pointers, so ASan would store a new
    // stack nearly every time. A small quarantine stays in the CPU's cache, and is still enough for
    // the small blocks of one call.
    launch.environment["ASAN_OPTIONS"] =
        "allocator_may_return_null=1:malloc_context_size=2:quarantine_size_mb=1:"
        "thread_local_quarantine_size_kb=64";
    if (!manifest_.library_path.empty()) {
      launch.environment["LD_LIBRARY_PATH"] =
          with_folder_first("LD_LIBRARY_PATH", manifest_.library_path);
    }
    return launch;
  }

  // A library takes up to a second to load, and keeps a pool of threads.
  KindTraits traits() const override {
    return {.is_instrumented = false, .uses_fork_server = true, .waits_for_threads = false};
  }

  Environment describe(const Target& target) const override {
    return {{"Library", target.declaration.library_version}};
  }

  void write_reproducers(ReproducerWriter& writer) const override {
    if (writer.options.wants_gtest)
      writer.shortfalls.emplace_back("a prebuilt library gets no GoogleTest test");
    if (!writer.options.wants_standalone) return writer.write_replay_script();
    const NativeReproducer native =
        make_native_reproducer(writer.config, manifest_, writer.target, writer.finding,
                               static_cast<int>(std::ceil(writer.seconds_for_a_call())));
    if (!native.shortfall.empty()) return explain_shortfall(writer, native);

    writer.folder.write(native.program.file, native.program.text);
    writer.folder.write("repro.sh", native.script);
    writer.reproductions.push_back({"This needs only the library:", {native.program}});
    writer.reproductions.push_back(
        native.output.empty()
            ? Reproduction{"It was run, and crashed."}
            : Reproduction{"It was run, and printed:",
                           {{"", "text", native.output.substr(0, max_quoted_bytes)}}});
  }

 private:
  static void explain_shortfall(ReproducerWriter& writer, const NativeReproducer& native) {
    std::string why = native.shortfall;
    if (!native.program.file.empty()) {
      writer.write_log("repro.sh.log", native.output,
                       fmt::format("\n{}\n{}", native.program.text, native.script));
      why += ", as repro.sh.log shows";
    }
    writer.shortfalls.push_back("there is no native reproducer: " + why);
    writer.write_replay_script("No program of the library's own confirms this, since " + why +
                               ". ");
  }

  Manifest manifest_;
};

// Lists the targets in `library`, which is the adapter itself or a user's module for it to host.
std::vector<Target> targets_of(const WorkerConfig& config, const Manifest& manifest,
                               const Path& library) {
  Module module = manifest.module;
  module.library = library;
  module.kind = std::make_shared<LibraryKind>(manifest);
  return targets_in(config, module, manifest.backend + ".");
}

void attach_host(const WorkerConfig& config, const Manifest& host, std::vector<Target>& targets) {
  const auto is_hosted = [&](const Target& target) {
    return target.declaration.host == host.backend;
  };
  const auto first = std::ranges::find_if(targets, is_hosted);
  if (first == targets.end()) return;
  if (first->module.sanitizer != Sanitizer::address)
    fail("{} runs in a prebuilt library, so it cannot have --sanitizer {}", first->name,
         name_of(first->module.sanitizer));
  if (host.module.library.empty())
    fail("{} needs {}, which is unavailable. {}", first->name, host.backend, host.remedy);
  // The same module lists the same targets, in the same order.
  const std::vector<Target> hosted = targets_of(config, host, first->module.library);
  SHAPEFUZZ_ASSERT(hosted.size() == targets.size());
  for (std::size_t index = 0; index < targets.size(); ++index) {
    if (!is_hosted(targets[index])) continue;
    Target target = hosted[index];
    target.name = targets[index].name;
    target.replay_arguments = targets[index].replay_arguments;
    targets[index] = std::move(target);
  }
}

}  // namespace

std::vector<Manifest> library_manifests(const Installation& installation) {
  std::vector<Manifest> manifests = read_manifests(installation);
  std::erase_if(manifests, std::not_fn(is_library));
  return manifests;
}

std::vector<Target> library_targets(const WorkerConfig& config, const Manifest& manifest) {
  return is_library(manifest) ? targets_of(config, manifest, manifest.module.library)
                              : std::vector<Target>();
}

void attach_hosts(const WorkerConfig& config, std::vector<Target>& targets) {
  for (const Manifest& host : library_manifests(config.installation))
    attach_host(config, host, targets);
}

}  // namespace shapefuzz
