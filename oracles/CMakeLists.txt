file(GLOB sources CONFIGURE_DEPENDS *.cpp)
shapefuzz_add_library(oracles ${sources})
target_link_libraries(shapefuzz_oracles PUBLIC shapefuzz_core)

# Operators register themselves and nothing refers to them, so an archive would drop them.
file(GLOB operators CONFIGURE_DEPENDS operators/*.cpp)
add_library(shapefuzz_operators OBJECT ${operators})
target_link_libraries(shapefuzz_operators PRIVATE shapefuzz_core)
foreach(target shapefuzz_oracles shapefuzz_operators)
  target_compile_definitions(${target} PRIVATE SHAPEFUZZ_BUILDING_ORACLE)
endforeach()
add_dependencies(shapefuzz_oracles shapefuzz_operators)
target_link_libraries(shapefuzz_oracles INTERFACE $<TARGET_OBJECTS:shapefuzz_operators>)
