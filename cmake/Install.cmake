# An installation has the layout of core/module/installation.hpp on every system, so that it can be moved.
# Backends install themselves: see Backends.cmake and Libraries.cmake.

# The target shapefuzz_installed builds all that is installed.
add_custom_target(shapefuzz_installed)
function(shapefuzz_install_targets folder)
  foreach(target IN LISTS ARGN)
    if(TARGET ${target})
      install(TARGETS ${target} DESTINATION ${folder})
      add_dependencies(shapefuzz_installed ${target})
    endif()
  endforeach()
endfunction()
add_dependencies(shapefuzz_installed shapefuzz_backends)

shapefuzz_install_targets(bin shapefuzz shapefuzz_launcher shapefuzz_extension)
shapefuzz_install_targets(lib/shapefuzz shapefuzz_worker shapefuzz_worker_thread
                          shapefuzz_worker_memory shapefuzz_python shapefuzz_python_address
                          shapefuzz_lower shapefuzz_cudasim shapefuzz_gpu shapefuzz_gpu_probe shapefuzz_gpu_runner)
shapefuzz_install_targets(lib shapefuzz_library)

install(DIRECTORY include/shapefuzz DESTINATION include)
install(DIRECTORY python/shapefuzz DESTINATION lib/shapefuzz/python PATTERN __pycache__ EXCLUDE)
install(DIRECTORY kernels/common kernels/cpu kernels/cuda kernels/faults
        DESTINATION share/shapefuzz/kernels PATTERN CMakeLists.txt EXCLUDE)
install(FILES cli/completion/shapefuzz.bash DESTINATION share/bash-completion/completions RENAME shapefuzz)
install(FILES cli/completion/shapefuzz.zsh DESTINATION share/zsh/vendor-completions RENAME _shapefuzz)
install(FILES cli/completion/shapefuzz.fish DESTINATION share/fish/vendor_completions.d)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/shapefuzz)
install(DIRECTORY docs examples DESTINATION share/doc/shapefuzz)

install(FILES cudasim/requirements.txt DESTINATION share/shapefuzz RENAME cuda-requirements.txt)
if(SHAPEFUZZ_CUDA_ROOT)
  install(DIRECTORY cudasim/headers/ DESTINATION lib/shapefuzz/cuda-include)
  install(DIRECTORY "${SHAPEFUZZ_LIB_DIR}/torch-device" DESTINATION lib/shapefuzz)
endif()
if(SHAPEFUZZ_CUDA_ROOT STREQUAL SHAPEFUZZ_FETCHED_CUDA)
  install(DIRECTORY "${SHAPEFUZZ_CUDA_ROOT}/" DESTINATION lib/shapefuzz/cuda USE_SOURCE_PERMISSIONS
          COMPONENT this_machine)
endif()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(shapefuzz-config-version.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY cmake/package/ DESTINATION lib/cmake/shapefuzz FILES_MATCHING PATTERN *.cmake)
install(FILES "${PROJECT_BINARY_DIR}/shapefuzz-config-version.cmake" DESTINATION lib/cmake/shapefuzz)
configure_file(cmake/package/shapefuzz.pc.in shapefuzz.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/shapefuzz.pc" DESTINATION lib/pkgconfig)
