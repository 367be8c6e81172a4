find_package(hwy REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp ../common/*.cpp)
# After the system's folders, since Highway's may be one of them.
shapefuzz_add_backend(cpu SOURCES ${sources} FLAGS "-L$<TARGET_FILE_DIR:hwy::hwy>" -lhwy
                      "-idirafter$<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>")
