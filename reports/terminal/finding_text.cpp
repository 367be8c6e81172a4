#include "reports/terminal/finding_text.hpp"

#include <fmt/core.h>

#include "support/os/process.hpp"
#include "support/os/repository.hpp"
#include "support/text/colour.hpp"
#include "support/text/shell_text.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

// These limits keep each line of a finding short enough to read in a terminal.
constexpr std::size_t max_listed_nonzeros = 4;
constexpr std::size_t max_source_line_bytes = 200;

// Returns " = [1, 2]" for a short tensor. A uniform or nearly all-zero one is described, and any
// other is cut short.
std::string values_text(const Tensor& tensor, Listed listed) {
  const auto max_listed_values = static_cast<int64_t>(listed);
  if (tensor.size() == 0) return "";
  if (tensor.size() > 1 && tensor.is_uniform()) return ", all " + tensor.element_text(0);
  std::vector<std::string> parts;
  if (tensor.size() > static_cast<int64_t>(Listed::few)) {
    for (int64_t position = 0; position < tensor.size() && parts.size() <= max_listed_nonzeros;
         ++position) {
      if (tensor.real(position) != 0)
        parts.push_back(fmt::format("{} at {}", tensor.element_text(position),
                                    to_text(index_at(position, tensor.shape))));
    }
    if (!parts.empty() && parts.size() <= max_listed_nonzeros) return ", all 0 but " + join(parts);
    parts.clear();
  }
  for (int64_t position = 0; position < std::min(tensor.size(), max_listed_values); ++position)
    parts.push_back(tensor.element_text(position));
  if (tensor.size() > max_listed_values) parts.emplace_back("...");
  return tensor.rank() == 0 ? " = " + parts[0] : " = [" + join(parts) + "]";
}

std::string input_text(const Finding& finding, std::size_t position, Listed listed) {
  const Tensor& tensor = finding.smallest.input(position);
  // These lists may be short or empty in a finding that was read from a file.
  const auto entry_of = [&](const std::vector<std::string>& list) {
    return position < list.size() ? list[position] : "";
  };
  const std::string name = entry_of(finding.names.inputs);
  std::string text =
      tensor_text(name.empty() ? fmt::format("input {}", position) : name, tensor, listed);
  if (tensor.layout.strides.rank() > 0) text += ", strides " + to_text(tensor.layout.strides);
  if (tensor.layout.offset != 0) text += fmt::format(", offset {}", tensor.layout.offset);
  const std::string before = entry_of(finding.shrunk_from);
  return listed == Listed::many || before.empty() || before == to_text(tensor)
             ? text
             : fmt::format("{:<35}   shrunk from {}", text, before);
}

std::string frame_text(const Frame& frame) {
  if (frame.line == 0)
    return fmt::format("{} ({})", frame.function, Path(frame.file).filename().string());
  // The function that SHAPEFUZZ_KERNEL defines is shown under the kernel's name.
  constexpr std::string_view prefix = "shapefuzz_kernel_";
  return fmt::format(
      "{}:{} in {}", relative_if_inside(frame.file, std::filesystem::current_path()).string(),
      frame.line, frame.function.substr(frame.function.starts_with(prefix) ? prefix.size() : 0));
}

std::string replays_text(const Finding& finding) {
  return fmt::format("{}replays {} of {}", finding.is_flaky() ? "flaky: " : "",
                     finding.failed_replays, finding.replays);
}

}  // namespace

const char* symptom_of(FailureKind kind) {
  switch (kind) {
    case FailureKind::memory: return "accesses memory that it should not";
    case FailureKind::crash: return "crashes";
    case FailureKind::undefined: return "has undefined behaviour";
    case FailureKind::race: return "has a race";
    case FailureKind::launch: return "makes an invalid launch";
    case FailureKind::hang: return "hangs";
    case FailureKind::wrong_shape: return "gives a wrong shape";
    case FailureKind::unwritten: return "leaves its output unwritten";
    case FailureKind::input_changed: return "changes its input";
    case FailureKind::nondeterministic: return "gives different answers to one input";
    case FailureKind::rejected_valid: return "refuses a valid input";
    case FailureKind::accepted_invalid: return "accepts an invalid input";
    case FailureKind::leak: return "leaks memory";
    case FailureKind::precision: return "loses precision";
    case FailureKind::special_value: return "mishandles NaN or infinity";
    case FailureKind::wrong_value: return "gives wrong values";
  }
}

std::string tensor_text(const std::string& name, const Tensor& tensor, Listed listed) {
  return fmt::format("{}: {}{}", name, to_text(tensor), values_text(tensor, listed));
}

