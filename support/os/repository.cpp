#include "support/os/repository.hpp"

#include <set>

namespace shapefuzz {

Path relative_if_inside(const Path& file, const Path& folder) {
  const Path relative = file.lexically_relative(folder);
  return relative.empty() || *relative.begin() == ".." ? file : relative;
}

Path project_folder() {
  const Path here = std::filesystem::current_path();
  Path root = here;
  while (root.has_relative_path() && !exists(root / ".git")) root = root.parent_path();
  return exists(root / ".git") ? root : here;
}

Path path_in_repository(const Path& file) {
  return relative_if_inside(absolute(file).lexically_normal(), project_folder());
}

Command with_relative_paths(Command command) {
  const std::set<std::string> before_a_path = {
      "", "@", "-I", "-L", "-isystem", "-iquote", "-idirafter", "-include", "-rpath="};
  const std::string root = project_folder();
  for (std::string& word : command) {
    const std::size_t start = word.find('/');
    if (start == std::string::npos || !before_a_path.contains(word.substr(0, start)) ||
        !(word.substr(start) + "/").starts_with(root + "/"))
      continue;
    const std::string path =
        Path(word.substr(start)).lexically_relative(std::filesystem::current_path());
    word.replace(start, word.size(), path.starts_with('-') ? "./" + path : path);
  }
  return command;
}

const std::string& current_commit() {
  static const std::string commit = [] {
    const CommandResult result =
        run_command({"/bin/sh", "-c", "git rev-parse --short=12 HEAD 2>/dev/null"});
    return result.exit_code == 0 ? result.output.substr(0, result.output.find('\n')) : "";
  }();
  return commit;
}

}  // namespace shapefuzz
