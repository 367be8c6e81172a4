// What went wrong in one call, and what is kept of it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/case.hpp"
#include "core/rule.hpp"

namespace shapefuzz {

// Most serious first.
enum class FailureKind : std::uint8_t {
  memory,
  crash,
  undefined,
  race,
  launch,
  hang,
  wrong_shape,
  wrong_value,
  unwritten,
  input_changed,
  nondeterministic,
  rejected_valid,
  accepted_invalid,
  leak,
  precision,
  special_value,
};

const char* name_of(FailureKind kind);
std::optional<FailureKind> failure_kind_named(std::string_view name);

// Whether the kernel returned, with values outside their bounds.
inline bool is_about_values(FailureKind kind) {
  return kind == FailureKind::wrong_value || kind == FailureKind::precision ||
         kind == FailureKind::special_value;
}

struct Frame {
  std::string function;
  std::string file;  // Or the library, if there is no line.
  int line = 0;
  int column = 0;

  bool operator==(const Frame&) const = default;
};

struct Failure {
  FailureKind kind = FailureKind::crash;
  std::string message;
  // The first frame in the kernel's own source, and that line's text.
  std::optional<Frame> site;
  std::string source_line;
  // The other side of a race.
  std::optional<Frame> other_site;
  // For a crash: the stack, and the last of what the process printed.
  std::string log;
};

struct Finding {
  std::string id;
  std::string target;
  Failure failure;
  // With the oracle's answer as its outputs, if the case is defined.
  Case smallest;
  // What the target calls each input, by position.
  std::vector<std::string> input_names;
  // The inputs' types before shrinking, by position.
  std::vector<std::string> shrunk_from;
  // The region that fails, if a simple rule describes it.
  std::optional<Rule> rule;
  int replays = 0;
  int failed_replays = 0;
  // What follows `--on` in a command that replays it.
  std::vector<std::string> replay_arguments;
  std::string reproduce;
  bool is_known = false;

  std::string case_path() const { return "findings/" + id + "/case.json"; }
};

// What was done to one target.
struct Tally {
  // Run and judged. The next three are among them.
  int64_t cases = 0;
  int64_t empty = 0;  // Defined, with an input or output that has no elements.
  int64_t invalid = 0;
  int64_t unspecified = 0;
  // Output elements compared, and those that no bound could be given for.
  int64_t elements = 0;
  int64_t undecided_elements = 0;
  // Not judged.
  int64_t unsupported = 0;  // The target declined.
  int64_t undecided = 0;    // Every element was.
  int64_t discarded = 0;    // Outside what the target promises, so never run.
  int64_t avoided = 0;      // In the region of a finding, so never run.

  Tally& operator+=(const Tally& other);
};

// For code that treats every count alike.
inline constexpr std::pair<const char*, int64_t Tally::*> tally_counts[] = {
    {"cases", &Tally::cases},
    {"elements", &Tally::elements},
    {"empty", &Tally::empty},
    {"invalid", &Tally::invalid},
    {"unspecified", &Tally::unspecified},
    {"undecided_elements", &Tally::undecided_elements},
    {"unsupported", &Tally::unsupported},
    {"undecided", &Tally::undecided},
    {"discarded", &Tally::discarded},
    {"avoided", &Tally::avoided}};

struct TargetSummary {
  std::string name;
  Tally tally;
  double cpu_seconds = 0;
  // The kinds of input that the target's signature allows and that no case had.
  std::vector<std::string> unreached;
  // Why the target could not be fuzzed to the end, or "".
  std::string error;
};

struct RunResults {
  std::vector<TargetSummary> targets;
  std::vector<Finding> findings;
};

}  // namespace shapefuzz
