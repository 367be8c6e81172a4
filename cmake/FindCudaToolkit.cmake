# Sets SHAPEFUZZ_CUDA_ROOT, or leaves it false. The simulator needs only the toolkit's headers and
# libdevice, so CMake's own CUDA support, which wants a working nvcc, is not used.

option(SHAPEFUZZ_CUDA "Build the CUDA simulator and kernels if a toolkit is found" ON)

set(SHAPEFUZZ_CUDA_ROOT "")
if(SHAPEFUZZ_CUDA)
  find_path(SHAPEFUZZ_CUDA_TOOLKIT nvvm/libdevice/libdevice.10.bc
            HINTS ${CUDAToolkit_ROOT} ENV CUDAToolkit_ROOT ENV CUDA_PATH ENV CUDA_HOME
            PATHS /usr/local/cuda /opt/cuda /usr/lib/cuda
            NO_DEFAULT_PATH)
  if(SHAPEFUZZ_CUDA_TOOLKIT)
    set(SHAPEFUZZ_CUDA_ROOT "${SHAPEFUZZ_CUDA_TOOLKIT}")
  endif()
endif()
