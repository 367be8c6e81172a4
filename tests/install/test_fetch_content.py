"""The sample project, with shapefuzz fetched from a Git repository of the checkout's files."""

import shutil
import unittest

from installation import User, require_nvcc
from support import BUILD

require_nvcc()

# Kept, so that the next run builds only what has changed.
KEPT = BUILD / "tests/install/fetched"


class FetchContent(User):
    def test_faults_are_found_and_the_right_forms_pass(self):
        repository, folder = KEPT / "shapefuzz.git", KEPT / "sample"
        commit = self.commit_the_checkout(repository)
        for out in folder.glob("*.out"):
            shutil.rmtree(out)
        self.check_sample(
            folder,
            f"-DSHAPEFUZZ_GIT_URL={repository.as_uri()}",
            f"-DSHAPEFUZZ_GIT_TAG={commit}",
            # Unoptimised, the engine builds in half the time.
            "-DSHAPEFUZZ_CMAKE_ARGS=-DCMAKE_BUILD_TYPE=None",
        )

        built = folder / "_deps/shapefuzz-build/build"
        self.assertTrue((built / "bin/shapefuzz").exists())
        for unneeded in ("tests", "lib/libshapefuzz.a", "lib/shapefuzz/backends/*", "bench/**/*.o"):
            self.assertEqual(list(built.glob(unneeded)), [])


if __name__ == "__main__":
    unittest.main()