std::string failure_text(const Failure& failure) {
  std::string text = fmt::format("  {}\n", printable(failure.message));
  if (failure.site) text += fmt::format("  at {}\n", printable(frame_text(*failure.site)));
  if (!failure.source_line.empty())
    text +=
        fmt::format("    {}\n", printable(failure.source_line.substr(0, max_source_line_bytes)));
  if (failure.caller)
    text += fmt::format("  called from {}\n", printable(frame_text(*failure.caller)));
  if (failure.other_site)
    text += fmt::format("  and at {}\n", printable(frame_text(*failure.other_site)));

  return text;
}

std::string inputs_text(const Finding& finding, Listed listed) {
  const Case& c = finding.smallest;
  std::string text =
      "  " + (finding.call.empty() ? c.op.str() : finding.call) +
      (c.earlier.empty()
           ? ""
           : ", after " + counted(static_cast<int64_t>(c.earlier.size()), "earlier call")) +
      "\n";
  for (std::size_t position = 0; position < c.inputs.size(); ++position) {
    const bool is_in_call =
        position < finding.names.is_in_call.size() && finding.names.is_in_call[position];
    if (c.has_input(position) && !is_in_call)
      text += "  " + input_text(finding, position, listed) + "\n";
  }
  return text;
}

std::optional<std::string> condition_of(const Finding& finding) {
  if (!finding.rule || finding.rule->is_always()) return std::nullopt;
  return finding.rule->text();
}

std::string rule_text(const Finding& finding) {
  if (!finding.rule) return "  no simple rule says when it fails\n";
  const RuleCheck& check = finding.rule_check;
  if (finding.rule->is_always())
    return fmt::format("  fails on {} of {} tried\n", check.failing_inside,
                       counted(check.inside, "fresh case"));
  return fmt::format("  fails {}when  {}\n    on fresh cases: {} of {} inside, {} of {} outside\n",
                     check.mostly_fails() ? "" : "only ", printable(finding.rule->text()),
                     check.failing_inside, check.inside, check.failing_outside, check.outside);
}

std::string replay_command(const Finding& finding, const Path& case_file) {
  Command replay = {"shapefuzz", "replay", case_file, "--on"};
  replay.insert(replay.end(), finding.replay_arguments.begin(), finding.replay_arguments.end());
  return shell_text(with_relative_paths(replay));
}

std::string evidence_text(const Finding& finding) {
  std::string text =
      (finding.smallest.op.empty() ? "" : inputs_text(finding)) + failure_text(finding.failure);
  // Only the simulators honour this mark, so it is not suggested for ThreadSanitizer's races.
  if (finding.failure.kind == FailureKind::race && finding.failure.other_site &&
      finding.sanitizer.empty())
    text += fmt::format("  if the race is meant, mark either line with {} shapefuzz: allow-race\n",
                        finding.failure.other_site->file.ends_with(".py") ? "#" : "//");
  for (const Failure& failure : finding.also)
    text +=
        fmt::format("  also shows as {}: {}\n", name_of(failure.kind), printable(failure.message));
  if (!finding.why_accepted.empty())
    text += fmt::format("  accepted: {}\n", printable(finding.why_accepted));
  return text + rule_text(finding);
}

std::string scopes_text(const Finding& finding) {
  std::string text;
  for (const Scope& scope : finding.scopes) {
    const Failure& symptom = scope.symptom;
    text += fmt::format("  {}", name_of(symptom.kind));
    if (symptom.has_source_site()) text += " in " + printable(symptom.site->function);
    if (symptom.error > 0 && symptom.error < 1)
      text += fmt::format(" by up to {:.2g} of the largest value", symptom.error);
    text += scope.region.is_always() ? ", on any case\n"
                                     : ", when " + printable(scope.region.text()) + "\n";
  }
  if (finding.baseline.empty()) return text;
  return text + fmt::format("  as long as {} do no worse than now\n",
                            counted(std::ssize(finding.baseline), "stored case"));
}

std::string first_seen_text(const Finding& finding) {
  constexpr std::size_t max_message_bytes = 120;
  return fmt::format("{} {} {}: {}\n", coloured("FOUND", Colour::red), finding.target,
                     name_of(finding.failure.kind),
                     printable(finding.failure.message.substr(0, max_message_bytes)));
}

std::string finding_text(const Finding& finding, const Path& out) {
  return fmt::format(
      "{} {}  {}  ({}{})\n{}  {}\n",
      finding.is_known ? coloured("KNOWN", Colour::yellow) : coloured("FAIL", Colour::red),
      finding.target, name_of(finding.failure.kind), finding.is_regressed ? "regressed; " : "",
      replays_text(finding), evidence_text(finding),
      replay_command(finding, out / finding.case_path()));
}

}  // namespace shapefuzz
