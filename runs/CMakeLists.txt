shapefuzz_add_part(inputs USES fuzzers/supervisor oracles/onnx OPTIMIZE 1)
shapefuzz_add_part(outputs USES targets/catalog fuzzers/matching oracles/onnx OPTIMIZE 1)
target_compile_definitions(shapefuzz_runs_outputs PUBLIC SHAPEFUZZ_VERSION="${PROJECT_VERSION}")
