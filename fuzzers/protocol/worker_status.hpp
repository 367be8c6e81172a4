// Memory that a worker shares with its supervisor. It outlives a crash, so the supervisor always
// knows the case in flight, at no cost per case.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <csignal>
#include <cstdint>

#include "core/finding/finding.hpp"

namespace shapefuzz {

// A worker's descriptors, after the standard three.
inline constexpr int channel_descriptor = 3;
inline constexpr int status_descriptor = 4;

// Asks a worker to say where it is stuck, and to end.
inline constexpr int hang_signal = SIGXCPU;

inline constexpr std::size_t longest_recording = 2048;

struct CodeAddress {
  std::array<char, 1024> module;
  std::uintptr_t offset;
};

struct CrashRecord {
  enum class State : std::uint8_t { none, failure, error };

  // `error` is not the kernel's fault, and ends the run with exit status 2.
  State state;
  FailureKind kind;
  std::array<char, 2048> message;
  CrashType type;
  std::array<char, 1024> reason;
  // The signal that ended the call, or 0.
  int signal;
  int64_t access_bytes;
  DeviceCheck device_check;
  int depth;
  std::array<CodeAddress, 48> stack;
  // Where UBSan says that its check is. The compiler may share one call among several checks.
  std::array<char, 1024> check_file;
  int check_line;
  int check_column;
  bool has_other_site;
  CodeAddress other_site;
};

// For each of a module's edges, a bit for each range of counts that a case has had.
struct Coverage {
  std::array<std::uint8_t, 1 << 17> counts;
  // The entries in use, those that are not 0, and their bits.
  std::size_t size;
  int64_t edges;
  int64_t features;

  void add(std::size_t edge, std::uint8_t ranges) {
    edge %= counts.size();
    size = std::max(size, edge + 1);
    edges += counts[edge] == 0 && ranges != 0 ? 1 : 0;
    features += std::popcount<std::uint8_t>(ranges & ~counts[edge]);
    counts[edge] |= ranges;
  }
  void add(const Coverage& other) {
    for (std::size_t edge = 0; edge < other.size; ++edge) add(edge, other.counts[edge]);
  }
};

// What the cases that were really checked have had: see fuzzers/regions/input_classes.hpp.
struct CheckedInputs {
  int64_t cases;
  // A bit for each class of input.
  std::uint64_t classes;
  // For each of the first symbols.
  std::array<int64_t, 64> largest;

  void add(const CheckedInputs& other) {
    cases += other.cases;
    classes |= other.classes;
    std::ranges::transform(largest, other.largest, largest.begin(), std::ranges::max);
  }
};

// The failures that a search has passed over for one of its steerings.
struct Repeats {
  int64_t count;
  double largest_error;
};

struct WorkerStatus {
  // Odd while the code under test is running.
  std::atomic<std::uint64_t> crossings;
  // Grows while a long simulated launch is getting on with its threads.
  std::atomic<std::uint64_t> progress;
  // Of the case in flight, with its largest launch.
  std::atomic<int64_t> work;
  std::atomic<bool> is_in_reference;
  std::atomic<bool> should_stop;

  Tally tally;
  std::atomic<int64_t> cases_so_far;
  // Over the cases that passed, apart from the process's first call.
  std::atomic<double> passing_seconds;
  std::atomic<int64_t> passing_work;
  std::atomic<double> first_call_seconds;
  // A call that takes far longer than predicted may be compiling or tuning. The supervisor marks it
  // as overdue, and the worker then makes it again. Only a repeat is held to the prediction.
  std::atomic<bool> is_overdue;
  std::atomic<bool> is_repeating;
  std::atomic<double> warm_up_seconds;

  CheckedInputs checked;
  // For each of the first steerings.
  std::array<Repeats, 256> repeats;

  // Of the plain copy of the module.
  Coverage coverage;

  // The choices of the latest cases, in a ring.
  struct Choices {
    // The two copies of a module do not share their static variables.
    bool is_traced;
    std::size_t size;
    std::array<std::uint8_t, longest_recording> bytes;
  };
  std::array<Choices, 32> history;
  std::uint64_t cases_begun;

  CrashRecord crash;

  bool is_in_kernel() const { return crossings.load(std::memory_order_relaxed) % 2 == 1; }
};

// How the message begins for a failure that is no finding.
inline const char* culprit_outside_kernels(bool is_loading, bool is_in_reference) {
  return is_in_reference ? "the reference failed"
         : is_loading    ? "a static initializer failed, so no kernel can be run"
                         : "the worker failed outside any kernel";
}

}  // namespace shapefuzz
