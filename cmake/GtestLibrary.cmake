# lib/libshapefuzz.a, which is shapefuzz::gtest to other projects. Operators register themselves and
# a linker would drop them, so the archive's only member has everything.

set(parts shapefuzz_properties shapefuzz_fuzzers shapefuzz_oracles shapefuzz_core)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE files)
# CMake counts a precompiled header among the objects.
list(APPEND files "$<FILTER:$<TARGET_OBJECTS:shapefuzz_operators>,INCLUDE,\\.o$>")
add_custom_command(
  OUTPUT engine.o
  COMMAND "${SHAPEFUZZ_LLVM_BIN_DIR}/ld.lld" -r --whole-archive ${files} -o engine.o
  DEPENDS ${parts} ${files} COMMAND_EXPAND_LISTS VERBATIM)
add_library(shapefuzz_library STATIC engine.o)
set_target_properties(shapefuzz_library PROPERTIES OUTPUT_NAME shapefuzz LINKER_LANGUAGE CXX
                      ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
