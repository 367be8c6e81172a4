# The Triton simulator, which interprets a kernel's TTIR on host memory.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(shapefuzz_tritonsim STATIC ${sources})
set_target_properties(shapefuzz_tritonsim PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 6)
target_include_directories(shapefuzz_tritonsim PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(shapefuzz_tritonsim PUBLIC shapefuzz_include fmt::fmt)
# Rounding is spelt out, so the compiler must not fuse any steps.
target_compile_options(shapefuzz_tritonsim PRIVATE -ffp-contract=off -fno-math-errno)
