# Sets SHAPEFUZZ_CUDA_ROOT, or leaves it false, and SHAPEFUZZ_CUDA_VERSION to the major version or 0.
# The simulator needs only the toolkit's headers and libdevice, so CMake's own CUDA support, which
# wants a working nvcc, is not used.

option(SHAPEFUZZ_CUDA "Build the CUDA simulator and kernels if a toolkit is found" ON)

set(SHAPEFUZZ_CUDA_REMEDY "Install the CUDA toolkit (no GPU or driver is needed) and build again, \
or run ./dev build cuda, which fetches the few parts of it that the simulator needs.")
set(SHAPEFUZZ_FETCHED_CUDA "${PROJECT_SOURCE_DIR}/.deps/cuda")

set(SHAPEFUZZ_CUDA_ROOT "")
set(SHAPEFUZZ_CUDA_VERSION 0)
if(NOT SHAPEFUZZ_CUDA)
  return()
endif()

find_program(nvcc nvcc NO_CACHE)
set(around_nvcc "")
if(nvcc)
  file(REAL_PATH "${nvcc}" nvcc)
  cmake_path(SET around_nvcc NORMALIZE "${nvcc}/../..")
endif()
find_path(SHAPEFUZZ_CUDA_TOOLKIT nvvm/libdevice/libdevice.10.bc
          HINTS ${CUDAToolkit_ROOT} ENV CUDAToolkit_ROOT ENV CUDA_PATH ENV CUDA_HOME
          PATHS /usr/local/cuda /opt/cuda /usr/lib/cuda ${around_nvcc} "${SHAPEFUZZ_FETCHED_CUDA}"
          NO_DEFAULT_PATH)
# Debian keeps its toolkit's headers with the system's.
find_file(runtime_header cuda_runtime_api.h PATHS "${SHAPEFUZZ_CUDA_TOOLKIT}/include" /usr/include
          NO_DEFAULT_PATH NO_CACHE)
if(EXISTS "${SHAPEFUZZ_CUDA_TOOLKIT}" AND runtime_header)
  string(REGEX REPLACE "/$" "" SHAPEFUZZ_CUDA_ROOT "${SHAPEFUZZ_CUDA_TOOLKIT}")
  file(STRINGS "${runtime_header}" version REGEX "define +CUDART_VERSION")
  string(REGEX REPLACE ".* ([0-9]+)[0-9][0-9][0-9].*" "\\1" SHAPEFUZZ_CUDA_VERSION "${version}")
endif()
