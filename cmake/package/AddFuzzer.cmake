# A fuzzer is an executable target to CMake, which so works out every flag and library for it. But
# shapefuzz-launcher stands in for the compiler and the linker. It takes the commands of all the
# project's code on the link line from compile_commands.json, and has shapefuzz compile that code a
# second time, instrumented. So the project's own compiler and targets are left as they are.

cmake_policy(VERSION 3.22)
include("${CMAKE_CURRENT_LIST_DIR}/LinkedTargets.cmake")

# Kernels' tests are C++, even in a project that has none.
if(NOT CMAKE_CXX_COMPILER_LOADED AND PROJECT_NAME)
  enable_language(CXX)
endif()

function(_shapefuzz_refuse name problem)
  message(FATAL_ERROR "shapefuzz_add_fuzzer(${name}): ${problem}\nThe form is:\n"
          " shapefuzz_add_fuzzer(<name> SOURCES <file>... [LIBRARIES <target>...] [AS_BUILT]\n"
          "                      [TIME <seconds>] [CASES <count>] [OPTIONS <option>...])")
endfunction()

function(shapefuzz_add_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "AS_BUILT" "TIME;CASES" "SOURCES;LIBRARIES;OPTIONS")
  if(name MATCHES "^(NAME|SOURCES|LIBRARIES)$")
    _shapefuzz_refuse(${name} "the fuzzer's name comes first, with no keyword.")
  endif()
  set(sources ${arg_UNPARSED_ARGUMENTS} ${arg_SOURCES})
  foreach(source IN LISTS sources)
    if(NOT source MATCHES "[.>]")
      _shapefuzz_refuse(${name} "'${source}' is neither a keyword nor a source file.")
    endif()
  endforeach()
  if(arg_KEYWORDS_MISSING_VALUES MATCHES "TIME|CASES")
    _shapefuzz_refuse(${name} "${CMAKE_MATCH_0} needs a value.")
  elseif(NOT sources)
    _shapefuzz_refuse(${name} "name the files that have SHAPEFUZZ_KERNEL in them, after SOURCES.")
  elseif(NOT CMAKE_CXX_COMPILER_LOADED)
    _shapefuzz_refuse(${name} "add CXX to the languages of your project().")
  elseif(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    _shapefuzz_refuse(${name} "it needs a Ninja or Makefile generator.")
  endif()

  # These options say how the kernels are compiled, so the build needs them. Its script passes them on.
  string(REGEX REPLACE "--(target|compiler);" "--\\1=" options "${arg_OPTIONS}")
  set(compiling ${options})
  list(FILTER compiling INCLUDE REGEX "^--(target|compiler)=")
  list(FILTER options EXCLUDE REGEX "^--(target|compiler)=")
  if(arg_AS_BUILT)
    list(APPEND compiling --as-built)
    if(NOT arg_LIBRARIES)
      _shapefuzz_refuse(${name} "AS_BUILT needs the project's LIBRARIES.")
    endif()
  endif()
  _shapefuzz_add_stand_in(${name} "${compiling}" ${sources})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} shapefuzz::shapefuzz)
  foreach(library IN LISTS arg_LIBRARIES)
    if(NOT TARGET "${library}" AND NOT library MATCHES "::|\\$<")
      set_property(TARGET ${name} APPEND PROPERTY SHAPEFUZZ_AWAITED_LIBRARIES "${library}")
    endif()
  endforeach()

  if(DEFINED arg_TIME)
    list(APPEND options --time "${arg_TIME}")
  endif()
  if(DEFINED arg_CASES)
    list(APPEND options --cases "${arg_CASES}")
  endif()
  _shapefuzz_add_test(${name} "" "${options}")
  if(arg_AS_BUILT)
    _shapefuzz_add_test(${name} .as_built "${options}")
  endif()

  # The libraries may be defined, or added to, later on.
  cmake_language(EVAL CODE
    "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]] CALL _shapefuzz_finish [[${name}]])")
endfunction()

function(_shapefuzz_add_test name suffix options)
  if(options MATCHES "(^|;)--out[;=]")
    string(REGEX REPLACE "((^|;)--out[;=][^;]*[^;/])" "\\1${suffix}" options "${options}")
  else()
    list(APPEND options --out "${CMAKE_CURRENT_BINARY_DIR}/${name}${suffix}.out")
  endif()
  # A target's bare name would be run under a cross build's emulator, and this is a script.
  add_test(NAME ${name}${suffix} COMMAND "$<TARGET_FILE:${name}>${suffix}" ${options}
           WORKING_DIRECTORY "$<TARGET_FILE_DIR:${name}>")
  set_property(TEST ${name}${suffix} PROPERTY LABELS shapefuzz)
endfunction()

function(_shapefuzz_add_stand_in name compiling)
  get_target_property(launcher shapefuzz::program SHAPEFUZZ_LAUNCHER)
  get_target_property(program shapefuzz::program IMPORTED_LOCATION)
  add_executable(${name} ${ARGN})
  list(PREPEND compiling link "${CMAKE_BINARY_DIR}/compile_commands.json")
  add_dependencies(${name} shapefuzz::program)
  set_target_properties(${name} PROPERTIES
    LINKER_LANGUAGE CXX
    CXX_LINKER_LAUNCHER "${launcher};${compiling}"
    LINK_DEPENDS "${launcher};${program}"
    CXX_SCAN_FOR_MODULES OFF
    CUDA_SEPARABLE_COMPILATION OFF
    CUDA_RESOLVE_DEVICE_SYMBOLS OFF)
  foreach(language C CXX CUDA)
    set_property(TARGET ${name} PROPERTY ${language}_COMPILER_LAUNCHER "${launcher}" compile)
  endforeach()

  # CMake ignores the files of a language that is not enabled, and has no launcher for assembly.
  if(CMAKE_CUDA_COMPILER_LOADED)
    list(FILTER ARGN INCLUDE REGEX "\\.[sS]$")
  else()
    list(FILTER ARGN INCLUDE REGEX "\\.(cu|s|S)$")
  endif()
  if(ARGN)
    set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CXX)
  endif()
endfunction()

function(_shapefuzz_finish name)
  get_property(libraries TARGET ${name} PROPERTY SHAPEFUZZ_AWAITED_LIBRARIES)
  foreach(library IN LISTS libraries)
    if(NOT TARGET "${library}")
      _shapefuzz_refuse(${name} "'${library}' is neither a keyword nor one of the project's \
targets. Link a prebuilt library with target_link_libraries(${name} PRIVATE ...).")
    endif()
  endforeach()

  # For the launcher: a paragraph for each target, of its file and then its objects.
  set(paragraphs "")
  _shapefuzz_targets_linked_by(targets ${name})
  foreach(target IN LISTS targets)
    set_property(TARGET ${target} PROPERTY EXPORT_COMPILE_COMMANDS ON)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "SHARED_LIBRARY")
      _shapefuzz_link_private_libraries(${name} ${target})
    endif()
    if(type MATCHES "STATIC|SHARED|EXECUTABLE")
      _shapefuzz_objects_of(objects ${target})
      string(APPEND paragraphs "$<TARGET_FILE:${target}>\n${objects}\n")
    endif()
  endforeach()
  file(GENERATE OUTPUT "$<TARGET_FILE:${name}>.objects" CONTENT "${paragraphs}")

  # This target is there if shapefuzz is built along with the project.
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  get_target_property(sources ${name} SOURCES)
  if(TARGET shapefuzz_build_simulator AND (CUDA IN_LIST languages OR sources MATCHES "\\.cu(;|$)"))
    add_dependencies(${name} shapefuzz_build_simulator)
  endif()
endfunction()
