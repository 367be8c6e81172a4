# Only the readers' own sources are compiled again, with the sanitizers. They come before the
# libraries on the link line, and so take the place of the plain copies.
set(checks -fsanitize=address,undefined,float-cast-overflow,fuzzer-no-link -fno-sanitize=vptr
           -fno-sanitize-recover=all)
set(readers artifact case findings npy onnx signature)
set(sources support/base/buffer support/text/json support/text/json_limits core/tensor/shape
            core/tensor/tensor core/case/choices core/formats/case_file core/formats/case_json
            core/formats/finding_json core/formats/findings_file core/formats/npy
            core/signature/expression core/signature/locate core/signature/parser
            core/signature/signature core/signature/symbols core/signature/tokens)
list(TRANSFORM sources REPLACE ".+" "${PROJECT_SOURCE_DIR}/\\0.cpp")

add_library(checked_readers OBJECT ${sources} "${PROJECT_SOURCE_DIR}/oracles/onnx/test_folder.cpp"
            "${PROJECT_SOURCE_DIR}/oracles/onnx/opsets.cpp")
target_compile_options(checked_readers PRIVATE ${checks} -O0 -g1)
target_compile_definitions(checked_readers PRIVATE $<TARGET_PROPERTY:shapefuzz_oracles_onnx,COMPILE_DEFINITIONS>)
target_link_libraries(checked_readers PUBLIC shapefuzz_oracles_onnx shapefuzz_fuzzers_generate)
target_link_options(checked_readers INTERFACE ${checks} LINKER:--allow-multiple-definition)
# Most of the time would go to the same headers. The plain copies are the ones to lint.
set_target_properties(checked_readers PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                      EXPORT_COMPILE_COMMANDS OFF)

add_library(reader_targets OBJECT targets/readers.cpp)
target_compile_options(reader_targets PRIVATE -O0 -g1)
target_link_libraries(reader_targets PUBLIC checked_readers)

if(TARGET shapefuzz_lower)
  list(APPEND readers ptx)
  target_sources(checked_readers PRIVATE "${PROJECT_SOURCE_DIR}/cudasim/lower/ptx/opcode.cpp"
                 "${PROJECT_SOURCE_DIR}/cudasim/lower/ptx/parser.cpp")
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
