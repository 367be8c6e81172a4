# Builds the adapter that makes PyTorch's operators into targets.

# A libtorch zip and a wheel's torch folder have lib/ and include/. A built source tree has torch/.
shapefuzz_find_library(torch LIBRARY torch_cpu HEADER ATen/core/TensorBody.h
                       LIBRARY_IN torch/lib libtorch/lib HEADER_IN torch/include libtorch/include)
# Custom operators link libtorch.so, often with no rpath to find it by, so the adapter loads it.
shapefuzz_add_adapter(torch PYTHON LINK "${library_folder}/libc10.so" "${library_folder}/libtorch.so"
                      ENVIRONMENT OMP_NUM_THREADS=1 MKL_NUM_THREADS=1 OMP_WAIT_POLICY=passive)
