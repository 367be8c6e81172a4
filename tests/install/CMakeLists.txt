shapefuzz_add_python_tests(install)
# These build the engine again, so they start early.
set_tests_properties(install.test_fetch_content install.test_wheel PROPERTIES COST 900)
