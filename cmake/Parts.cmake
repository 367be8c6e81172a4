# The engine is made of parts. A part is a folder such as core/tensor, built as one static library.
#
# shapefuzz_add_part(NAME [USES part...] [LINKS library...] [OPTIMIZE level] [OBJECT])
#
# Builds the .cpp files in the subfolder NAME as the target shapefuzz_FOLDER_NAME. USES lists the
# parts whose headers it may include, besides those that they use. They must have been added
# already, so parts cannot depend on each other in a cycle. A test holds the #includes to this.

# Parsing these headers takes a third of a build.
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
# A precompiled header serves only its own level of optimisation. The first has the build type's.
foreach(level "" 0 1)
  add_library(common_headers_O${level} OBJECT "${PROJECT_BINARY_DIR}/empty.cpp")
  if(NOT level STREQUAL "")
    target_compile_options(common_headers_O${level} PRIVATE -O${level})
  endif()
  target_link_libraries(common_headers_O${level} PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
  target_precompile_headers(common_headers_O${level} PRIVATE <algorithm> <cmath> <deque> <filesystem>
                            <functional> <map> <mutex> <optional> <set> <span> <variant> <vector>
                            <fmt/format.h> <nlohmann/json.hpp>)
endforeach()

set(SHAPEFUZZ_PARTS_FILE "${PROJECT_BINARY_DIR}/parts.txt")
file(WRITE "${SHAPEFUZZ_PARTS_FILE}" "")

function(shapefuzz_part_target result part)
  string(REPLACE / _ name "${part}")
  set(${result} shapefuzz_${name} PARENT_SCOPE)
endfunction()

function(shapefuzz_add_part name)
  cmake_parse_arguments(PARSE_ARGV 1 arg OBJECT OPTIMIZE "USES;LINKS")
  file(RELATIVE_PATH part "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}/${name}")
  shapefuzz_part_target(target ${part})
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  if(arg_OBJECT)
    add_library(${target} OBJECT ${sources})
  else()
    # A part may have headers only, and a library needs a source.
    add_library(${target} STATIC ${sources} "${PROJECT_BINARY_DIR}/empty.cpp")
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON)
  target_include_directories(${target} PUBLIC "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${target} PUBLIC shapefuzz_include fmt::fmt nlohmann_json::nlohmann_json
                        Threads::Threads ${arg_LINKS})
  foreach(used IN LISTS arg_USES)
    shapefuzz_part_target(used_target ${used})
    if(NOT TARGET ${used_target})
      message(FATAL_ERROR "${part} uses ${used}, which must be added before it")
    endif()
    target_link_libraries(${target} PUBLIC ${used_target})
  endforeach()
  list(JOIN arg_USES " " uses)
  file(APPEND "${SHAPEFUZZ_PARTS_FILE}" "${part} ${uses}\n")

  if(DEFINED arg_OPTIMIZE)
    target_compile_options(${target} PRIVATE -O${arg_OPTIMIZE})
  endif()
  target_precompile_headers(${target} REUSE_FROM common_headers_O${arg_OPTIMIZE})
endfunction()
