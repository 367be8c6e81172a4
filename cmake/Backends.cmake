# Bundled backends, and the manifests by which the program finds them.

# shapefuzz_describe_backend(NAME [LIBRARY file] [TRACED_LIBRARY file] [ARGUMENTS word...]
#                            [UNAVAILABLE kernel... REMEDY text] [FOLDER folder]
#                            [what cmake/Libraries.cmake adds])
#
# Writes the manifest by which the program finds a backend, by default to the build's own folder of
# them. Paths are relative to the manifest.
# ARGUMENTS are its sources and flags, for building it another way, as `--device gpu` does.
function(shapefuzz_describe_backend name)
  set(texts LIBRARY TRACED_LIBRARY LIBRARY_PATH PYTHON REMEDY)
  set(lists UNAVAILABLE ARGUMENTS ENVIRONMENT REPRODUCER_FLAGS)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOLDER;${texts}" "${lists}")
  if(NOT arg_FOLDER)
    set(arg_FOLDER "${SHAPEFUZZ_LIB_DIR}/backends")
  endif()
  set(entries "")
  foreach(keyword IN LISTS texts lists)
    string(REGEX REPLACE "([\\\"])" "\\\\\\1" value "${arg_${keyword}}")
    if(keyword IN_LIST lists)
      list(TRANSFORM value REPLACE "(.+)" "\"\\1\"")
      list(JOIN value ", " value)
      set(value "[${value}]")
    else()
      set(value "\"${value}\"")
    endif()
    string(TOLOWER ${keyword} key)
    list(APPEND entries "\"${key}\": ${value}")
  endforeach()
  list(JOIN entries ",\n " entries)
  file(GENERATE OUTPUT "${arg_FOLDER}/${name}.json" CONTENT "{${entries}}\n")
endfunction()

# Sets `result` to the first group of `pattern` in each line of the files that matches it. This is
# how kernels that cannot be built are still listed by name.
function(shapefuzz_names_in_sources result pattern)
  set(names "")
  foreach(source IN LISTS ARGN)
    file(STRINGS "${source}" lines REGEX "${pattern}")
    string(REGEX MATCHALL "${pattern}" matches "${lines}")
    list(TRANSFORM matches REPLACE "${pattern}" "\\1")
    list(APPEND names ${matches})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")
  endforeach()
  set(${result} ${names} PARENT_SCOPE)
endfunction()

# Everything that `shapefuzz list` shows.
add_custom_target(shapefuzz_backends)

# shapefuzz_add_backend(NAME SOURCES file... [FLAGS flag...])
#
# Bundles the files' kernels as NAME.kernel. Without a toolkit, those in .cu files are unavailable.
function(shapefuzz_add_backend name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;FLAGS")
  set(manifest "")
  if(NOT SHAPEFUZZ_CUDA_ROOT)
    set(left_out ${arg_SOURCES})
    list(FILTER left_out INCLUDE REGEX "\\.cu$")
    list(FILTER arg_SOURCES EXCLUDE REGEX "\\.cu$")
    shapefuzz_names_in_sources(kernels "SHAPEFUZZ_KERNEL\\(([A-Za-z0-9_]+)" ${left_out})
    if(kernels)
      list(APPEND manifest UNAVAILABLE ${kernels} REMEDY "${SHAPEFUZZ_CUDA_REMEDY}")
    endif()
  endif()
  set(stem "${SHAPEFUZZ_LIB_DIR}/backends/${name}")
  if(arg_SOURCES)
    # Installation::resolve turns this into wherever the installation is.
    set(root /shapefuzz-installation)
    set(kernels "${PROJECT_SOURCE_DIR}/kernels")
    shapefuzz_add_module(shapefuzz_backend_${name} OUTPUT "${stem}" SOURCES ${arg_SOURCES}
                         FLAGS ${arg_FLAGS} "-ffile-prefix-map=${PROJECT_BINARY_DIR}=${root}"
                               "-ffile-prefix-map=${kernels}/=${root}/share/shapefuzz/kernels/")
    string(REPLACE "${kernels}/" "${root}/share/shapefuzz/kernels/" sources "${arg_SOURCES}")
    add_dependencies(shapefuzz_backends shapefuzz_backend_${name})
    list(APPEND manifest LIBRARY ${name}.so TRACED_LIBRARY ${name}.traced.so
         ARGUMENTS ${sources} -I ${root}/share/shapefuzz/kernels/.. ${arg_FLAGS})
    install(FILES "${stem}.so" "${stem}.traced.so" DESTINATION lib/shapefuzz/backends)
  endif()
  shapefuzz_describe_backend(${name} ${manifest})
  install(FILES "${stem}.json" DESTINATION lib/shapefuzz/backends)
endfunction()
