#include "support/os/repository.hpp"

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

}  // namespace shapefuzz
