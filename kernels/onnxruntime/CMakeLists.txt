# 1.22 brought the Model Editor API.
find_package(onnxruntime 1.22 QUIET PATHS "${PROJECT_SOURCE_DIR}/.deps/onnxruntime")

if(NOT onnxruntime_FOUND)
  shapefuzz_names_in_sources(operators "\"([A-Za-z]+)\\(" "${CMAKE_CURRENT_SOURCE_DIR}/operators.cpp")
  shapefuzz_describe_backend(onnxruntime UNAVAILABLE ${operators} REMEDY
    "Run ./dev build onnxruntime, or add your own install (1.22 or later) to CMAKE_PREFIX_PATH.")
  return()
endif()

# The library is prebuilt, so sanitizers and coverage would see only this adapter.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(shapefuzz_backend_onnxruntime MODULE ${sources})
add_dependencies(shapefuzz_backends shapefuzz_backend_onnxruntime)
target_link_libraries(shapefuzz_backend_onnxruntime PRIVATE shapefuzz_include onnxruntime::onnxruntime)
set_target_properties(shapefuzz_backend_onnxruntime PROPERTIES PREFIX "" OUTPUT_NAME onnxruntime
                      LIBRARY_OUTPUT_DIRECTORY "${SHAPEFUZZ_LIB_DIR}/backends")

# Some releases keep the headers in a subfolder of the one that their CMake package names.
get_target_property(headers onnxruntime::onnxruntime INTERFACE_INCLUDE_DIRECTORIES)
list(TRANSFORM headers APPEND /core/session)
target_include_directories(shapefuzz_backend_onnxruntime SYSTEM PRIVATE ${headers})
target_include_directories(shapefuzz_backend_onnxruntime PRIVATE "${PROJECT_SOURCE_DIR}")

get_target_property(library onnxruntime::onnxruntime LOCATION)
shapefuzz_link_cxx_runtime(runtime_folder onnxruntime "${library}")
shapefuzz_describe_backend(onnxruntime LIBRARY onnxruntime.so LIBRARY_PATH ${runtime_folder})
