find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(shapefuzz ${sources})
set_target_properties(shapefuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${SHAPEFUZZ_BIN_DIR}")
target_link_libraries(shapefuzz PRIVATE shapefuzz_fuzzers shapefuzz_reports shapefuzz_toolchain CLI11::CLI11)
# CLI11 is slow to optimise, and runs once.
set_source_files_properties(main.cpp PROPERTIES
                            COMPILE_OPTIONS -O0 COMPILE_DEFINITIONS SHAPEFUZZ_VERSION="${PROJECT_VERSION}")
add_dependencies(shapefuzz shapefuzz_worker)
