#include "fuzzers/execution/case_runner.hpp"

#include "fuzzers/execution/near_miss.hpp"
#include "fuzzers/generate/edits.hpp"
#include "fuzzers/matching/matching.hpp"
#include "oracles/custom/own_reference.hpp"
#include "oracles/framework/difference_text.hpp"
#include "oracles/framework/stated_error.hpp"
#include "support/os/clocks.hpp"

namespace shapefuzz {
namespace {

bool is_poison(const Tensor& output, int64_t position, std::uint16_t poison) {
  return find_other_than(
             {output.element(position), static_cast<std::size_t>(size_of(output.dtype))}, poison) ==
         nullptr;
}

// Whether two runs gave the same value for an element, allowing for its bound and for rounding.
bool agree(const Tensor& a, const Tensor& b, const ExpectedTensor& expected, int64_t position) {
  if (!is_float(a.dtype)) return a.integer(position) == b.integer(position);
  const double x = a.real(position);
  const double y = b.real(position);
  const double bound = expected.estimates.empty() ? 0 : expected.estimates[position].bound;
  const double rounding =
      2 * format_of(a.dtype).unit_roundoff * std::min(std::fabs(x), std::fabs(y));
  return x == y || (std::isnan(x) && std::isnan(y)) || std::fabs(x - y) <= 2 * bound + rounding;
}

// The gradient of an input that is left out has no elements, and does not count.
bool has_empty_tensor(const Contract& contract, const Case& c, OutputTypes outputs) {
  const auto is_absent = [&](std::size_t index) {
    return contract.backward() != nullptr && index < contract.signature().outputs.size() &&
           !c.has_input(contract.backward()->input_behind(index));
  };
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    if (outputs[index].shape.elements() == 0 && !is_absent(index)) return true;
  }
  return c.input(0).size() == 0;
}

void set_failure(Verdict& verdict, Failure failure) {
  verdict.outcome = Outcome::failed;
  verdict.evidence = 0;
  verdict.failure = std::move(failure);
}

void set_sites(Failure& failure, std::span<const Frame> sites) {
  if (sites.empty()) return;
  failure.site = sites[0];
  failure.source_line = source_line_at(sites[0]);
  if (sites.size() > 1) failure.other_site = sites[1];
}

// Returns, for each element, how far a kernel's value may be from the expected value after that has
// been rounded to the output's type.
Tensor tolerances_of(const ExpectedTensor& expected, const Tensor& rounded) {
  Tensor tolerances = Tensor::zeros(DType::f64, rounded.shape);
  for (int64_t position = 0; position < expected.ranges.size(); ++position) {
    const auto [low, high] = expected.ranges[position];
    const double value = rounded.real(position);
    tolerances.set_real(
        position, std::max(static_cast<double>(high) - value, value - static_cast<double>(low)));
  }
  for (int64_t position = 0; position < expected.estimates.size(); ++position) {
    const auto [value, bound] = expected.estimates[position];
    const double low = round_to(rounded.dtype, value - bound);
    const double high = round_to(rounded.dtype, value + bound);
    const double furthest = std::max(high - rounded.real(position), rounded.real(position) - low);
    const bool is_exact = std::isfinite(bound) && (low == high || std::isnan(value));
    tolerances.set_real(position, is_exact ? 0 : std::isfinite(furthest) ? furthest : INFINITY);
  }
  return tolerances;
}

}  // namespace

OracleResult CaseRunner::expected_for(const RegisteredTarget& target, const Case& c,
                                      KernelReference::Bound bound) {
  OracleResult answer = derived_answer(target, c, bound);
  const StatedError& error = contract_.declared().error;
  if (!answer.validity().is_defined() || (!error.is_for_floats() && error.steps == 0))
    return answer;
  const Expected at_full = error.norm > 0 ? derived_answer(target, at_full_magnitude(c),
                                                           KernelReference::Bound::unmeasured)
                                                .expected
                                          : Expected();
  allow_stated_error(answer.expected, error, c, at_full);
  return answer;
}

Expected CaseRunner::run_own_reference(const OwnReference& reference, const Case& c,
                                       OutputTypes types, KernelReference::Bound bound) {
  if (contract_.backward() != nullptr)
    return differentiate_reference(reference.arithmetic, *contract_.backward(), c, types);
  if (reference.kernel != nullptr)
    return kernel_reference_.answer(reference.kernel, c, types, bound);
  if (reference.check != nullptr)
    return expect_properties(reference.check, contract_.signature(), c, types);
  return run_reference(reference.arithmetic, contract_.signature(), c, types);
}

