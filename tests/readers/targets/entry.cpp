// The libFuzzer target of the reader that READER names. It puts seeds in its first corpus folder.

#include <cstdint>
#include <span>

#include "support/os/files.hpp"
#include "tests/readers/targets/readers.hpp"

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer declares it.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  for (const std::string_view argument : std::span(*argv, *argc).subspan(1)) {
    if (argument.starts_with('-')) continue;
    const shapefuzz::Path corpus = argument;
    if (is_regular_file(corpus)) break;
    int number = 0;
    for (const std::string& seed : shapefuzz::READER.seeds())
      shapefuzz::write_file(corpus / ("seed-" + std::to_string(number++)), seed);
    break;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  shapefuzz::READER.read({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
