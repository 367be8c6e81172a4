shapefuzz_add_tests(core shapefuzz_runs_outputs)

# The project's warnings refuse a switch over dtypes that misses one, even with a `default`.
file(CONFIGURE OUTPUT partial_switch.cpp CONTENT [[
#include <shapefuzz/dtype.hpp>
int f(shapefuzz::DType dtype) { switch (dtype) { case shapefuzz::DType::f32: return 1; default: return 0; } }
]])
add_test(NAME core.partial_switch COMMAND "${CMAKE_CXX_COMPILER}" -std=c++20 -fsyntax-only ${SHAPEFUZZ_WARNINGS}
         "-I${PROJECT_SOURCE_DIR}/include" partial_switch.cpp)
set_tests_properties(core.partial_switch PROPERTIES PASS_REGULAR_EXPRESSION "not explicitly handled in switch")
