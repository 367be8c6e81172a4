find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(shapefuzz ${sources})
set_target_properties(shapefuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${SHAPEFUZZ_BIN_DIR}")
target_link_libraries(shapefuzz PRIVATE shapefuzz_fuzzers shapefuzz_reports shapefuzz_toolchain CLI11::CLI11)
# This code runs once a command, and builds in half the time unoptimised.
target_compile_options(shapefuzz PRIVATE -O0)
target_compile_definitions(shapefuzz PRIVATE SHAPEFUZZ_VERSION="${PROJECT_VERSION}")
add_dependencies(shapefuzz shapefuzz_worker)
