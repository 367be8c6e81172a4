// Writes a finding in a real library as a Python or C++ program that needs only that library. The
// library's adapter writes the call, and this adds the inputs before it and the checks after it.
#pragma once

#include "core/finding/finding.hpp"

namespace shapefuzz {

// A program that sees the fault prints "FAULT KIND: ..." and exits with this status, unless it
// crashes. The status is not 1, which Python gives for a mistake in the script.
inline constexpr int native_fault_status = 3;

// Says which program to write for a finding.
struct NativePlan {
  const Finding& finding;
  const NativeCall& call;
  bool is_inference = false;
  // Whether the inputs are placed next to guard pages, which makes the program longer.
  bool is_guarded = false;
  int seconds_for_a_call = 0;
  std::string library_version;

  const Case& c() const { return finding.smallest; }
  const ExpectedBehavior& expected() const { return finding.expected.back(); }
  bool checks_shapes() const { return !expected().may_refuse; }
  bool checks_values() const {
    return checks_shapes() && !is_inference && !expected().has_other_answers;
  }
  // Returns whether to check that this input is unchanged. An input that the call overwrites in
  // place may change.
  bool checks_input(int position) const {
    const bool is_output =
        std::ranges::any_of(finding.names.aliased_inputs, [&](const auto& alias) {
          return c().is_in_place(alias.first) && alias.second == position;
        });
    return finding.failure.kind == FailureKind::input_changed && !is_output;
  }
  // Returns whether to fill new memory with a pattern, so that an unwritten output cannot hold the
  // right answer by luck.
  bool poisons_malloc() const {
    return finding.failure.kind == FailureKind::unwritten ||
           finding.failure.kind == FailureKind::nondeterministic;
  }
  // Returns how often the program makes the call. An intermittent fault needs many chances to show.
  int rounds() const {
    constexpr int intermittent_rounds = 50;
    return finding.is_intermittent() ? intermittent_rounds : 1;
  }
  // Returns the positions of the inputs that the call's source mentions, as in0, in1 and so on.
  std::vector<int> inputs() const;
  // Returns the program's opening comment, which names the library, the call and the fault.
  std::string preface(std::string_view comment_mark) const;
};

std::string indented(const std::string& lines, std::string_view indentation);

std::string python_program(const NativePlan& plan);
std::string cpp_program(const NativePlan& plan);

}  // namespace shapefuzz
