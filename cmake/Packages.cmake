# CPack's .deb and tarball.

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_CONTACT "The shapefuzz project")
set(CPACK_PACKAGE_DESCRIPTION "It draws shapes and values, runs a kernel under sanitizers, compares \
it with a\nreference, and shrinks each failure to a bug report. No GPU is needed.")
set(CPACK_PACKAGE_FILE_NAME shapefuzz-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_SOURCE_GENERATOR "")

# Packages leave out the component this_machine, which has NVIDIA's files and adapters of libraries
# that another machine lacks. In the component packages_only, those libraries are unavailable.
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR}" shapefuzz shapefuzz /
                                 "${PROJECT_BINARY_DIR}" shapefuzz packages_only /)

string(REGEX MATCH "^[0-9]+" llvm "${CMAKE_CXX_COMPILER_VERSION}")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The programs that it runs, and Highway for when the bundled kernels are built another way.
# dpkg-shlibdeps finds libLLVM only on some runs, since two packages have a file of that name.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "clang-${llvm}, libclang-rt-${llvm}-dev, lld-${llvm}, llvm-${llvm}, libllvm${llvm}, libhwy-dev")
# For shapefuzz::gtest, and for kernels that use OpenMP.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libfmt-dev, librapidcheck-dev, libgtest-dev, libomp-${llvm}-dev")

include(CPack)
