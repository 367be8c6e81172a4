add_executable(module_loader loader/main.cpp)
target_link_options(module_loader PRIVATE -fsanitize=address,undefined -rdynamic)

shapefuzz_add_tests(toolchain shapefuzz_targets_toolchain)
target_compile_definitions(toolchain_tests PRIVATE MODULE_LOADER="$<TARGET_FILE:module_loader>")
add_dependencies(toolchain_tests module_loader)
if(SHAPEFUZZ_CUDA_ROOT)
  add_dependencies(toolchain_tests shapefuzz_lower shapefuzz_cudasim)
endif()
