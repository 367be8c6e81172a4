find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
shapefuzz_add_library(toolchain ${sources})
target_link_libraries(shapefuzz_toolchain PUBLIC shapefuzz_core Threads::Threads)
configure_file(as_built.hpp.in generated/toolchain/as_built.hpp @ONLY)
target_include_directories(shapefuzz_toolchain PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")

# These files only wait for the compiler. Every kernel waits for them, and -O0 builds much sooner.
target_compile_options(shapefuzz_toolchain PRIVATE -O0)

function(add_program name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(shapefuzz_${name} ${sources})
  target_link_libraries(shapefuzz_${name} PRIVATE shapefuzz_toolchain)
  target_compile_options(shapefuzz_${name} PRIVATE -O0)
  set_target_properties(shapefuzz_${name} PROPERTIES OUTPUT_NAME shapefuzz-${name}
                        RUNTIME_OUTPUT_DIRECTORY "${SHAPEFUZZ_BIN_DIR}")
endfunction()
add_program(compile program)
add_program(launcher launcher)
