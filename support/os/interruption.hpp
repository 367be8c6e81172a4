// Lets Ctrl-C and SIGTERM end a run early, so that it can still write its results.
#pragma once

namespace shapefuzz {

// Makes SIGINT and SIGTERM set a flag, which is_interrupted() reads. A second signal of the same
// kind ends the program at once.
void watch_for_interruption();
bool is_interrupted();

}  // namespace shapefuzz
