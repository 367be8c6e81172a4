// Parses the numbers on a command line. Each function throws Error for a bad value, naming the
// option and what it takes.
#pragma once

#include <cstdint>
#include <string>

namespace shapefuzz {

// Reads a decimal number. A leading zero does not make it octal.
std::uint64_t read_whole_number(const std::string& option, const std::string& text,
                                std::uint64_t min, std::uint64_t max);

double read_seconds(const std::string& option, const std::string& text);

struct Shard {
  std::int64_t index = 0;
  std::int64_t count = 1;
};

// Reads "I/N", where I counts from 0.
Shard read_shard(const std::string& option, const std::string& text);

}  // namespace shapefuzz
