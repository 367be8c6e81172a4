// Finds the source lines on which the user allows races, either with the comment `shapefuzz:
// allow-race` or with the flag --allow-race=FILE:LINE.
#pragma once

#include <string_view>

namespace llvm {
class Instruction;
}

namespace shapefuzz::cudasim {

// Allows races at `place`, which is FILE:LINE. FILE may be just the last components of a path.
void allow_race_at(std::string_view place);

// Returns whether races are allowed on the instruction's line, or on the line of any call that it
// was inlined through.
bool allows_race(const llvm::Instruction& instruction);

}  // namespace shapefuzz::cudasim
