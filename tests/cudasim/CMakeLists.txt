if(NOT SHAPEFUZZ_CUDA_ROOT)
  return()
endif()

# Makes a test of each scenario in the folder's kernels. The simulated device is the same for all of
# a process's kernels, so each architecture needs a folder of its own.
function(shapefuzz_add_scenarios folder)
  file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cu)
  shapefuzz_add_module(${folder}_scenarios SOURCES ${kernels} FLAGS ${ARGN})

  shapefuzz_add_tests(${folder} shapefuzz_include shapefuzz_cudasim ${CMAKE_DL_LIBS})
  set(program ${folder}_tests)
  target_sources(${program} PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/harness.cpp"
                 "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/scenarios_test.cpp")
  shapefuzz_loads_modules(${program})
  target_compile_definitions(${program} PRIVATE
                             SCENARIOS="${CMAKE_CURRENT_BINARY_DIR}/${folder}_scenarios"
                             SYMBOLIZER="${SHAPEFUZZ_LLVM_BIN_DIR}/llvm-symbolizer")
  add_dependencies(${program} ${folder}_scenarios)

  if(EXISTS "${SHAPEFUZZ_CUDA_ROOT}/bin/nvcc")
    shapefuzz_add_module(${folder}_scenarios_nvcc SOURCES ${kernels} FLAGS ${ARGN} --compiler=nvcc)
    target_compile_definitions(${program} PRIVATE HAS_NVCC)
    add_dependencies(${program} ${folder}_scenarios_nvcc)
  endif()
endfunction()

shapefuzz_add_scenarios(cudasim -DFLAG_FROM_USER=7)
