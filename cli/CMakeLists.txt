find_package(CLI11 REQUIRED)
find_package(Protobuf REQUIRED)
find_library(SHAPEFUZZ_ONNX_PROTO onnx_proto REQUIRED)

file(GLOB onnx_sources CONFIGURE_DEPENDS onnx_*.cpp)
shapefuzz_add_library(onnx ${onnx_sources})
target_compile_options(shapefuzz_onnx PRIVATE -O0)
target_compile_definitions(shapefuzz_onnx PRIVATE ONNX_NAMESPACE=onnx ONNX_ML=1)
target_link_libraries(shapefuzz_onnx PUBLIC shapefuzz_oracles PRIVATE ${SHAPEFUZZ_ONNX_PROTO} protobuf::libprotobuf)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${onnx_sources})
add_executable(shapefuzz ${sources})
set_target_properties(shapefuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${SHAPEFUZZ_BIN_DIR}")
target_link_libraries(shapefuzz PRIVATE shapefuzz_onnx shapefuzz_fuzzers shapefuzz_reports shapefuzz_toolchain CLI11::CLI11)
# This code runs once a command. But the linker keeps these files' copies of shared templates, so
# only CLI11, which is slow to optimise and shares none that matter, is left unoptimised.
target_compile_options(shapefuzz PRIVATE -O1)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
target_compile_definitions(shapefuzz PRIVATE SHAPEFUZZ_VERSION="${PROJECT_VERSION}")
add_dependencies(shapefuzz shapefuzz_worker)
