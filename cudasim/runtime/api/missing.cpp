// Gives every function that the toolkit's headers declare a weak definition, which stops the run
// and names the function. Any file therefore links, and a function that is not simulated matters
// only if it is called.

#include "cudasim/host_access.hpp"
#include "cudasim/runtime/checks/report.hpp"

void cudasim_report_missing(const char* feature) { shapefuzz::cudasim::report_missing(feature); }

#define SHAPEFUZZ_TOOLKIT_FUNCTION(name) \
  extern "C" [[gnu::weak]] void name() { shapefuzz::cudasim::report_missing(#name); }

#include "toolkit_functions.inc"
