#include "targets/emulated/emulated_kind.hpp"

#include "targets/common/reproducer_writer.hpp"
#include "targets/emulated/guest_steps.hpp"
#include "targets/toolchain/compile.hpp"

namespace shapefuzz {
namespace {

class EmulatedKind final : public TargetKind {
 public:
  // `references` is a module for this machine, or is empty.
  EmulatedKind(const EmulatedCpu& cpu, Path references)
      : cpu_(cpu), references_(std::move(references)) {}

 private:
  WorkerLaunch launch(const Installation& installation, const Module& module,
                      Copies copies) const override {
    WorkerLaunch launch = TargetKind::launch(installation, module, copies);
    launch.command.insert(launch.command.begin() + 1, {"--guest", cpu_.name});
    if (!references_.empty()) launch.command.push_back(references_);
    return launch;
  }

  KindTraits traits() const override {
    return {.waits_for_threads = false, .restart_cost = 2, .device = cpu_.name};
  }

  Environment describe(const Target& target) const override {
    Environment environment = describe_sources(target);
    environment.emplace_back("Target", fmt::format("{}, under {}", cpu_.triple(), cpu_.emulator()));
    return environment;
  }

  void write_reproducers(ReproducerWriter& writer) const override {
    Flags flags = flags_for(cpu_);
    append(flags,
           {"-Qunused-arguments", guest_checks, guest_checks_left_out, "-fsanitize-trap=all"});
    const auto bits = static_cast<int>(writer.finding.smallest.variant(vector_bits_variant));
    writer.write_standalone({}, {.flags = flags, .runner = cpu_.command(bits)});
  }

  const EmulatedCpu& cpu_;
  Path references_;
};

// Whether a file only has references, whose bounded arithmetic runs in the engine.
bool has_only_references(const Path& source) {
  const std::string text = read_file(source);
  const auto has = [&](const char* word) { return text.find(word) != std::string::npos; };
  return (has("SHAPEFUZZ_REFERENCE(") || has("SHAPEFUZZ_CHECK(")) && !has("SHAPEFUZZ_KERNEL");
}

class EmulatedBuilder final : public TargetBuilder {
 public:
  explicit EmulatedBuilder(const EmulatedCpu& cpu) : cpu_(cpu) {}

 private:
  Module build(const Installation& installation, const std::vector<Path>& files,
               const std::vector<std::string>& flags) const override {
    const BuildArguments all = sort_arguments(files, flags);
    BuildArguments of_guest = all, of_host = {.cpp_flags = all.cpp_flags};
    of_guest.sources.clear();
    of_guest.own_flags.clear();
    std::erase_if(of_host.cpp_flags, is_for_a_cpu);
    for (std::size_t index = 0; index < all.sources.size(); ++index) {
      BuildArguments& side = has_only_references(all.sources[index]) ? of_host : of_guest;
      if (all.own_flags.contains(index))
        side.own_flags[side.sources.size()] = all.own_flags.at(index);
      side.sources.push_back(all.sources[index]);
    }
    const Path references =
        of_host.sources.empty() ? Path() : compile_module(installation, of_host).library;
    return {.library = build_guest(installation, cpu_, of_guest),
            .kind = std::make_shared<EmulatedKind>(cpu_, references)};
  }

  static bool is_for_a_cpu(const std::string& flag) {
    return flag != "-mllvm" && starts_with_any(flag, {"-m", "--target"});
  }

  std::vector<Target> bundled(const WorkerConfig&, const Manifest&) const override { return {}; }
  std::vector<std::string> options() const override { return {"--target", cpu_.name}; }
  std::string limitation() const override { return "--target is for kernels in source files"; }

  const EmulatedCpu& cpu_;
};

}  // namespace

std::unique_ptr<TargetBuilder> emulated_builder(const EmulatedCpu& cpu) {
  return std::make_unique<EmulatedBuilder>(cpu);
}

}  // namespace shapefuzz
