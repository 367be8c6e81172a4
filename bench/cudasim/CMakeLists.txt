# Not built by default: ./dev bench cudasim
find_package(benchmark QUIET)
if(NOT benchmark_FOUND)
  return()
endif()

shapefuzz_add_module(cudasim_bench_kernels SOURCES kernels.cu)

add_executable(cudasim_bench launches.cpp)
target_link_libraries(cudasim_bench PRIVATE shapefuzz_include shapefuzz_cudasim benchmark::benchmark
                      benchmark::benchmark_main ${CMAKE_DL_LIBS})
shapefuzz_loads_modules(cudasim_bench)
target_compile_definitions(cudasim_bench PRIVATE
                           KERNELS="${CMAKE_CURRENT_BINARY_DIR}/cudasim_bench_kernels.so")
add_dependencies(cudasim_bench cudasim_bench_kernels)
