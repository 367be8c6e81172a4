find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
shapefuzz_add_library(core ${sources})
target_link_libraries(shapefuzz_core PUBLIC shapefuzz_include fmt::fmt nlohmann_json::nlohmann_json)
