# For FetchContent and add_subdirectory. The project around may have any compiler and flags, and
# shapefuzz needs clang. So it gets a build of its own, which is then used as an installation is.

set(SHAPEFUZZ_CMAKE_ARGS "" CACHE STRING "Arguments for configuring shapefuzz's own build")

set(build "${CMAKE_CURRENT_BINARY_DIR}/build")
set(own_environment "${CMAKE_COMMAND}" -E env --unset=CXX --unset=CXXFLAGS --unset=LDFLAGS)

execute_process(
  COMMAND ${own_environment} "${CMAKE_COMMAND}" -S "${CMAKE_CURRENT_SOURCE_DIR}" -B "${build}" -G Ninja
          -DSHAPEFUZZ_BUILD_TESTS=OFF -DSHAPEFUZZ_BUILD_BACKENDS=OFF -DSHAPEFUZZ_WERROR=OFF
          "-DCMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH}" "-DCUDAToolkit_ROOT=${CUDAToolkit_ROOT}"
          "-DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}" ${SHAPEFUZZ_CMAKE_ARGS}
  OUTPUT_VARIABLE output ERROR_VARIABLE output RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "shapefuzz could not be configured. On Debian or Ubuntu, this installs what "
                      "it needs:\n ${CMAKE_CURRENT_SOURCE_DIR}/dev setup\n${output}")
endif()

# A part is built only if something depends on it. Two Ninjas may not run in one folder at once.
function(shapefuzz_build_on_demand part)
  list(TRANSFORM ARGN PREPEND "${build}/")
  add_custom_target(shapefuzz_build_${part}
    COMMAND flock "${build}/.lock" "${CMAKE_COMMAND}" --build "${build}" --target shapefuzz_${part}
    BYPRODUCTS ${ARGN} USES_TERMINAL VERBATIM)
endfunction()
shapefuzz_build_on_demand(programs bin/shapefuzz bin/shapefuzz-launcher)
shapefuzz_build_on_demand(simulator)
shapefuzz_build_on_demand(library lib/libshapefuzz.a)

include(cmake/package/ImportTargets.cmake)
include(cmake/package/AddFuzzer.cmake)
shapefuzz_import_targets("${build}")
add_dependencies(shapefuzz::program shapefuzz_build_programs)
add_dependencies(shapefuzz::gtest shapefuzz_build_library)
