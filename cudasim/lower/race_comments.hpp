// The source lines on which the user allows races: by the comment `shapefuzz: allow-race`, or by
// the flag --allow-race=FILE:LINE.
#pragma once

#include <string_view>

namespace llvm {
class Instruction;
}

namespace shapefuzz::cudasim {

// `place` is FILE:LINE, and FILE is the end of a path.
void allow_race_at(std::string_view place);

// Whether the instruction's line is such a line, or that of a call that it was inlined from.
bool allows_race(const llvm::Instruction& instruction);

}  // namespace shapefuzz::cudasim
