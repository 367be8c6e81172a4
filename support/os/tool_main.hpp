// Provides the body of main() for the internal tools that shapefuzz or its CMake files start.
#pragma once

#include <cstdio>
#include <exception>
#include <string>
#include <vector>

namespace shapefuzz {

// Calls `run` with the arguments after the program's name. If it throws, prints the message and
// returns the exit status 2.
inline int tool_main(int argc, char** argv, void (*run)(const std::vector<std::string>&)) {
  try {
    run({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}

}  // namespace shapefuzz
