# The checks of wgmma's registers need nvcc.
if(EXISTS "${SHAPEFUZZ_CUDA_ROOT}/bin/nvcc")
  shapefuzz_add_scenarios(hopper -arch=sm_90a)
endif()
