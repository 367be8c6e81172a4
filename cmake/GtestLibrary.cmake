# lib/libshapefuzz.a, which is shapefuzz::gtest to other projects. Operators register themselves and
# a linker would drop them, so the archive's only member has everything.

# The operators are members of oracles_contract.
set(parts fuzzers_drivers_gtest fuzzers_execution fuzzers_matching fuzzers_regions fuzzers_shrink
          fuzzers_protocol fuzzers_generate oracles_contract oracles_custom oracles_fast
          oracles_gradients oracles_framework oracles_numbers core_formats core_finding core_signature core_case
          core_tensor support_text support_os support_base)
list(TRANSFORM parts PREPEND shapefuzz_)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE files)
add_custom_command(
  OUTPUT engine.o
  COMMAND "${SHAPEFUZZ_LLVM_BIN_DIR}/ld.lld" -r --whole-archive ${files} -o engine.o
  DEPENDS ${parts} ${files} COMMAND_EXPAND_LISTS VERBATIM)
add_library(shapefuzz_library STATIC engine.o)
set_target_properties(shapefuzz_library PROPERTIES OUTPUT_NAME shapefuzz LINKER_LANGUAGE CXX
                      ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
