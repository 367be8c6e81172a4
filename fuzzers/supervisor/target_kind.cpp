#include "fuzzers/supervisor/target_kind.hpp"

#include "support/base/error.hpp"

namespace shapefuzz {

WorkerLaunch TargetKind::launch(const Installation& installation, const Module& module,
                                Copies copies) const {
  WorkerLaunch launch{{installation.worker(), module.library}};
  if (module.sanitizer != Sanitizer::address)
    launch.command[0] += fmt::format("-{}", name_of(module.sanitizer));
  if (copies == Copies::plain_and_traced && !module.traced_library.empty())
    launch.command.push_back(module.traced_library);

  // The worker depends on its own settings of the sanitizers. A preloaded library would take the
  // place of the code under test.
  for (const char* name : {"ASAN_OPTIONS", "UBSAN_OPTIONS", "LSAN_OPTIONS", "TSAN_OPTIONS",
                           "MSAN_OPTIONS", "LD_PRELOAD"})
    launch.environment[name] = "";
  for (const std::string& setting : module.environment) {
    const std::size_t equals = setting.find('=');
    launch.environment[setting.substr(0, equals)] = setting.substr(equals + 1);
  }
  return launch;
}

}  // namespace shapefuzz
