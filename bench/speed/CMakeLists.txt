# Not built by default: ./dev bench speed
find_package(rapidcheck REQUIRED)

set(kernels kernels.cpp)
foreach(file elementwise movement products softmax)
  list(APPEND kernels ../faults/cpu/${file}.cpp)
endforeach()
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
set(counters -fsanitize-coverage=inline-8bit-counters,pc-table)

add_custom_target(speed_benchmark)
add_dependencies(speed_benchmark shapefuzz)

# add_rival(TARGET KERNEL_FLAGS flag... TEST_FLAGS flag... LINK item...)
function(add_rival target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "KERNEL_FLAGS;TEST_FLAGS;LINK")
  add_library(${target}_kernels OBJECT ${kernels})
  target_compile_options(${target}_kernels PRIVATE -fPIC ${arg_KERNEL_FLAGS})
  target_include_directories(${target}_kernels PUBLIC "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/include")
  target_sources(${target} PRIVATE rivals/subject.cpp)
  target_compile_options(${target} PRIVATE ${arg_TEST_FLAGS})
  target_link_libraries(${target} PRIVATE ${target}_kernels ${arg_LINK})
  add_dependencies(speed_benchmark ${target})
endfunction()

add_executable(with_libfuzzer rivals/with_libfuzzer.cpp rivals/problem.cpp)
add_rival(with_libfuzzer KERNEL_FLAGS -fsanitize=fuzzer ${sanitizers}
          TEST_FLAGS -fsanitize=fuzzer ${sanitizers} LINK -fsanitize=fuzzer ${sanitizers})

# The same target as an expert would build it: only the kernel instrumented, and no tracing.
add_executable(with_tuned_libfuzzer rivals/with_libfuzzer.cpp rivals/problem.cpp)
add_rival(with_tuned_libfuzzer KERNEL_FLAGS ${counters} ${sanitizers} LINK -fsanitize=fuzzer ${sanitizers})

add_executable(with_rapidcheck rivals/with_rapidcheck.cpp rivals/problem.cpp)
add_rival(with_rapidcheck KERNEL_FLAGS ${sanitizers} LINK rapidcheck ${sanitizers})

add_library(for_hypothesis MODULE)
add_rival(for_hypothesis)
