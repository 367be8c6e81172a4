file(GLOB sources CONFIGURE_DEPENDS *.cpp)
shapefuzz_add_library(reports ${sources})
target_link_libraries(shapefuzz_reports PUBLIC shapefuzz_core)
