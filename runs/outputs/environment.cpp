#include "runs/outputs/environment.hpp"

#include <sys/utsname.h>

#include <fstream>

#include "support/os/process.hpp"
#include "support/text/shell_text.hpp"

namespace shapefuzz {
namespace {

std::string cpu_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(": ") + 2);
  }
  return "unknown";
}

std::string gpu_name() {
  const CommandResult result = run_command(
      {"/bin/sh", "-c", "nvidia-smi --query-gpu=name,driver_version --format=csv,noheader"});
  return result.exit_code == 0 ? result.output.substr(0, result.output.find('\n')) : "unknown";
}

}  // namespace

Environment environment_of(const Target& target) {
  utsname system{};
  uname(&system);
  Environment environment = {{"shapefuzz", SHAPEFUZZ_VERSION}};
  if (target.module.is_adapter)
    environment.emplace_back("Library", target.declaration.library_version);
  if (!target.sources.empty()) environment.emplace_back("Compiler", "clang " __clang_version__);
  if (!target.compiler_flags.empty())
    environment.emplace_back("Flags", shell_text(target.compiler_flags));
  environment.emplace_back("System",
                           fmt::format("{} {} {}", system.sysname, system.release, system.machine));
  environment.emplace_back("CPU", cpu_name());
  if (target.declaration.capabilities.has_device)
    environment.emplace_back("GPU",
                             target.module.uses_gpu ? gpu_name() : "none: the CUDA simulator");
  return environment;
}

}  // namespace shapefuzz
