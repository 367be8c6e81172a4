// Defines a Failure, which is what went wrong in one call, and a Finding, which is the report of a
// fault.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <shapefuzz/native_call.hpp>

#include "core/case/large.hpp"
#include "core/finding/rule.hpp"

namespace shapefuzz {

// The kinds are ordered from most to least serious. docs/findings.md describes each.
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

// Whether the outputs were wrong in any way, including unwritten and nondeterministic values.
inline bool is_about_outputs(FailureKind kind) {
  return is_about_values(kind) || kind == FailureKind::unwritten ||
         kind == FailureKind::nondeterministic;
}

// Whether the call did not return, or may have left the process corrupted.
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

// Returns the text of the frame's line without its indentation, or "" if it cannot be read.
std::string source_line_at(const Frame& frame);

struct Failure {
  FailureKind kind = FailureKind::crash;
  std::string message;
  // The first frame in the kernel's own source, and that line's text.
  std::optional<Frame> site;
  std::string source_line;
  // The other side of a race.
  std::optional<Frame> other_site;
  // The line that called the site's function, if that is a helper.
  std::optional<Frame> caller;
  // For a crash: the stack, and the last of what the process printed.
  std::string log;

  CrashType crash_type = CrashType::other;
  // Why the call ended, in the words of the code under test: the text of a refusal, an exception or
  // an assertion, or a signal's name. If an invalid case was accepted, this says why the case is
  // invalid. Accepted findings are matched on this text.
  std::string reason;
  bool is_in_shape_inference = false;

  // For wrong outputs: the largest error, as a share of the largest magnitude in that output. It is
  // infinite for a NaN or an infinity where a number is right.
  double error = 0;
  int64_t wrong_elements = 0;
  // For a bad access that ASan stopped: how many bytes it covered.
  int64_t access_bytes = 0;
  DeviceCheck device_check = DeviceCheck::other;

  // Whether the failure has a source line. An address in a prebuilt library does not identify a
  // fault, since one mistake is compiled once for each type, and several times in each unrolled
  // loop.
  bool has_source_site() const { return site && site->line > 0; }
};

// A set of failures that a finding covers: those with the same symptom as `symptom`, with an error
// of at most `symptom.error`, on a case in `region`. fuzzers/matching/matching.hpp has the test.
struct Scope {
  Failure symptom;
  Rule region = Rule::always();
  // Whether it covers every failure of its kind, as a hand-written entry with only a target and a
  // kind does.
  bool is_whole_kind = false;
};

// What a correct kernel does with a case. It is stored so that writing a report needs no oracle.
struct ExpectedBehavior {
  bool must_refuse = false;
  bool may_refuse = false;
  // The kernel does not validate its input, so only its shape inference is given the case.
  bool is_only_for_inference = false;
  // The outputs' types, unless the shapes are invalid.
  std::vector<TensorType> types;
  // One correct answer, if the case is defined, and how far each element may be from it. The
  // tolerances are f64, and are infinite for undecided elements.
  std::vector<Tensor> values;
  std::vector<Tensor> tolerances;
  bool has_other_answers = false;
  // For a backward pass, the outputs of the forward pass.
  std::vector<Tensor> saved;
  // For a stretched case, where each of the kernel's outputs holds `values`.
  std::vector<RepeatingPart> repeating;
};

// What a target calls a case's tensors, by position.
struct TensorNames {
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  // The operator's name for an input that is a parameter, such as `axes`. Otherwise "".
  std::vector<std::string> parameters;
  // Whether the signature writes the input as `name=value`, so that Finding::call shows it.
  std::vector<bool> is_in_call;
  // For each output that may run in place, the position of the input whose memory it then has.
  std::map<std::size_t, std::size_t> aliased_inputs;
  // For each output of a backward pass, the position of the input whose gradient it is.
  std::vector<std::size_t> gradient_of;
};

// A case as source code that calls a real library, written by that library's adapter.
struct NativeCalls {
  NativeCall kernel;
  NativeCall inference;
};

// The cases that were run to map a failure's region, as points on a plot of two of their sizes.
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

// An intermittent finding counts as fixed if its case passes this many times. A fault that shows
// once in ten runs is then missed less than once in a hundred.
inline constexpr int replays_of_a_flaky_finding = 50;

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

  // The failures that accepting the finding excuses. It may be empty if the run was cut short.
  std::vector<Scope> scopes;
  // Cases within the scopes, each with the kernel's result. If one does worse later, that is a new
  // finding. They are kept as text until fuzzers/triage/baseline.hpp runs them.
  std::vector<std::string> baseline;
  // Why it was accepted, if the person who did so said.
  std::string why_accepted;
  int replays = 0;
  int failed_replays = 0;
  // The time from the first failure to the finished finding.
  double seconds_to_investigate = 0;
  // The CPU time that had been spent on the target when it first failed.
  double cpu_seconds_to_find = 0;
  std::string reproduce = "sh repro.sh";
  bool is_known = false;
  // An earlier run saw it fixed, and it is back.
  bool is_regressed = false;
  // How many runs have seen it become fixed. Each fix cancels any acceptance made before it.
  int times_fixed = 0;
  // Whether it is in a run's `fixed` or `fixed_earlier` list.
  bool is_fixed = false;
  // The sanitizer that it was found under, or "" for ASan with UBSan.
  std::string sanitizer;
  // This is "gpu" for a real GPU, the name of an emulated CPU, or "".
  std::string device;
  // The failure's site, or else the kernel's declaration. The path is relative to its repository.
  std::optional<Frame> location;
  // The smallest case in words, such as "Softmax(axis=0) with rows = 1, cols = 33".
  std::string call;
  // Only the inputs' names are in findings.json.
  TensorNames names;
  // Where a finding that was read from a file has its own files.
  std::filesystem::path stored_in;

  // The rest is for the run that makes the finding, and is not in findings.json.

  int64_t overread_bytes = 0;
  // By tensor name: the N of `aligned(N)`, and the tensors that are `row_strided`.
  std::map<std::string, int64_t> alignments;
  std::set<std::string> row_strided;
  // The inputs' types before shrinking, by position; "" for one that `call` already shows.
  std::vector<std::string> shrunk_from;
  // The correct behavior of each earlier call, and then of the case itself.
  std::vector<ExpectedBehavior> expected;
  // What the kernel gets if the smallest case is large.
  std::optional<LargeCall> large;
  // The kernel's outputs, if the failure is a wrong output.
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

}  // namespace shapefuzz
