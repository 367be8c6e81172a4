# CUDA files through the program itself. The simulator's own tests are in tests/cudasim.
if(NOT SHAPEFUZZ_CUDA_ROOT)
  return()
endif()

shapefuzz_add_tests(cuda shapefuzz_core_formats)
add_dependencies(cuda_tests shapefuzz shapefuzz_simulator shapefuzz_backend_cuda)

if(EXISTS "${SHAPEFUZZ_CUDA_ROOT}/bin/nvcc")
  target_compile_definitions(cuda_tests PRIVATE HAS_NVCC)
endif()

# Takes the place of libcudart, under its name and symbol version, when it is first on the path.
if(TARGET shapefuzz_gpu AND EXISTS "${SHAPEFUZZ_CUDA_ROOT}/bin/nvcc")
  set(major ${SHAPEFUZZ_CUDA_VERSION})
  file(CONFIGURE OUTPUT mock.map CONTENT "libcudart.so.${major} { global: *cuda*; local: *; };")

  add_library(mock_cudart SHARED mock/runtime.cpp)
  target_include_directories(mock_cudart SYSTEM PRIVATE "${SHAPEFUZZ_CUDA_ROOT}/include")
  target_compile_options(mock_cudart PRIVATE -Wno-switch-enum)
  target_link_options(mock_cudart PRIVATE
                      "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/mock.map")
  set_target_properties(mock_cudart PROPERTIES OUTPUT_NAME cudart SOVERSION ${major})
  target_compile_definitions(cuda_tests PRIVATE MOCK_FOLDER="${CMAKE_CURRENT_BINARY_DIR}"
                             CUDA_ROOT="${SHAPEFUZZ_CUDA_ROOT}")
  add_dependencies(cuda_tests mock_cudart)
endif()
