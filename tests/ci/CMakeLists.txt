# These drive scripts, browsers and daemons. `./dev tools` installs those.
shapefuzz_add_python_tests(ci)
# It takes longest, so it starts first.
set_tests_properties(ci.test_oss_fuzz PROPERTIES COST 1000)
