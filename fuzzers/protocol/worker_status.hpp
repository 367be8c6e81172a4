// Defines the memory that a worker shares with its supervisor. It survives a crash, so the
// supervisor can always tell which case was running, without a message for each case.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <bitset>
#include <csignal>
#include <cstdint>

#include "core/finding/finding.hpp"
#include "core/finding/tally.hpp"
#include "core/signature/typical.hpp"

namespace shapefuzz {

// A worker's descriptors, after the standard three.
inline constexpr int channel_descriptor = 3;
inline constexpr int status_descriptor = 4;

// The supervisor sends this to make a worker record where it is stuck, and exit.
inline constexpr int hang_signal = SIGXCPU;

// The most bytes that a case's encoded choices may take, and so the longest libFuzzer input.
inline constexpr std::size_t max_recording_bytes = 2048;

struct CodeAddress {
  std::array<char, 1024> module;
  std::uintptr_t offset;
};

// What a dying worker writes about the cause of its death.
struct CrashRecord {
  enum class State : std::uint8_t { none, failure, error, given_up };

  // The state is `error` if the kernel is not at fault. That ends the run with exit status 2. A
  // case that is `given_up` counts as unsupported.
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
  // The position that UBSan reports. It is more exact than the stack, because the compiler may
  // share one call among several checks.
  std::array<char, 1024> check_file;
  int check_line;
  int check_column;
  bool has_other_site;
  CodeAddress other_site;
};

// Edge coverage, as libFuzzer counts it. Each edge has one bit for each range of hit counts, such
// as 4 to 7, which is set once a case has hit the edge that often.
struct Coverage {
  std::array<std::uint8_t, 1 << 17> counts;
  // The number of entries in use, of entries that are not 0, and of bits that are set.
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

// Summarizes the inputs of the cases that were really checked. See
// fuzzers/regions/input_classes.hpp.
struct CheckedInputs {
  int64_t cases;
  // One bit for each input class that has been seen.
  std::uint64_t classes;
  // The largest value of each symbol, for as many symbols as fit.
  std::array<int64_t, 64> largest;
  // One bit for each of the signature's typical sizes that has been checked.
  std::bitset<max_typical_sizes> typical;

  void add(const CheckedInputs& other) {
    cases += other.cases;
    classes |= other.classes;
    typical |= other.typical;
    std::ranges::transform(largest, other.largest, largest.begin(), std::ranges::max);
  }
};

// The failures that a search has seen again within one KnownRegion.
struct Repeats {
  int64_t count;
  double largest_error;
};

struct WorkerStatus {
  // Counts entries to and exits from the code under test, so it is odd while that code is running.
  std::atomic<std::uint64_t> entries_and_exits;
  // Increases while a long simulated launch is making progress.
  std::atomic<std::uint64_t> progress;
  // Counts the starts and ends of a worker's own compilations, so it is odd during one.
  std::atomic<std::uint64_t> compilations;
  // Whether that compilation is part of the build, and so takes none of a search's time.
  std::atomic<bool> is_building;
  // The estimated work of the current case, including its largest launch.
  std::atomic<int64_t> work;
  std::atomic<bool> is_in_reference;
  std::atomic<bool> should_stop;
  // Set by a worker while it tries typical sizes, for which the supervisor waits.
  std::atomic<bool> owes_typical_sizes;

  Tally tally;
  std::atomic<int64_t> cases_so_far;
  // Totals over the cases that passed, apart from the process's first call.
  std::atomic<double> passing_seconds;
  std::atomic<int64_t> passing_work;
  std::atomic<double> first_call_seconds;
  // A call that takes far longer than predicted may be compiling or tuning. The supervisor marks it
  // as overdue, and the worker then repeats it. Only the repeat has to meet the prediction.
  std::atomic<bool> is_overdue;
  std::atomic<bool> is_repeating;
  std::atomic<double> warm_up_seconds;

  CheckedInputs checked;
  // One entry for each of the job's known regions, for as many as fit.
  std::array<Repeats, 256> repeats;

  // The coverage of the module's plain copy. The traced copy's is not counted.
  Coverage coverage;

  // The choices of the latest cases, in a ring.
  struct Choices {
    // Whether the case ran in the traced copy. The copies have separate static variables, so only
    // earlier cases in the same copy can have affected it.
    bool is_traced;
    std::size_t size;
    std::array<std::uint8_t, max_recording_bytes> bytes;
  };
  std::array<Choices, 32> history;
  std::uint64_t cases_begun;

  CrashRecord crash;

  bool is_in_kernel() const { return entries_and_exits.load(std::memory_order_relaxed) % 2 == 1; }
};

// Returns the start of the error message for a failure that is not a kernel's, and so not a
// finding.
inline const char* error_prefix_outside_kernels(bool is_loading, bool is_in_reference) {
  return is_in_reference ? "the reference failed"
         : is_loading    ? "a static initializer failed, so no kernel can be run"
                         : "the worker failed outside any kernel";
}

}  // namespace shapefuzz
