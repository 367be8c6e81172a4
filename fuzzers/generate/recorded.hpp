// The case that a libFuzzer input stands for.
#pragma once

#include "fuzzers/generate/generate.hpp"

namespace shapefuzz {

inline std::optional<Case> case_from_bytes(const Contract& contract, std::string_view bytes) {
  RecordedSource source(
      decode({reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()}));
  Choices choose(source);
  return generate(contract, choose);
}

}  // namespace shapefuzz
