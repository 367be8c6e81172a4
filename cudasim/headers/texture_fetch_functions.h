// This empty header stands in for one that CUDA 13 dropped and clang 19 still includes.