OracleResult CaseRunner::derived_answer(const RegisteredTarget& target, const Case& c,
                                        KernelReference::Bound bound) {
  OracleResult answer = run_oracle(contract_.op(), c, contract_.declared());
  if (!target.reference || !answer.validity().is_defined()) return answer;
  const Stopwatch stopwatch;
  observer_.set_in_reference(true);
  // A reference that is a kernel must get the case's own tensors.
  answer.expected = is_large(c) ? run_own_reference(*target.reference, without_enlargement(c),
                                                    answer.types, bound)
                                : run_own_reference(*target.reference, c, answer.types, bound);
  observer_.set_in_reference(false);
  // The time that the reference took counts as work. Short times count as 0, so that a search of a
  // cheap operator does not depend on timing and can be repeated from its seed.
  constexpr double work_per_second = 2e7;
  constexpr double min_counted_seconds = 0.05;
  call_.set_measured_work(stopwatch.seconds() < min_counted_seconds
                              ? 0
                              : static_cast<int64_t>(stopwatch.seconds() * work_per_second));
  return answer;
}

ExpectedBehavior CaseRunner::expect(const RegisteredTarget& target, const Case& c) {
  OracleResult answer = expected_for(target, c, KernelReference::Bound::measured);
  ExpectedBehavior expectation = behavior_of(answer);
  if (is_stretched(c))
    expectation.repeating =
        repeating_parts(target, c, answer).value_or(std::vector<RepeatingPart>());
  return expectation;
}

ExpectedBehavior CaseRunner::behavior_of(const OracleResult& answer) const {
  ExpectedBehavior expectation{
      .must_refuse = answer.validity().is_invalid(),
      .may_refuse = !answer.validity().is_defined(),
      .is_only_for_inference = !contract_.takes(answer.validity()),
      .types = {answer.types.begin(), answer.types.end()},
      .has_other_answers = answer.expected.also_allowed || answer.expected.check,
      .saved = {answer.expected.saved.begin(), answer.expected.saved.end()}};
  if (!answer.types.empty()) expectation.types.resize(contract_.output_count(answer.types.size()));
  for (const ExpectedTensor& output : answer.expected.outputs) {
    if (expectation.values.size() == expectation.types.size()) break;
    expectation.values.push_back(output.rounded());
    expectation.tolerances.push_back(tolerances_of(output, expectation.values.back()));
  }
  return expectation;
}

std::vector<Tensor> CaseRunner::outputs(const RegisteredTarget& target, const Case& c) {
  if (is_stretched(c)) return {};
  OracleResult answer = expected_for(target, c, KernelReference::Bound::unmeasured);
  const Run result = run({target, c, answer}, nan_poison);
  return {result.outputs.begin(), result.outputs.end()};
}

NativeCalls CaseRunner::write_native(const RegisteredTarget& target, const Case& c) {
  return call_.write_native(target, c, expected_for(target, c, KernelReference::Bound::unmeasured));
}

const Case& CaseRunner::as_called(const Trial& trial) const {
  if (trial.answer.expected.saved.empty()) return trial.c;
  if (!trial.with_saved)
    trial.with_saved = contract_.backward()->with_saved(trial.c, trial.answer.expected.saved);
  return *trial.with_saved;
}

CaseRunner::Run CaseRunner::run(const Trial& trial, std::uint16_t poison) {
  Run result{call_.run(trial.target, as_called(trial), trial.answer, poison)};
  if (result.ending.how == CallEnding::How::rejected && contract_.has_optional_view(trial.c))
    result.ending.how = CallEnding::How::declined;
  if (result.ending.how == CallEnding::How::returned && trial.answer.validity().is_defined()) {
    result.outputs = call_.read_outputs();
    if (trial.answer.expected.check) observer_.set_in_reference(true);
    result.differences = compare(trial.answer.expected, result.outputs);
    if (trial.answer.expected.check) observer_.set_in_reference(false);
    if (result.has_wrong_values() && trial.target.reference &&
        trial.target.reference->kernel != nullptr && !std::exchange(trial.is_measured, true)) {
      trial.answer = expected_for(trial.target, trial.c, KernelReference::Bound::measured);
      result.differences = compare(trial.answer.expected, result.outputs);
    }
  }
  return result;
}

