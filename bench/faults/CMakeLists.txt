# Not built by default: ./dev bench faults
#
# Each file of pairs is a module of its own, fault_pairs_DEVICE_FILE, so that one can be rebuilt
# alone. The targets fault_pairs_cpu and fault_pairs_cuda build all of a device's.
find_package(CLI11 REQUIRED)

set(devices cpu)
if(SHAPEFUZZ_CUDA_ROOT)
  list(APPEND devices cuda)
endif()

add_custom_target(fault_benchmark)
set(module_list "")
foreach(device IN LISTS devices)
  add_custom_target(fault_pairs_${device})
  add_dependencies(fault_benchmark fault_pairs_${device})
  file(GLOB sources CONFIGURE_DEPENDS ${device}/*.cpp ${device}/*.cu)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM stem)
    shapefuzz_add_module(fault_pairs_${device}_${stem} SOURCES "${source}")
    add_dependencies(fault_pairs_${device} fault_pairs_${device}_${stem})
    string(APPEND module_list "${device} fault_pairs_${device}_${stem}\n")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT modules.txt CONTENT "${module_list}")

file(GLOB sources CONFIGURE_DEPENDS runner/*.cpp)
add_executable(fault_runner ${sources})
target_link_libraries(fault_runner PRIVATE shapefuzz_fuzzers_campaign shapefuzz_targets_catalog CLI11::CLI11)
# CLI11 is slow to optimise, and runs once.
set_target_properties(fault_runner PROPERTIES UNITY_BUILD ON)
set_source_files_properties(runner/main.cpp PROPERTIES COMPILE_OPTIONS -O0)
add_dependencies(fault_runner shapefuzz_worker)
add_dependencies(fault_benchmark fault_runner)
