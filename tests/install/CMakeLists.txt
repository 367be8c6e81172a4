shapefuzz_add_python_tests(install)
# It builds the engine a second time, so it starts early.
set_tests_properties(install.test_fetch_content PROPERTIES COST 900)
