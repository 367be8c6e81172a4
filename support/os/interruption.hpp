// Ctrl-C and SIGTERM end a run early, with its results written.
#pragma once

namespace shapefuzz {

// A second signal ends the program at once.
void watch_for_interruption();
bool is_interrupted();

}  // namespace shapefuzz
