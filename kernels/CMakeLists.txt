find_package(fmt REQUIRED)
add_dependencies(shapefuzz_backends shapefuzz_simulator)

# Where an installation has the sources.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/shapefuzz")
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/share/shapefuzz/kernels" SYMBOLIC)

# A folder with a CMakeLists.txt is a backend.
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
