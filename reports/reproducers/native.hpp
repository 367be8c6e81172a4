// A finding in a real library, as a program in that library's own form. The adapter writes the
// call, and these put the inputs before it and the check after it.
#pragma once

#include "core/finding/finding.hpp"

namespace shapefuzz {

// A program that sees the fault prints "FAULT KIND: ..." and exits with this, unless it crashes.
// Python's own status for a mistake in a script is 1.
inline constexpr int native_fault_status = 3;

struct NativePlan {
  const Finding& finding;
  const NativeCall& call;
  bool is_inference = false;
  // Whether inputs lie against unreadable pages, which makes a longer program.
  bool is_guarded = false;
  int seconds_for_a_call = 0;
  std::string library_version;

  const Case& c() const { return finding.smallest; }
  const ExpectedBehavior& expected() const { return finding.expected.back(); }
  bool checks_shapes() const { return !expected().may_refuse; }
  bool checks_values() const {
    return checks_shapes() && !is_inference && !expected().has_other_answers;
  }
  // An input that the call overwrites with its output may change.
  bool checks_input(int position) const {
    const bool is_output =
        std::ranges::any_of(finding.names.aliased_inputs, [&](const auto& alias) {
          return c().is_in_place(alias.first) && alias.second == position;
        });
    return finding.failure.kind == FailureKind::input_changed && !is_output;
  }
  // Memory that was never written must not happen to hold the right answer.
  bool poisons_malloc() const {
    return finding.failure.kind == FailureKind::unwritten ||
           finding.failure.kind == FailureKind::nondeterministic;
  }
  int rounds() const { return finding.is_intermittent() ? 50 : 1; }
  // The positions of the inputs that the call names.
  std::vector<int> inputs() const;
  // What the program is for, as comment lines.
  std::string preface(std::string_view comment_mark) const;
};

std::string indented(const std::string& lines, std::string_view indentation);

std::string python_program(const NativePlan& plan);
std::string cpp_program(const NativePlan& plan);

}  // namespace shapefuzz
