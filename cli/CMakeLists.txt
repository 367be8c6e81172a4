find_package(CLI11 REQUIRED)

# This code runs once a command. But the linker keeps these files' copies of shared templates, so
# only CLI11, which is slow to optimise and shares none that matter, is left unoptimised.
shapefuzz_add_part(starters USES fuzzers/generate reports/reproducers OPTIMIZE 1)
shapefuzz_add_part(commands USES cli/starters runs/inputs runs/outputs fuzzers/campaign OPTIMIZE 1)

add_executable(shapefuzz main.cpp)
set_target_properties(shapefuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${SHAPEFUZZ_BIN_DIR}")
target_link_libraries(shapefuzz PRIVATE shapefuzz_cli_commands CLI11::CLI11)
target_compile_options(shapefuzz PRIVATE -O0)
add_dependencies(shapefuzz shapefuzz_worker shapefuzz_python)

foreach(shell bash zsh fish)
  file(READ completion/shapefuzz.${shell} ${shell})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS completion/shapefuzz.${shell})
endforeach()
configure_file(completion/scripts.hpp.in generated/cli/completion_scripts.hpp @ONLY)
target_include_directories(shapefuzz_cli_commands PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
