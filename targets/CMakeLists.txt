# These files only wait for the compiler. Every kernel waits for them, and -O0 builds much sooner.
shapefuzz_add_part(toolchain USES core/module core/finding OPTIMIZE 0)
configure_file(toolchain/as_built.hpp.in generated/targets/toolchain/as_built.hpp @ONLY)
target_include_directories(shapefuzz_targets_toolchain PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")

function(add_program name folder)
  file(GLOB sources CONFIGURE_DEPENDS toolchain/${folder}/*.cpp)
  add_executable(shapefuzz_${name} ${sources})
  target_link_libraries(shapefuzz_${name} PRIVATE shapefuzz_targets_toolchain)
  target_compile_options(shapefuzz_${name} PRIVATE -O0)
  target_precompile_headers(shapefuzz_${name} REUSE_FROM common_headers_O0)
  set_target_properties(shapefuzz_${name} PROPERTIES UNITY_BUILD ON OUTPUT_NAME shapefuzz-${name}
                        RUNTIME_OUTPUT_DIRECTORY "${SHAPEFUZZ_BIN_DIR}")
endfunction()
add_program(compile program)
add_program(launcher launcher)

shapefuzz_add_part(common USES targets/toolchain fuzzers/supervisor reports/formats reports/reproducers
                   OPTIMIZE 1)
foreach(kind native gpu library)
  shapefuzz_add_part(${kind} USES targets/common OPTIMIZE 1)
endforeach()
shapefuzz_add_part(catalog USES targets/native targets/gpu targets/library OPTIMIZE 1)
