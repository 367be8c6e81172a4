# What every folder shares: the compiler check, warnings, and where programs are left.

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 19)
  message(FATAL_ERROR "shapefuzz needs clang 19 or later, and ${CMAKE_CXX_COMPILER} is not. "
                      "Run ./dev build, or pass -DCMAKE_CXX_COMPILER=clang++-19.")
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The engine is also linked into the library that Python loads.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Programs get the same flag as libraries, so that both can share precompiled headers.
set(CMAKE_CXX_COMPILE_OPTIONS_PIE -fPIC)
add_compile_options(-fno-semantic-interposition)

# Most of a file's time goes to templates that its neighbours use too, so larger targets set
# UNITY_BUILD and are compiled in batches. Their files cannot use one name for different things.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)

# With -Wswitch-enum, a `default` cannot hide a new enumerator, such as a new dtype.
set(SHAPEFUZZ_WARNINGS -Wall -Wextra -Wshadow -Wswitch-enum -Wno-missing-field-initializers -Wno-sign-compare)
if(SHAPEFUZZ_WERROR)
  list(APPEND SHAPEFUZZ_WARNINGS -Werror)
endif()
add_compile_options(${SHAPEFUZZ_WARNINGS})
add_link_options(-fuse-ld=lld)

# The folder of clang's own tools: lld, llvm-symbolizer and LLVM's CMake files are found from it.
file(REAL_PATH "${CMAKE_CXX_COMPILER}" clang_program)
cmake_path(GET clang_program PARENT_PATH SHAPEFUZZ_LLVM_BIN_DIR)

# The program finds everything else relative to itself: see core/module/installation.hpp.
set(SHAPEFUZZ_BIN_DIR "${PROJECT_BINARY_DIR}/bin")
set(SHAPEFUZZ_LIB_DIR "${PROJECT_BINARY_DIR}/lib/shapefuzz")
file(MAKE_DIRECTORY "${SHAPEFUZZ_LIB_DIR}/backends")
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME shapefuzz)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
