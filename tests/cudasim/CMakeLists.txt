if(NOT SHAPEFUZZ_CUDA_ROOT)
  return()
endif()

file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cu)
shapefuzz_add_module(cudasim_scenarios SOURCES ${kernels} FLAGS -DFLAG_FROM_USER=7)

# The test program stands in for a worker: it has the sanitizers' runtimes, and loads the module.
shapefuzz_add_tests(cudasim shapefuzz_include shapefuzz_cudasim ${CMAKE_DL_LIBS})
target_link_options(cudasim_tests PRIVATE -fsanitize=address,undefined -rdynamic)
foreach(hook cmp1 cmp2 cmp4 cmp8 const_cmp1 const_cmp2 const_cmp4 const_cmp8 switch)
  set(symbol __sanitizer_cov_trace_${hook})
  target_link_options(cudasim_tests PRIVATE LINKER:--defsym=__wrap_${symbol}=${symbol})
endforeach()
set(symbol __sanitizer_cov_8bit_counters_init)
target_link_options(cudasim_tests PRIVATE LINKER:--defsym=__wrap_${symbol}=${symbol})
target_compile_definitions(cudasim_tests PRIVATE
                           SCENARIOS="${CMAKE_CURRENT_BINARY_DIR}/cudasim_scenarios"
                           SYMBOLIZER="${SHAPEFUZZ_LLVM_BIN_DIR}/llvm-symbolizer")
add_dependencies(cudasim_tests cudasim_scenarios)

if(EXISTS "${SHAPEFUZZ_CUDA_ROOT}/bin/nvcc")
  shapefuzz_add_module(cudasim_scenarios_nvcc SOURCES ${kernels} FLAGS -DFLAG_FROM_USER=7 --compiler=nvcc)
  target_compile_definitions(cudasim_tests PRIVATE HAS_NVCC)
  add_dependencies(cudasim_tests cudasim_scenarios_nvcc)
endif()
