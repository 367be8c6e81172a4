"""The sample project, with a moved installation."""

import unittest

from installation import User, require_nvcc

require_nvcc()


class FindPackage(User):
    def test_faults_are_found_and_the_right_forms_pass(self):
        self.check_sample(self.work, "-GNinja", f"-DCMAKE_PREFIX_PATH={self.install()}")


if __name__ == "__main__":
    unittest.main()
