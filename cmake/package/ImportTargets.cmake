cmake_policy(VERSION 3.22)

# Defines what users' projects see of an installation, or of a build folder, at `root`.
function(shapefuzz_import_targets root)
  if(TARGET shapefuzz::shapefuzz)
    return()
  endif()
  # Links come first, since /lib is often one to /usr/lib.
  execute_process(COMMAND realpath "${root}" OUTPUT_VARIABLE root OUTPUT_STRIP_TRAILING_WHITESPACE
                  COMMAND_ERROR_IS_FATAL ANY)

  add_library(shapefuzz::shapefuzz INTERFACE IMPORTED GLOBAL)
  target_include_directories(shapefuzz::shapefuzz INTERFACE "${root}/include")

  add_library(shapefuzz::gtest STATIC IMPORTED GLOBAL)
  set_property(TARGET shapefuzz::gtest PROPERTY IMPORTED_LOCATION "${root}/lib/libshapefuzz.a")
  target_link_libraries(shapefuzz::gtest INTERFACE shapefuzz::shapefuzz -lrapidcheck -lfmt -pthread)
  target_compile_features(shapefuzz::gtest INTERFACE cxx_std_20)

  add_executable(shapefuzz::program IMPORTED GLOBAL)
  set_target_properties(shapefuzz::program PROPERTIES IMPORTED_LOCATION "${root}/bin/shapefuzz"
                        SHAPEFUZZ_LAUNCHER "${root}/bin/shapefuzz-launcher")
endfunction()
