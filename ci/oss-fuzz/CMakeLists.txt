# The part of the engine that a plain libFuzzer program needs. It links no prebuilt C++ library, so
# any C++ standard library will do.
cmake_minimum_required(VERSION 3.18)
project(shapefuzz_engine CXX)

get_filename_component(root ../.. ABSOLUTE)
function(add_folders library)
  list(TRANSFORM ARGN REPLACE "(.+)" "${root}/\\1/*.cpp")
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  list(REMOVE_ITEM sources "${tokens}")
  add_library(${library} STATIC ${sources})
  # A folder's files are compiled together, as in shapefuzz's own build.
  set_target_properties(${library} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  list(FILTER sources EXCLUDE REGEX "/oracles/operators/")
  foreach(source IN LISTS sources)
    get_filename_component(folder "${source}" DIRECTORY)
    get_filename_component(group "${folder}" NAME)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
set(tokens "${root}/core/signature/tokens.cpp")

# All of this is linked: the entry points, what kernels call, and what registers itself.
add_folders(engine fuzzers/drivers/libfuzzer fuzzers/execution oracles/custom oracles/numbers
            oracles/operators)
# Of this the linker takes the files that are used.
add_folders(support support/* core/* oracles/contract oracles/fast oracles/framework oracles/gradients
            fuzzers/generate fuzzers/matching fuzzers/protocol fuzzers/regions fuzzers/shrink)
# The rest of the worker is a libFuzzer program of its own.
foreach(name comparisons planner size_schedule step_queue)
  target_sources(support PRIVATE "${root}/fuzzers/worker/${name}.cpp")
endforeach()

# OSS-Fuzz's build check asks for more calls of a program's sanitizer than a small kernel has. So one
# part, which runs only at the start, is instrumented, and not optimised.
foreach(build address undefined plain)
  add_library(tokens_${build} STATIC "${tokens}")
endforeach()
# It shares containers with code that does not mark their unused room.
target_compile_options(tokens_address PRIVATE -O0 -fsanitize=address -D_LIBCPP_HAS_NO_ASAN)
target_compile_options(tokens_undefined PRIVATE -O0 -fsanitize=null,alignment,pointer-overflow)

foreach(part engine support tokens_address tokens_undefined tokens_plain)
  set_target_properties(${part} PROPERTIES CXX_STANDARD 20 POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${part} PRIVATE "${root}" "${root}/include")
  target_compile_definitions(${part} PRIVATE FMT_HEADER_ONLY SHAPEFUZZ_BUILDING_ORACLE)
endforeach()
target_precompile_headers(engine PRIVATE "${root}/oracles/contract/contract.hpp"
                          "${root}/oracles/reference.hpp")
target_precompile_headers(support REUSE_FROM engine)

# This gives libFuzzer the kinds of case to tell apart, and a small kernel's program the 100 edges
# that OSS-Fuzz's build check asks for.
set_source_files_properties("${root}/fuzzers/generate/generate.cpp" PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                            COMPILE_OPTIONS -fsanitize-coverage=inline-8bit-counters,pc-table)

# The build check takes a direct call of ASan, even a weak one, for a sign of the wrong sanitizer.
set_source_files_properties("${root}/fuzzers/execution/guarded_slot.cpp" PROPERTIES
                            SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "-fno-plt;-Wa,-mrelax-relocations=no")
