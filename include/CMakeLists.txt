add_library(shapefuzz_include INTERFACE)
target_include_directories(shapefuzz_include INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")

# Users' files are compiled against the headers beside the program.
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/shapefuzz" "${CMAKE_CURRENT_BINARY_DIR}/shapefuzz"
     SYMBOLIC)
