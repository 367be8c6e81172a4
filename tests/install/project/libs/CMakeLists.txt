# Only this folder sees these imported targets.
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(OpenMP REQUIRED)

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
string(APPEND CMAKE_CXX_FLAGS " -DFROM_THE_FOLDER")

add_library(one STATIC one.c one.S)
target_compile_options(one PRIVATE $<$<COMPILE_LANGUAGE:C>:-funsigned-char>)
set_source_files_properties(one.c PROPERTIES COMPILE_DEFINITIONS "TEXT=\"it's \\\"é\\\" $x\"")

# One file, built twice. It is C++, whatever its name says.
set_source_files_properties(part.c PROPERTIES LANGUAGE CXX)
foreach(part first second)
  add_library(${part} OBJECT part.c)
  target_compile_definitions(${part} PRIVATE PART=${part})
endforeach()

add_custom_command(OUTPUT generated.hpp
                   COMMAND "${CMAKE_COMMAND}" -E echo "constexpr int spare = ${SPARE};" > generated.hpp
                   VERBATIM)

add_library(add SHARED add.cpp generated.hpp $<TARGET_OBJECTS:first>)
add_library(awkward::add ALIAS add)
target_include_directories(add PUBLIC include PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(add PUBLIC ADD_PUBLIC PRIVATE ADD_PRIVATE)
target_compile_options(add PRIVATE -Wall -Wlogical-op -Werror -fno-tree-loop-distribute-patterns)
target_precompile_headers(add PRIVATE <vector>)
set_target_properties(add PROPERTIES CXX_STANDARD 14 CXX_VISIBILITY_PRESET hidden VERSION 1.2)
target_link_libraries(add PRIVATE $<BUILD_INTERFACE:one> second Threads::Threads fmt::fmt
                      OpenMP::OpenMP_CXX $<$<CONFIG:NoSuch>:broken>)

add_library(broken STATIC EXCLUDE_FROM_ALL add.cpp)
