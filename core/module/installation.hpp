// Locates the parts of shapefuzz. A build folder has the same layout as an installation:
//
//   bin/shapefuzz
//   include/shapefuzz/
//   lib/shapefuzz/           the worker, the CUDA simulator and its tools
//   lib/shapefuzz/backends/  a manifest and modules for each bundled backend
//   share/shapefuzz/kernels/ the bundled kernels' sources
#pragma once

#include "support/os/files.hpp"

namespace shapefuzz {

struct Installation {
  Path root;

  // Returns the installation of the running program, which must be in bin/.
  static Installation of_this_program() {
    return {std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path()};
  }

  Path program() const { return root / "bin/shapefuzz"; }
  Path include_folder() const { return root / "include"; }
  Path library_folder() const { return root / "lib/shapefuzz"; }
  Path backend_folder() const { return library_folder() / "backends"; }
  Path worker() const { return library_folder() / "shapefuzz-worker"; }

  // Replaces the placeholder for the root in a path, and returns any other path unchanged. Modules
  // and manifests use the placeholder so that an installation can be moved (see
  // cmake/Backends.cmake).
  std::string resolve(const std::string& file) const {
    constexpr std::string_view stand_in = "/shapefuzz-installation/";
    return file.starts_with(stand_in)
               ? weakly_canonical(root / file.substr(stand_in.size())).string()
               : file;
  }
};

}  // namespace shapefuzz
