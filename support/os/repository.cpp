#include "support/os/repository.hpp"

#include "support/os/process.hpp"

namespace shapefuzz {

Path relative_if_inside(const Path& file, const Path& folder) {
  const Path relative = file.lexically_relative(folder);
  return relative.empty() || *relative.begin() == ".." ? file : relative;
}

Path path_in_repository(const Path& file) {
  const Path here = std::filesystem::current_path();
  Path root = here;
  while (root.has_relative_path() && !exists(root / ".git")) root = root.parent_path();
  if (!exists(root / ".git")) root = here;
  return relative_if_inside((here / file).lexically_normal(), root);
}

std::string current_commit() {
  const CommandResult result =
      run_command({"/bin/sh", "-c", "git rev-parse --short=12 HEAD 2>/dev/null"});
  return result.exit_code == 0 ? result.output.substr(0, result.output.find('\n')) : "";
}

}  // namespace shapefuzz
