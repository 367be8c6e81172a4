// Every function that the toolkit's headers declare gets a weak definition that stops with its
// name. So any file links, and what is not simulated matters only if it is reached.

#include "cudasim/runtime/checks/report.hpp"

#define SHAPEFUZZ_TOOLKIT_FUNCTION(name) \
  extern "C" [[gnu::weak]] void name() { shapefuzz::cudasim::report_missing(#name); }

#include "toolkit_functions.inc"
