# Builds the adapter that makes Arm NN's operators into targets.
shapefuzz_find_library(armnn LIBRARY armnnTfLiteParser HEADER armnnTfLiteParser/ITfLiteParser.hpp
                       LIBRARY_IN build)
find_library(core armnn HINTS "${library_folder}" NO_CACHE REQUIRED)
find_path(flatbuffers flatbuffers/flatbuffers.h HINTS "${headers}" NO_CACHE REQUIRED)

# Embed the headers of standalone/ as text, so that a reproducer runs the same code as the adapter.
set(standalone "")
foreach(name model tflite_file network)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS standalone/${name}.hpp)
  file(READ standalone/${name}.hpp text)
  string(REGEX REPLACE "#pragma once\n\n|(#include \"[^\n]*\n)+\n" "" text "${text}")
  string(APPEND standalone "${text}\n")
endforeach()
file(CONFIGURE OUTPUT standalone_text.inc CONTENT "R\"cpp(@standalone@)cpp\"\n" @ONLY)

set(flags "-I${headers}" "-I${flatbuffers}" "${library}" "${core}" "-Wl,-rpath,${library_folder}")
list(REMOVE_ITEM flags -I/usr/include -I/usr/include/)
shapefuzz_add_adapter(armnn LINK "${core}" fmt::fmt REPRODUCER_FLAGS ${flags}
                      INCLUDE "${flatbuffers}" "${CMAKE_CURRENT_BINARY_DIR}")
