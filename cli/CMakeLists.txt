find_package(CLI11 REQUIRED)
find_package(Protobuf REQUIRED)
find_library(SHAPEFUZZ_ONNX_PROTO onnx_proto REQUIRED)

file(GLOB onnx_sources CONFIGURE_DEPENDS onnx_*.cpp)
shapefuzz_add_library(onnx ${onnx_sources})
target_compile_options(shapefuzz_onnx PRIVATE -O0)
target_compile_definitions(shapefuzz_onnx PRIVATE ONNX_NAMESPACE=onnx ONNX_ML=1)
target_link_libraries(shapefuzz_onnx PUBLIC shapefuzz_oracles PRIVATE ${SHAPEFUZZ_ONNX_PROTO} protobuf::libprotobuf)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${onnx_sources} "${CMAKE_CURRENT_SOURCE_DIR}/main.cpp")
shapefuzz_add_library(commands ${sources})
target_link_libraries(shapefuzz_commands PUBLIC shapefuzz_onnx shapefuzz_fuzzers shapefuzz_reports shapefuzz_toolchain)
target_compile_definitions(shapefuzz_commands PUBLIC SHAPEFUZZ_VERSION="${PROJECT_VERSION}")

add_executable(shapefuzz main.cpp)
set_target_properties(shapefuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${SHAPEFUZZ_BIN_DIR}")
target_link_libraries(shapefuzz PRIVATE shapefuzz_commands CLI11::CLI11)
add_dependencies(shapefuzz shapefuzz_worker)
# This code runs once a command. But the linker keeps these files' copies of shared templates, so
# only CLI11, which is slow to optimise and shares none that matter, is left unoptimised.
target_compile_options(shapefuzz_commands PRIVATE -O1)
target_compile_options(shapefuzz PRIVATE -O0)

foreach(shell bash zsh fish)
  file(READ completion/shapefuzz.${shell} ${shell})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS completion/shapefuzz.${shell})
endforeach()
configure_file(completion/scripts.hpp.in generated/cli/completion_scripts.hpp @ONLY)
target_include_directories(shapefuzz_commands PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
