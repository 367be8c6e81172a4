// Tests that hold for every real library. They skip one that is not built, which CI does not allow.
#pragma once

#include "targets/catalog/catalog.hpp"
#include "targets/common/manifest.hpp"
#include "tests/cli/program.hpp"

namespace shapefuzz {

inline std::vector<std::string> library_names() {
  std::vector<std::string> names;
  for (const Path& folder : std::filesystem::directory_iterator(SHAPEFUZZ_SOURCE_DIR "/kernels")) {
    if (std::filesystem::exists(folder / "packages.txt")) names.push_back(folder.filename());
  }
  std::ranges::sort(names);
  return names;
}

class Library : public Program, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (catalog_.find({.words = {GetParam()}}).targets.empty())
      GTEST_SKIP() << GetParam() << " is not built";
  }

  Manifest manifest() const {
    const std::vector<Manifest> all = read_manifests(catalog_.config().installation);
    return *std::ranges::find(all, GetParam(), &Manifest::backend);
  }

  // This program is tests/libraries/libraries_tests of a build folder.
  const Catalog catalog_{std::nullopt, {Installation::of_this_program().root.parent_path()}};
};

}  // namespace shapefuzz
