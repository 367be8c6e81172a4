# Only the readers' own sources are compiled again, with the sanitizers. They come before the
# libraries on the link line, and so take the place of the plain copies.
set(checks -fsanitize=address,undefined,float-cast-overflow,fuzzer-no-link -fno-sanitize=vptr
           -fno-sanitize-recover=all)
set(readers artifact case findings npy onnx signature)
set(sources buffer case_file case_json choices finding_json findings_file json json_limits npy shape
            signature/expression signature/locate signature/parser signature/signature
            signature/symbols signature/tokens tensor)
list(TRANSFORM sources REPLACE ".+" "${PROJECT_SOURCE_DIR}/core/\\0.cpp")

add_library(checked_readers OBJECT ${sources} "${PROJECT_SOURCE_DIR}/cli/onnx_folder.cpp"
            "${PROJECT_SOURCE_DIR}/cli/onnx_opsets.cpp")
target_compile_options(checked_readers PRIVATE ${checks} -O0 -g1)
target_compile_definitions(checked_readers PRIVATE $<TARGET_PROPERTY:shapefuzz_onnx,COMPILE_DEFINITIONS>)
target_link_libraries(checked_readers PUBLIC shapefuzz_onnx)
target_link_options(checked_readers INTERFACE ${checks})
# Most of the time would go to the same headers. The plain copies are the ones to lint.
set_target_properties(checked_readers PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                      EXPORT_COMPILE_COMMANDS OFF)

add_library(reader_targets OBJECT targets/readers.cpp)
target_compile_options(reader_targets PRIVATE -O0 -g1)
target_link_libraries(reader_targets PUBLIC checked_readers)

if(TARGET shapefuzz_lower)
  list(APPEND readers ptx)
  target_sources(checked_readers PRIVATE "${PROJECT_SOURCE_DIR}/cudasim/lower/ptx_opcode.cpp"
                 "${PROJECT_SOURCE_DIR}/cudasim/lower/ptx_parser.cpp")
  target_include_directories(checked_readers SYSTEM PRIVATE $<TARGET_PROPERTY:shapefuzz_lower,INCLUDE_DIRECTORIES>)
  target_link_libraries(checked_readers PUBLIC $<TARGET_PROPERTY:shapefuzz_lower,LINK_LIBRARIES>)
  target_sources(reader_targets PRIVATE targets/ptx_reader.cpp)
  target_compile_definitions(reader_targets PUBLIC SHAPEFUZZ_HAS_PTX)
endif()

shapefuzz_add_tests(readers reader_targets checked_readers)

foreach(reader IN LISTS readers)
  add_executable(fuzz_${reader}_reader targets/entry.cpp)
  target_compile_options(fuzz_${reader}_reader PRIVATE -O0)
  target_compile_definitions(fuzz_${reader}_reader PRIVATE READER=${reader}_reader)
  target_link_libraries(fuzz_${reader}_reader PRIVATE reader_targets checked_readers)
  target_link_options(fuzz_${reader}_reader PRIVATE -fsanitize=fuzzer)
  add_test(NAME readers.libfuzzer.${reader}
           COMMAND fuzz_${reader}_reader -seed=1 -runs=400 -rss_limit_mb=4096 corpus/${reader})
endforeach()
