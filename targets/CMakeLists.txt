# These files only wait for the compiler. Every kernel waits for them, and -O0 builds much sooner.
shapefuzz_add_part(toolchain USES core/module core/finding OPTIMIZE 0)
configure_file(toolchain/as_built.hpp.in generated/targets/toolchain/as_built.hpp @ONLY)
target_include_directories(shapefuzz_targets_toolchain PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")

function(add_program name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(shapefuzz_${name} ${sources})
  target_link_libraries(shapefuzz_${name} PRIVATE shapefuzz_targets_toolchain)
  target_compile_options(shapefuzz_${name} PRIVATE -O0)
  target_precompile_headers(shapefuzz_${name} REUSE_FROM common_headers_O0)
  set_target_properties(shapefuzz_${name} PROPERTIES UNITY_BUILD ON OUTPUT_NAME shapefuzz-${name}
                        RUNTIME_OUTPUT_DIRECTORY "${SHAPEFUZZ_BIN_DIR}")
endfunction()
add_program(compile toolchain/program)
add_program(launcher toolchain/launcher)
add_program(extension python/extension)

shapefuzz_add_part(common USES targets/toolchain fuzzers/supervisor reports/formats reports/reproducers
                   OPTIMIZE 1)
foreach(kind native emulated gpu library python)
  shapefuzz_add_part(${kind} USES targets/common OPTIMIZE 1)
endforeach()
shapefuzz_add_part(catalog USES targets/native targets/emulated targets/gpu targets/library targets/python OPTIMIZE 1)

# The worker for Python kernels is a library, which Python loads.
shapefuzz_add_part(python/bridge OBJECT USES fuzzers/worker LINKS shapefuzz_tritonsim)
function(add_python_worker target sanitizer)
  set(sanitizers "${PROJECT_SOURCE_DIR}/fuzzers/worker/sanitizers")
  set(exports "${CMAKE_CURRENT_SOURCE_DIR}/python/bridge/exports.map")
  add_library(${target} SHARED "${sanitizers}/${sanitizer}.cpp" "${sanitizers}/no_leaks.cpp")
  target_link_libraries(${target} PRIVATE shapefuzz_targets_python_bridge shapefuzz_fuzzers_worker
                        -Wl,--whole-archive "${SHAPEFUZZ_LIBFUZZER}" -Wl,--no-whole-archive)
  target_link_options(${target} PRIVATE "LINKER:--version-script=${exports}")
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${SHAPEFUZZ_LIB_DIR}"
                        LINK_DEPENDS "${exports}")
endfunction()
add_python_worker(shapefuzz_python none)
target_link_options(shapefuzz_python PRIVATE LINKER:--no-undefined)
# This one is for CUDA extensions, in a Python that has ASan's runtime preloaded.
add_python_worker(shapefuzz_python_address address)
file(MAKE_DIRECTORY "${SHAPEFUZZ_LIB_DIR}/python")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/python/shapefuzz" "${SHAPEFUZZ_LIB_DIR}/python/shapefuzz" SYMBOLIC)
