// Compiles one statement of inline PTX for this machine, for the Triton simulator.
#pragma once

#include "core/module/installation.hpp"

namespace shapefuzz {

// Returns a library that defines `run_assembly`, as cudasim/lower/assembly.hpp describes it. Throws
// Error, whose last line names what is not simulated.
Path compile_assembly(const Installation& installation, const std::string& text,
                      const std::string& constraints);

}  // namespace shapefuzz
