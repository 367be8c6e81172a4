add_compile_definitions(SHAPEFUZZ_BUILDING_ORACLE)

shapefuzz_add_part(numbers USES core/tensor)
shapefuzz_add_part(framework USES oracles/numbers core/signature core/finding)
shapefuzz_add_part(fast USES oracles/framework)
# Operators register themselves and nothing refers to them, so an archive would drop them.
shapefuzz_add_part(operators OBJECT USES oracles/fast)
# Each file names its steps alike, as `draw` and `infer`, so they are compiled apart.
set_target_properties(shapefuzz_oracles_operators PROPERTIES UNITY_BUILD OFF)
# Every operator's file includes reference.hpp, and most are quicker to compile than it is.
add_library(operator_headers OBJECT "${PROJECT_BINARY_DIR}/empty.cpp")
target_link_libraries(operator_headers PRIVATE shapefuzz_oracles_framework)
target_precompile_headers(operator_headers PRIVATE reference.hpp)
target_precompile_headers(shapefuzz_oracles_operators REUSE_FROM operator_headers)
shapefuzz_add_part(gradients USES oracles/framework)
shapefuzz_add_part(custom USES oracles/gradients)
shapefuzz_add_part(contract USES oracles/custom oracles/operators)
target_link_libraries(shapefuzz_oracles_contract INTERFACE $<TARGET_OBJECTS:shapefuzz_oracles_operators>)

find_package(Protobuf REQUIRED)
find_library(SHAPEFUZZ_ONNX_PROTO onnx_proto REQUIRED)
shapefuzz_add_part(onnx USES oracles/contract core/formats OPTIMIZE 0)
target_compile_definitions(shapefuzz_oracles_onnx PRIVATE ONNX_NAMESPACE=onnx ONNX_ML=1)
target_link_libraries(shapefuzz_oracles_onnx PRIVATE ${SHAPEFUZZ_ONNX_PROTO} protobuf::libprotobuf)
