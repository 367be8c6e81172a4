// Lists the CPUs that kernels can be cross-compiled for, and says how each is emulated.
#pragma once

#include <span>
#include <string_view>

#include "support/os/process.hpp"

namespace shapefuzz {

// The variant that says how long a case's vectors are.
inline constexpr const char* vector_bits_variant = "vector_bits";

struct EmulatedCpu {
  // This is the value of --target.
  const char* name;
  // Every extension that kernels use and that the emulator has.
  const char* march;
  // What Debian calls the architecture.
  const char* package_suffix;
  int max_vector_bits;

  std::string triple() const { return std::string(name) + "-linux-gnu"; }
  std::string emulator() const { return std::string("qemu-") + name; }
  bool is_this_machines() const;
  // Returns the words that come before a program, to run it with vectors of this length.
  Command command(int vector_bits) const;
  // Says what to install.
  std::string remedy() const;
};

inline constexpr int min_vector_bits = 128;

std::span<const EmulatedCpu> emulated_cpus();
const EmulatedCpu& emulated_cpu(std::string_view name);

}  // namespace shapefuzz
