// Passes the environment's MUTANT to the device. This file is linked after the kernel's, so that
// has registered its variable by then.

#include <cstdlib>
#include <string>

void choose_mutant(unsigned number);

[[gnu::constructor]] static void choose() {
  const char* number = std::getenv("MUTANT");
  choose_mutant(number == nullptr ? 0 : std::stoi(number));
}