void CaseRunner::judge_ending(const CallEnding& ending, const Validity& validity,
                              const char* subject, Verdict& verdict) const {
  using How = CallEnding::How;
  if (ending.how == How::failed) set_failure(verdict, {ending.kind, ending.message});
  if (ending.how == How::declined) {
    verdict.outcome = Outcome::unsupported;
    verdict.note = ending.message;
  }
  if (ending.how == How::rejected && validity.is_defined()) {
    set_failure(verdict,
                {.kind = FailureKind::rejected_valid,
                 .message = fmt::format("{} refused a valid case: {}", subject, ending.message),
                 .reason = ending.message});
  }
  if (ending.how == How::returned && validity.is_invalid()) {
    set_failure(verdict,
                {.kind = FailureKind::accepted_invalid,
                 .message = fmt::format("{} accepted an invalid case: {}", subject, validity.why),
                 .reason = validity.why});
  }
  if (verdict.has_failed()) set_sites(verdict.failure, ending.sites);
}

Verdict CaseRunner::run_case(const RegisteredTarget& target, const Case& c, Checks checks) {
  try {
    // Only the case's own tensors can be fitted tightly.
    Verdict verdict =
        is_stretched(c)
            ? judge_stretched(target, c)
            : judge(target, c, is_spread(c) ? std::min(checks, Checks::two_runs) : checks);
    if (!verdict.has_failed()) return verdict;
    for (const std::string& note : call_.notes()) verdict.failure.message += "; " + note;
    return verdict;
  } catch (const KernelReference::Fault& fault) {
    observer_.set_in_reference(false);
    return {Outcome::failed, fault.failure};
  }
}

Verdict CaseRunner::judge(const RegisteredTarget& target, const Case& c, Checks checks) {
  OracleResult answer = expected_for(target, c, KernelReference::Bound::unmeasured);
  const Trial trial{target, c, answer};
  Verdict verdict{.case_class = answer.validity().case_class,
                  .is_empty = has_empty_tensor(contract_, c, answer.types)};

  const bool is_taken = contract_.takes(answer.validity());
  if (target.inference && (is_taken || answer.shape_validity.is_invalid())) {
    // If the shapes are valid and only the values are not, shape inference may accept or refuse.
    const bool may_refuse = !answer.validity().is_defined() &&
                            (answer.shape_validity.is_defined() || target.inference->is_partial);
    judge_ending(call_.infer_shapes(target, c, answer),
                 may_refuse ? unspecified("") : answer.shape_validity, "shape inference", verdict);
    verdict.failure.is_in_shape_inference = verdict.has_failed();
    if (verdict.outcome != Outcome::passed || !is_taken) return verdict;
  }
  if (!is_taken) {
    verdict.outcome = Outcome::discarded;
    verdict.note = answer.validity().why;
    return verdict;
  }

  const Run first = run(trial, nan_poison);
  judge_ending(first.ending, answer.validity(), "the kernel", verdict);
  if (verdict.outcome != Outcome::passed || !answer.validity().is_defined()) return verdict;

  verdict.decided = first.differences.decided;
  verdict.undecided = first.differences.undecided;
  if (verdict.decided == 0 && verdict.undecided > 0) verdict.outcome = Outcome::undecided;
  if (!verdict.is_empty) verdict.evidence = first.differences.evidence;
  const auto fail_for = [&](const Run& wrong, std::uint16_t poison) {
    set_failure(verdict, explain(trial, wrong, poison));
    verdict.failure.error = wrong.differences.error;
    verdict.failure.wrong_elements = wrong.differences.wrong;
  };
  if (first.has_wrong_values()) {
    fail_for(first, nan_poison);
  } else if (checks != Checks::single_run) {
    const Run second = run(trial, finite_poison);
    judge_ending(second.ending, answer.validity(), "on a second call, the kernel", verdict);
    if (second.has_wrong_values()) fail_for(second, finite_poison);
    if (verdict.has_failed() || checks != Checks::all) return verdict;
    if (std::optional<Failure> failure =
            tight_runs_.sample(target, as_called(trial), answer, call_))
      set_failure(verdict, std::move(*failure));
  }
  return verdict;
}

