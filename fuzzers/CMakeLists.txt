find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp execution/*.cpp regions/*.cpp shrink/*.cpp supervisor/*.cpp
     triage/*.cpp)
shapefuzz_add_library(fuzzers ${sources})
target_link_libraries(shapefuzz_fuzzers PUBLIC shapefuzz_oracles Threads::Threads)

# The worker's own code is not instrumented: it only brings the runtimes that modules need.
execute_process(
  COMMAND "${CMAKE_CXX_COMPILER}" -fsanitize=fuzzer "-###" -x c++ /dev/null ERROR_VARIABLE link_line)
if(NOT link_line MATCHES "\"([^\"]*libclang_rt\\.fuzzer)(-[^\"/]*)?\\.a\"")
  message(FATAL_ERROR "${CMAKE_CXX_COMPILER} has no libFuzzer. Run ./dev build.")
endif()
set(libfuzzer "${CMAKE_MATCH_1}_no_main${CMAKE_MATCH_2}.a")

file(GLOB worker_sources CONFIGURE_DEPENDS worker/*.cpp)
add_library(shapefuzz_worker_parts OBJECT ${worker_sources})
target_link_libraries(shapefuzz_worker_parts PUBLIC shapefuzz_fuzzers)

function(add_worker target sanitizers)
  list(TRANSFORM ARGN PREPEND worker/sanitizers/)
  add_executable(${target} ${ARGN})
  string(REPLACE _ - name ${target})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "${SHAPEFUZZ_LIB_DIR}")
  target_link_libraries(${target} PRIVATE
                        shapefuzz_worker_parts -Wl,--whole-archive "${libfuzzer}" -Wl,--no-whole-archive)
  target_link_options(${target} PRIVATE -fsanitize=${sanitizers}
                      "LINKER:--dynamic-list=${CMAKE_CURRENT_SOURCE_DIR}/worker/exports.list")
endfunction()
add_worker(shapefuzz_worker address,undefined address.cpp leaks.cpp unchecked_libc.cpp)
foreach(function memcpy memmove memset memcmp bcmp strlen)
  target_link_options(shapefuzz_worker PRIVATE "LINKER:--wrap=${function}")
endforeach()
add_worker(shapefuzz_worker_thread thread thread.cpp no_leaks.cpp)
add_worker(shapefuzz_worker_memory memory memory.cpp no_leaks.cpp)
add_dependencies(shapefuzz_worker shapefuzz_worker_thread shapefuzz_worker_memory)

# ci/oss-fuzz builds these, with a toolchain of its own. They are listed here for clang-tidy.
file(GLOB libfuzzer_sources CONFIGURE_DEPENDS libfuzzer/*.cpp)
add_library(shapefuzz_libfuzzer OBJECT EXCLUDE_FROM_ALL ${libfuzzer_sources})
target_link_libraries(shapefuzz_libfuzzer PRIVATE shapefuzz_fuzzers)

# A library of its own, so that nothing else depends on RapidCheck.
find_package(rapidcheck REQUIRED)
file(GLOB property_sources CONFIGURE_DEPENDS properties/*.cpp)
shapefuzz_add_library(properties ${property_sources})
target_link_libraries(shapefuzz_properties PUBLIC shapefuzz_fuzzers rapidcheck)
target_compile_features(shapefuzz_properties PUBLIC cxx_std_20)
# RapidCheck's templates build in half the time unoptimised.
target_compile_options(shapefuzz_properties PRIVATE -O0)
add_library(shapefuzz::gtest ALIAS shapefuzz_properties)
