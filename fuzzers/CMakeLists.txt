shapefuzz_add_part(generate USES oracles/contract)
shapefuzz_add_part(protocol USES oracles/contract core/formats)
shapefuzz_add_part(shrink USES fuzzers/generate)
shapefuzz_add_part(regions USES fuzzers/generate fuzzers/protocol)
shapefuzz_add_part(matching USES fuzzers/regions)
shapefuzz_add_part(execution USES fuzzers/matching)
shapefuzz_add_part(supervisor USES fuzzers/generate fuzzers/protocol core/module)
shapefuzz_add_part(triage USES fuzzers/supervisor fuzzers/matching fuzzers/shrink)
shapefuzz_add_part(campaign USES fuzzers/triage)

# The worker's own code is not instrumented: it only brings the runtimes that modules need.
execute_process(
  COMMAND "${CMAKE_CXX_COMPILER}" -fsanitize=fuzzer "-###" -x c++ /dev/null ERROR_VARIABLE link_line)
if(NOT link_line MATCHES "\"([^\"]*libclang_rt\\.fuzzer)(-[^\"/]*)?\\.a\"")
  message(FATAL_ERROR "${CMAKE_CXX_COMPILER} has no libFuzzer. Run ./dev build.")
endif()
set(SHAPEFUZZ_LIBFUZZER "${CMAKE_MATCH_1}_no_main${CMAKE_MATCH_2}.a" CACHE INTERNAL "")

shapefuzz_add_part(worker OBJECT USES fuzzers/execution core/module)

function(add_worker target sanitizers)
  list(TRANSFORM ARGN PREPEND worker/sanitizers/)
  add_executable(${target} worker/program/main.cpp ${ARGN})
  string(REPLACE _ - name ${target})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "${SHAPEFUZZ_LIB_DIR}")
  target_link_libraries(${target} PRIVATE
                        shapefuzz_fuzzers_worker -Wl,--whole-archive "${SHAPEFUZZ_LIBFUZZER}" -Wl,--no-whole-archive)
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

# ci/oss-fuzz builds this, with a toolchain of its own. It is listed here for clang-tidy.
shapefuzz_add_part(drivers/libfuzzer OBJECT USES fuzzers/worker fuzzers/shrink)
set_target_properties(shapefuzz_fuzzers_drivers_libfuzzer PROPERTIES EXCLUDE_FROM_ALL ON)

# RapidCheck's templates build in half the time unoptimised.
find_package(rapidcheck REQUIRED)
shapefuzz_add_part(drivers/gtest USES fuzzers/execution fuzzers/shrink LINKS rapidcheck OPTIMIZE 0)
target_compile_features(shapefuzz_fuzzers_drivers_gtest PUBLIC cxx_std_20)
add_library(shapefuzz::gtest ALIAS shapefuzz_fuzzers_drivers_gtest)
