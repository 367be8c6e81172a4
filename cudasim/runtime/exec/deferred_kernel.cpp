#include "cudasim/runtime/exec/deferred_kernel.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include <string>

#include "cudasim/runtime/checks/report.hpp"

namespace shapefuzz::cudasim {
namespace {

// Other workers may want the same kernel, and wait for the first.
void build_once(const char* script, const char* name, const std::string& library) {
  const int lock = open((library + ".lock").c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666);
  flock(lock, LOCK_EX);
  const char* arguments[] = {"sh", "-c", script, "sh", name, library.c_str(), nullptr};
  pid_t shell = 0;
  if (access(library.c_str(), R_OK) != 0 &&
      posix_spawn(&shell, "/bin/sh", nullptr, nullptr, const_cast<char**>(arguments), environ) == 0)
    waitpid(shell, nullptr, 0);
  close(lock);
}

}  // namespace

const Unit& load_deferred_kernel(const Unit& file, const char* name) {
  const std::string library = std::string(file.kernel_folder) + "/" +
                              std::to_string(std::hash<std::string_view>()(name)) + ".module.so";
  DeviceMonitor* monitor = current_monitor();
  if (monitor != nullptr) monitor->begin_compiling(0);
  build_once(file.kernel_script, name, library);
  void* handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (monitor != nullptr) monitor->end_compiling();
  if (handle == nullptr) {
    report_missing(
        Text("this kernel, which could not be built. The cause is in %s.log", library.c_str())
            .c_str());
  }
  return *static_cast<const Unit*>(dlsym(handle, deferred_unit_symbol));
}

}  // namespace shapefuzz::cudasim
