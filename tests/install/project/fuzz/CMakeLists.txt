shapefuzz_add_fuzzer(fuzz_add SOURCES add.cpp LIBRARIES awkward::add CASES 300 OPTIONS --jobs 1)
target_compile_definitions(fuzz_add PRIVATE FROM_THE_FUZZER)

# CUDA is not among the project's languages.
if(WITH_CUDA)
  shapefuzz_add_fuzzer(fuzz_without_nvcc SOURCES "${EXAMPLES}/row_sums.cu" CASES 100)
endif()
