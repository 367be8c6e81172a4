// Keeps track of what a run has really checked: the largest size of each symbol, and the classes of
// input that the signature allows, such as "x holds NaN".
#pragma once

#include "core/finding/results.hpp"
#include "fuzzers/protocol/verdict.hpp"
#include "fuzzers/protocol/worker_status.hpp"
#include "fuzzers/regions/features.hpp"

namespace shapefuzz {

class InputClasses {
 public:
  explicit InputClasses(const Contract& contract);

  // Whether the case showed anything: it failed, or gave evidence that the kernel is right.
  bool is_checked_by(const Verdict& verdict) const;

  // The case has been run.
  void mark(const Case& c, const Verdict& verdict, CheckedInputs& checked) const;
  void summarize(const CheckedInputs& checked, TargetSummary& summary) const;

 private:
  struct InputClass {
    Clause clause;
    std::function<int64_t(const Case&)> read;
    // A dim of 0, or a NaN, often leaves no evidence. For those it is enough that the case ran.
    bool needs_evidence;
  };

  const Feature* find(const std::string& name) const;
  void add(const std::string& feature, Clause::Test test, int64_t value, bool needs_evidence);
  void add_size(const std::string& feature, IntegerRange range, int64_t step);

  std::vector<Feature> features_;
  bool is_for_safety_only_;
  std::vector<InputClass> classes_;
  std::vector<Feature> sizes_;
};

}  // namespace shapefuzz
