# Modules of kernels, built by the same code that builds users' files.

# shapefuzz_add_module(TARGET OUTPUT path/name SOURCES file... [FLAGS flag...])
#
# Builds path/name.so and path/name.traced.so from .cpp and .cu files. OUTPUT defaults to TARGET
# in the current build folder.
function(shapefuzz_add_module target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" OUTPUT "SOURCES;FLAGS")
  if(NOT arg_OUTPUT)
    set(arg_OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/${target}")
  endif()
  set(sources "")
  set(tools shapefuzz_compile)
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    list(APPEND sources "${source}")
    if(source MATCHES "\\.cu$")
      set(tools shapefuzz_compile shapefuzz_lower shapefuzz_cudasim)
    endif()
  endforeach()

  set(work "${PROJECT_BINARY_DIR}/modules")
  add_custom_command(
    OUTPUT "${arg_OUTPUT}.so" "${arg_OUTPUT}.traced.so"
    BYPRODUCTS "${work}/${target}.json"
    COMMAND shapefuzz_compile "${arg_OUTPUT}" "${work}/${target}" "${work}/cache" ${sources}
            "-I${PROJECT_SOURCE_DIR}" ${SHAPEFUZZ_WARNINGS} ${arg_FLAGS}
    DEPENDS ${tools} ${sources}
    DEPFILE "${work}/${target}.d"
    COMMENT "Building module ${target}"
    VERBATIM)
  add_custom_target(${target} ALL DEPENDS "${arg_OUTPUT}.so" "${arg_OUTPUT}.traced.so")
endfunction()

# shapefuzz_loads_modules(PROGRAM)
#
# Lets a program stand in for a worker. It gets the sanitizers' runtimes, and the coverage hooks that
# modules call go straight to those.
function(shapefuzz_loads_modules program)
  target_link_options(${program} PRIVATE -fsanitize=address,undefined -rdynamic)
  set(hooks cmp1 cmp2 cmp4 cmp8 const_cmp1 const_cmp2 const_cmp4 const_cmp8 switch)
  list(TRANSFORM hooks PREPEND trace_)
  foreach(hook IN LISTS hooks ITEMS 8bit_counters_init)
    set(symbol __sanitizer_cov_${hook})
    target_link_options(${program} PRIVATE LINKER:--defsym=__wrap_${symbol}=${symbol})
  endforeach()
endfunction()
