// While one lasts, its words are printed if a signal, a sanitizer or exit() ends the process.
#pragma once

#include <string>

namespace shapefuzz {

class Deathwatch {
 public:
  explicit Deathwatch(std::string words);
  Deathwatch(const Deathwatch&) = delete;
  Deathwatch& operator=(const Deathwatch&) = delete;
  ~Deathwatch();
};

}  // namespace shapefuzz