// Runs the case again to tell a plain wrong value from an element that was never written, or from
// one that changes between runs.
Failure CaseRunner::explain(const Trial& trial, const Run& wrong, std::uint16_t poison) {
  const int index = wrong.differences.output;
  const int64_t position = wrong.differences.first_wrong;
  const Tensor& output = wrong.outputs[index];
  const Name name = contract_.output_name(index);
  const std::string difference =
      describe(wrong.differences, trial.answer.expected, wrong.outputs, name);
  // A property may hold for many answers, so a second run would say nothing about the first.
  if (wrong.differences.broken_property)
    return {.kind = FailureKind::wrong_value,
            .message = difference,
            .reason = *wrong.differences.broken_property};
  const auto repeats = [&](const Run& again) {
    return again.has_wrong_values() &&
           agree(output, again.outputs[index], trial.answer.expected.outputs[index], position);
  };

  // Finds the line whose unset values the wrong element depends on, by changing one line's at a
  // time.
  const auto blaming_a_source = [&](Failure failure) {
    for (const UnsetSource& source : std::vector(call_.unset_sources())) {
      call_.suspect(source.site);
      const bool matters = !repeats(run(trial, poison));
      call_.suspect(std::nullopt);
      if (!matters) continue;
      failure.message = fmt::format("the result depends on {}: {}", source.description, difference);
      set_sites(failure, {&source.site, 1});
      if (source.is_usually_zero) {
        // Relying on those zeros may be accepted, and must then excuse no other wrong value.
        call_.assume_zeros(true);
        const bool is_still_wrong = run(trial, poison).has_wrong_values();
        call_.assume_zeros(false);
        failure.reason = is_still_wrong ? "it is wrong even with 0 there" : "it relies on 0 there";
        failure.message += "; " + failure.reason;
      }
      break;
    }
    return failure;
  };

  const Run other = run(trial, other_poison(poison));
  if (!other.outputs.empty() && is_poison(output, position, poison) &&
      is_poison(other.outputs[index], position, other_poison(poison))) {
    return {FailureKind::unwritten,
            fmt::format("{} was never written; {}", describe_element(name, output.shape, position),
                        describe_wrong(wrong.differences.wrong, output.size()))};
  }
  if (repeats(other)) {
    const std::string note =
        near_miss_note(contract_, trial.c, trial.answer.expected, wrong.differences, wrong.outputs);
    return {classify_wrong_values(trial, wrong.differences.error), difference + note};
  }
  // The same poison is tried twice, because a kernel that alternates between two results would
  // repeat itself on every second call.
  if (repeats(run(trial, poison)) && repeats(run(trial, poison)) &&
      !repeats(run(trial, other_poison(poison)))) {
    return blaming_a_source({FailureKind::unwritten,
                             fmt::format("the result depends on what {} held before the call: {}",
                                         name.view(), difference)});
  }
  return {FailureKind::nondeterministic, "the same case gives different answers: " + difference};
}

// Chooses between wrong-value, precision and special-value, by whether the kernel is still wrong on
// simpler inputs.
FailureKind CaseRunner::classify_wrong_values(const Trial& trial, double error) {
  const auto is_wrong_with = [&](const ValueEdit& edit, double min_error) {
    const Case edited = with_floats_edited(contract_, trial.c, edit);
    OracleResult answer = expected_for(trial.target, edited, KernelReference::Bound::unmeasured);
    if (!answer.validity().is_defined()) return false;
    const Run again = run({trial.target, edited, answer}, nan_poison);
    return again.has_wrong_values() && again.differences.error >= min_error;
  };
  // A minor rounding error on simple values does not explain a severe error on hard ones.
  const auto is_as_wrong_with = [&](const ValueEdit& edit) {
    return is_wrong_with(edit, error >= min_severe_error ? min_severe_error : 0);
  };
  if (has_only_simple_floats(trial.c) || std::ranges::any_of(simplifying_edits(), is_as_wrong_with))
    return FailureKind::wrong_value;
  const bool is_finite = std::ranges::all_of(
      trial.c.inputs, [](const auto& input) { return !input || input->is_finite(); });
  if (!is_finite && !is_wrong_with(made_finite, 0)) return FailureKind::special_value;
  return contract_.op().computes_values && is_float(trial.answer.types.front().dtype)
             ? FailureKind::precision
             : FailureKind::wrong_value;
}

}  // namespace shapefuzz
