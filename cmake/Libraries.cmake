# Adapters of real libraries, each in a folder of kernels/ that has its name.

# Installs a manifest that only lists the caller's `operators`. Other arguments are install()'s.
function(shapefuzz_install_as_unavailable name)
  shapefuzz_describe_backend(${name} FOLDER "${CMAKE_CURRENT_BINARY_DIR}" UNAVAILABLE ${operators}
    REMEDY "In shapefuzz's checkout, run ./dev build ${name}=FOLDER with a copy of the library \
that is outside the checkout, and install again.")
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${name}.json" DESTINATION lib/shapefuzz/backends ${ARGN})
endfunction()

# An installation may not need the checkout, so a library in there is left out of it.
function(shapefuzz_install_adapter name runtime_folder)
  cmake_path(IS_PREFIX PROJECT_SOURCE_DIR "${library}" NORMALIZE is_in_checkout)
  if(is_in_checkout)
    shapefuzz_install_as_unavailable(${name})
    install(CODE "message(STATUS \"Leaving out ${name}, whose library is in the checkout\")")
    return()
  endif()
  shapefuzz_install_as_unavailable(${name} COMPONENT packages_only EXCLUDE_FROM_ALL)
  set(place DESTINATION lib/shapefuzz/backends COMPONENT this_machine)
  install(TARGETS shapefuzz_backend_${name} ${place})
  install(FILES "${SHAPEFUZZ_LIB_DIR}/backends/${name}.json" ${place})
  if(runtime_folder)
    install(DIRECTORY "${SHAPEFUZZ_LIB_DIR}/backends/${runtime_folder}" ${place})
  endif()
endfunction()

# shapefuzz_find_library(NAME LIBRARY name [LIBRARY_IN folder...] HEADER file [HEADER_IN folder...])
#
# Sets `library`, `library_folder`, `headers`, and `root`: the user's own build, or what ./dev
# installed. It looks in those folders of `root`, and in the system's unless the user has named a
# root. If the library is missing, this lists the operators of the folder's tables as unavailable,
# and leaves the caller's CMakeLists.txt.
macro(shapefuzz_find_library name)
  cmake_parse_arguments(find "" "LIBRARY;HEADER" "LIBRARY_IN;HEADER_IN" ${ARGN})
  string(TOUPPER "SHAPEFUZZ_${name}_ROOT" option)
  set(${option} "" CACHE PATH "Your own build of ${name}")
  set(root "${PROJECT_SOURCE_DIR}/.deps/${name}")
  set(only_there "")
  if(${option})
    set(root "${${option}}")
    set(only_there NO_DEFAULT_PATH)
  endif()
  find_library(library ${find_LIBRARY} HINTS "${root}" PATH_SUFFIXES lib lib64 ${find_LIBRARY_IN}
               NO_CACHE ${only_there})
  find_path(headers ${find_HEADER} HINTS "${root}" PATH_SUFFIXES include ${find_HEADER_IN}
            NO_CACHE ${only_there})
  file(GLOB tables CONFIGURE_DEPENDS *operators*.cpp)
  shapefuzz_names_in_sources(operators "\"([A-Z][A-Za-z0-9]+)\\(" ${tables})
  list(REMOVE_DUPLICATES operators)
  if(NOT library OR NOT headers)
    if(${option})
      message(FATAL_ERROR "${root} lacks lib${find_LIBRARY}.so or ${find_HEADER}.")
    endif()
    shapefuzz_describe_backend(${name} UNAVAILABLE ${operators} REMEDY
      "Run ./dev build ${name}, or ./dev build ${name}=FOLDER for your own build of it.")
    shapefuzz_install_as_unavailable(${name})
    return()
  endif()
  cmake_path(GET library PARENT_PATH library_folder)
endmacro()

# A prebuilt library may come with a newer C++ runtime than the system's, which the worker must
# then load first. Links that runtime, and nothing else of the library's, into a folder beside the
# manifests. Sets `result` to the folder's name, or to nothing if the library has no such runtime.
function(shapefuzz_link_cxx_runtime result backend library)
  cmake_path(GET library PARENT_PATH library_folder)
  set(links "${SHAPEFUZZ_LIB_DIR}/backends/${backend}-runtime")
  file(REMOVE_RECURSE "${links}")
  set(${result} "" PARENT_SCOPE)
  foreach(name libstdc++.so.6 libgcc_s.so.1)
    if(EXISTS "${library_folder}/${name}")
      file(MAKE_DIRECTORY "${links}")
      file(CREATE_LINK "${library_folder}/${name}" "${links}/${name}" SYMBOLIC)
      set(${result} ${backend}-runtime PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

# shapefuzz_add_adapter(NAME [LINK item...] [INCLUDE folder...] [ENVIRONMENT A=B...]
#                       PYTHON | REPRODUCER_FLAGS flag...)
#
# After shapefuzz_find_library, builds the folder's sources as the target shapefuzz_backend_NAME.
# The library is not ours to instrument, so sanitizers and coverage would see only the adapter.
function(shapefuzz_add_adapter name)
  cmake_parse_arguments(PARSE_ARGV 1 arg PYTHON "" "LINK;INCLUDE;ENVIRONMENT;REPRODUCER_FLAGS")
  set(target shapefuzz_backend_${name})
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(${target} MODULE ${sources})
  add_dependencies(shapefuzz_backends ${target})
  target_link_libraries(${target} PRIVATE shapefuzz_include "${library}" ${arg_LINK})
  # The loader searches DT_RPATH before LD_LIBRARY_PATH, which may have another build of the library.
  target_link_options(${target} PRIVATE LINKER:--disable-new-dtags "LINKER:-rpath,${library_folder}")
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_include_directories(${target} SYSTEM PRIVATE "${headers}" ${arg_INCLUDE})
  # The time goes to the library, and its headers are slow to optimise.
  target_compile_options(${target} PRIVATE -O1)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON PREFIX "" OUTPUT_NAME ${name}
                        LIBRARY_OUTPUT_DIRECTORY "${SHAPEFUZZ_LIB_DIR}/backends")

  set(python "")
  if(arg_PYTHON)
    string(TOUPPER "SHAPEFUZZ_${name}_PYTHON" option)
    set(${option} "" CACHE FILEPATH "A Python that has the same build of ${name}, for reproducers")
    set(python "${${option}}")
    if(NOT python AND EXISTS "${root}/bin/python")
      set(python "${root}/bin/python")
    elseif(NOT python)
      set(python python3)
    endif()
  endif()
  # The user's environment may not limit the threads or the instruction set that a case asks for.
  list(APPEND arg_ENVIRONMENT OMP_DYNAMIC=false OMP_THREAD_LIMIT=1024 ONEDNN_MAX_CPU_ISA=DEFAULT)
  shapefuzz_link_cxx_runtime(runtime_folder ${name} "${library}")
  shapefuzz_describe_backend(${name} LIBRARY ${name}.so LIBRARY_PATH "${runtime_folder}"
                             PYTHON "${python}"
                             ENVIRONMENT ${arg_ENVIRONMENT} REPRODUCER_FLAGS ${arg_REPRODUCER_FLAGS})
  shapefuzz_install_adapter(${name} "${runtime_folder}")
endfunction()
