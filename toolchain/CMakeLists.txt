find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
shapefuzz_add_library(toolchain ${sources})
target_link_libraries(shapefuzz_toolchain PUBLIC shapefuzz_core Threads::Threads)
configure_file(as_built.hpp.in generated/toolchain/as_built.hpp @ONLY)
target_include_directories(shapefuzz_toolchain PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
target_compile_definitions(shapefuzz_toolchain PRIVATE SHAPEFUZZ_CUDA_REMEDY="${SHAPEFUZZ_CUDA_REMEDY}")

add_executable(shapefuzz_compile program/main.cpp)
target_link_libraries(shapefuzz_compile PRIVATE shapefuzz_toolchain)
set_target_properties(shapefuzz_compile PROPERTIES OUTPUT_NAME shapefuzz-compile
                      RUNTIME_OUTPUT_DIRECTORY "${SHAPEFUZZ_BIN_DIR}")

# These files only wait for the compiler. Every kernel waits for them, and -O0 builds much sooner.
target_compile_options(shapefuzz_toolchain PRIVATE -O0)
target_compile_options(shapefuzz_compile PRIVATE -O0)
