// Every reader of outside input, as a function of bytes, for libFuzzer and for the property tests.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace shapefuzz {

struct Reader {
  // Inputs that it accepts.
  std::vector<std::string> (*seeds)();
  // Returns whether the bytes were accepted. Throws if they were refused with anything but our own
  // error, or if what was read does not survive being written and read again.
  bool (*read)(std::string_view bytes);
};

extern const Reader artifact_reader;
extern const Reader case_reader;
extern const Reader findings_reader;
extern const Reader npy_reader;
extern const Reader onnx_reader;
extern const Reader ptx_reader;
extern const Reader signature_reader;

inline void require(bool holds, const char* property) {
  if (!holds) throw std::logic_error(property);
}

}  // namespace shapefuzz
