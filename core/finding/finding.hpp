// What went wrong in one call, and what is kept of it.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <shapefuzz/native_call.hpp>

#include "core/case/case.hpp"
#include "core/finding/rule.hpp"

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
std::vector<std::string> failure_kind_names();  // In the same order.

// Whether the kernel returned, with values outside their bounds.
inline bool is_about_values(FailureKind kind) {
  return kind == FailureKind::wrong_value || kind == FailureKind::precision ||
         kind == FailureKind::special_value;
}

// The same, or with values that it did not write or that change from run to run.
inline bool is_about_outputs(FailureKind kind) {
  return is_about_values(kind) || kind == FailureKind::unwritten ||
         kind == FailureKind::nondeterministic;
}

// Whether the call did not return, or cannot be trusted to have left the process whole.
inline bool is_fatal(FailureKind kind) { return kind <= FailureKind::hang; }

// What sort of crash it was, where that decides how it is handled.
enum class CrashType : std::uint8_t {
  other,
  bad_address,  // A SIGSEGV or SIGBUS that is near no tensor.
  stack_overflow,
  out_of_memory,
  too_many_tasks,
};

// Which of a simulated device's checks failed, where the kind of failure does not say.
enum class DeviceCheck : std::uint8_t { other, unset_memory, divergence };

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

  CrashType crash_type = CrashType::other;
  // Why the call ended, as the code under test gave it: the text of a refusal, an exception or an
  // assertion, or a signal's name. For an invalid case that was accepted, what is invalid in it.
  std::string reason;
  bool is_in_shape_inference = false;

  // For wrong outputs: the largest error, as a share of the largest magnitude in that output. It is
  // infinite for a NaN or an infinity where a number is right.
  double error = 0;
  int64_t wrong_elements = 0;
  // For a bad access that ASan stopped: how many bytes it covered.
  int64_t access_bytes = 0;
  DeviceCheck device_check = DeviceCheck::other;

  // An address in a prebuilt library is not one: a single slip has a copy for each type, and
  // several in each unrolled loop.
  bool has_source_site() const { return site && site->line > 0; }
};

// A set of failures that a finding stands for: those that show as `symptom` does, with an error of
// at most `symptom.error`, on a case in `region`. fuzzers/matching/matching.hpp has the test.
struct Scope {
  Failure symptom;
  Rule region = Rule::always();
  // For an entry that a person wrote with nothing but a target and a kind.
  bool is_whole_kind = false;
};

// What a right kernel does with a case, for reports, which have no oracle.
struct ExpectedBehavior {
  bool must_refuse = false;
  bool may_refuse = false;
  // The kernel does not validate its input, so only its shape inference is given the case.
  bool is_only_for_inference = false;
  // The outputs' types, unless the shapes are invalid.
  std::vector<TensorType> types;
  // One right answer, if the case is defined, and how far each element may be from it: in f64, and
  // infinite where it is undecided.
  std::vector<Tensor> values;
  std::vector<Tensor> tolerances;
  bool has_other_answers = false;
};

// What a target calls a case's tensors, by position.
struct TensorNames {
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  // The operator's name for an input that is a parameter, such as `axes`. Otherwise "".
  std::vector<std::string> parameters;
  // For each output that may run in place, the position of the input whose memory it then has.
  std::map<std::size_t, std::size_t> aliased_inputs;
};

// A case as a real library's adapter writes it.
struct NativeCalls {
  NativeCall kernel;
  NativeCall inference;
};

// The cases that were run to map a failure, by two of their sizes.
struct ShapeMap {
  struct Point {
    int64_t across = 0;
    int64_t down = 0;
    bool fails = false;
  };

  std::string across;
  std::string down;  // "" if the cases have only one size.
  std::vector<Point> points;
};

struct Finding {
  std::string id;
  std::string target;
  std::string signature;
  bool has_own_reference = false;
  Failure failure;
  // Other ways in which the same cause has shown.
  std::vector<Failure> also;
  Case smallest;
  // The region that fails, if a simple rule describes it.
  std::optional<Rule> rule;
  RuleCheck rule_check;

  // What accepting the finding excuses. There are none if its run was cut short before it knew.
  std::vector<Scope> scopes;
  // Cases within the scopes, each with what the kernel did on it. One that does worse later is a
  // new finding. They stay as text until fuzzers/triage/baseline.hpp runs them.
  std::vector<std::string> baseline;
  // Why it was accepted, if the person who did so said.
  std::string why_accepted;
  int replays = 0;
  int failed_replays = 0;
  // From the first failure to the finding.
  double seconds_to_investigate = 0;
  // The CPU time that the target had had when it first failed.
  double cpu_seconds_to_find = 0;
  std::string reproduce = "sh repro.sh";
  bool is_known = false;
  // An earlier run saw it fixed, and it is back.
  bool is_regressed = false;
  // How often a run has seen it fixed. An acceptance from before the last of those has lapsed.
  int times_fixed = 0;
  // It is one of a run's `fixed` or `fixed_earlier`.
  bool is_fixed = false;
  // What it was found under, unless that was ASan and UBSan.
  std::string sanitizer;
  // "gpu" if it was found on a real one.
  std::string device;
  // The site, or else the kernel's declaration, from the root of its repository.
  std::optional<Frame> location;
  // "Softmax(axis=0) with rows = 1, cols = 33".
  std::string call;
  // Only the inputs' names are in findings.json.
  TensorNames names;
  // Where a finding that was read from a file has its own files.
  std::filesystem::path stored_in;

  // The rest is for the run that makes the finding, and is not in findings.json.

  int64_t overread_bytes = 0;
  // The inputs' types before shrinking, by position; "" for one that `call` already shows.
  std::vector<std::string> shrunk_from;
  // For each earlier call, and then for the case itself.
  std::vector<ExpectedBehavior> expected;
  // What the kernel gave, if the failure is about that.
  std::vector<Tensor> actual;
  ShapeMap shapes;
  // What follows `--on` in a command that replays it.
  std::vector<std::string> replay_arguments;

  const char* status() const {
    return is_fixed ? "fixed" : is_regressed ? "regressed" : is_known ? "known" : "new";
  }
  bool is_flaky() const { return failed_replays < replays; }
  bool is_intermittent() const {
    return is_flaky() || failure.kind == FailureKind::nondeterministic;
  }
  std::string folder() const { return "findings/" + id; }
  std::string case_path() const { return folder() + "/case.json"; }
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
  // The compared elements that show the kernel to be right: see Differences::evidence.
  int64_t evidence = 0;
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
    {"evidence", &Tally::evidence},
    {"empty", &Tally::empty},
    {"invalid", &Tally::invalid},
    {"unspecified", &Tally::unspecified},
    {"undecided_elements", &Tally::undecided_elements},
    {"unsupported", &Tally::unsupported},
    {"undecided", &Tally::undecided},
    {"discarded", &Tally::discarded},
    {"avoided", &Tally::avoided}};

}  // namespace shapefuzz
