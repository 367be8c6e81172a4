# What a wheel has: the program, the library that Python loads, and the workers and headers for C++
# kernels. pyproject.toml builds it. It has no CUDA simulator, which needs LLVM's libraries.

set(workers shapefuzz_worker shapefuzz_worker_thread shapefuzz_worker_memory shapefuzz_python)
add_custom_target(shapefuzz_wheel)
add_dependencies(shapefuzz_wheel shapefuzz ${workers})
if(NOT SKBUILD)
  return()
endif()

# The wheel carries the libraries that another machine may lack. DT_RPATH, unlike DT_RUNPATH, also
# serves the libraries that those need.
foreach(target shapefuzz ${workers})
  target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN;$ORIGIN/../lib/shapefuzz")
endforeach()
install(TARGETS shapefuzz DESTINATION bin COMPONENT wheel)
install(TARGETS ${workers} DESTINATION lib/shapefuzz COMPONENT wheel)
install(DIRECTORY include/shapefuzz DESTINATION include COMPONENT wheel)
install(CODE [[
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "$<TARGET_FILE:shapefuzz>" RESOLVED_DEPENDENCIES_VAR found
       PRE_INCLUDE_REGEXES fmt onnx protobuf PRE_EXCLUDE_REGEXES .)
  foreach(library IN LISTS found)
    # A wheel cannot hold links, so each gets the name that it is asked for by.
    get_filename_component(name "${library}" NAME)
    file(REAL_PATH "${library}" real)
    file(INSTALL "${real}" DESTINATION "${CMAKE_INSTALL_PREFIX}/lib/shapefuzz" RENAME "${name}")
  endforeach()
]] COMPONENT wheel)
