#include "reports/text.hpp"

#include "core/error.hpp"
#include "core/process.hpp"

namespace shapefuzz {
namespace {

constexpr int64_t most_listed_values = 12;

std::string values_text(const Tensor& tensor) {
  if (tensor.size() == 0) return "";
  if (tensor.size() > 1 && tensor.is_uniform()) return ", all " + tensor.element_text(0);
  std::vector<std::string> parts;
  if (tensor.size() > most_listed_values) {
    for (int64_t position = 0; position < tensor.size() && parts.size() <= 4; ++position) {
      if (tensor.real(position) != 0)
        parts.push_back(fmt::format("{} at {}", tensor.element_text(position),
                                    to_text(index_at(position, tensor.shape))));
    }
    if (!parts.empty() && parts.size() <= 4) return ", all 0 but " + join(parts);
    parts.clear();
  }
  for (int64_t position = 0; position < std::min(tensor.size(), most_listed_values); ++position)
    parts.push_back(tensor.element_text(position));
  if (tensor.size() > most_listed_values) parts.emplace_back("...");
  return tensor.rank() == 0 ? " = " + parts[0] : " = [" + join(parts) + "]";
}

std::string input_text(const Finding& finding, std::size_t position) {
  const Tensor& tensor = finding.smallest.input(position);
  std::string text = tensor_text(finding.names.inputs[position], tensor);
  if (!tensor.is_dense()) text += ", strides " + to_text(tensor.layout.strides);
  if (tensor.layout.offset != 0) text += fmt::format(", offset {}", tensor.layout.offset);
  const std::string& before = finding.shrunk_from[position];
  return before.empty() || before == to_text(tensor)
             ? text
             : fmt::format("{:<35}   shrunk from {}", text, before);
}

std::string frame_text(const Frame& frame) {
  if (frame.line == 0)
    return fmt::format("{} ({})", frame.function, Path(frame.file).filename().string());
  // The body of a SHAPEFUZZ_KERNEL goes by the kernel's name.
  constexpr std::string_view prefix = "shapefuzz_kernel_";
  return fmt::format("{}:{} in {}", short_path(frame.file), frame.line,
                     frame.function.substr(frame.function.starts_with(prefix) ? prefix.size() : 0));
}

std::string percent(int64_t part, int64_t whole) {
  const double share =
      100 * static_cast<double>(part) / static_cast<double>(std::max<int64_t>(whole, 1));
  return part == 0 ? "-" : share < 1 ? "<1%" : fmt::format("{:.0f}%", share);
}

std::string table_text(const std::vector<TargetSummary>& targets) {
  std::size_t width = 6;
  for (const TargetSummary& target : targets) width = std::max(width, target.name.size());
  constexpr const char* row = "{:<{}} {:>11} {:>14} {:>6} {:>6} {:>8} {:>12} {:>12} {:>10}\n";
  std::string text = fmt::format(row, "target", width, "cases", "elements", "valid", "empty",
                                 "invalid", "unspecified", "unsupported", "undecided");
  for (const TargetSummary& target : targets) {
    const Tally& tally = target.tally;
    const int64_t run = tally.cases + tally.unsupported + tally.undecided;
    text += fmt::format(
        row, target.name, width, with_commas(tally.cases), with_commas(tally.elements),
        percent(tally.cases - tally.invalid - tally.unspecified, run), percent(tally.empty, run),
        percent(tally.invalid, run), percent(tally.unspecified, run),
        percent(tally.unsupported, run), percent(tally.undecided, run));
  }
  return text;
}

}  // namespace

std::string tensor_text(const std::string& name, const Tensor& tensor) {
  return fmt::format("{}: {}{}", name, to_text(tensor), values_text(tensor));
}

std::string with_commas(int64_t number) {
  std::string digits = std::to_string(number);
  for (auto at = static_cast<int>(digits.size()) - 3; at > 0; at -= 3) digits.insert(at, ",");
  return digits;
}

std::string counted(int64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : "s");
}

std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' ' || letter == 0x7f; }, ' ');
  return text;
}

std::string short_path(const Path& path) {
  const Path relative = path.lexically_relative(std::filesystem::current_path());
  return path.is_relative() || relative.empty() || *relative.begin() == ".." ? path : relative;
}

std::string failure_text(const Failure& failure) {
  std::string text = fmt::format("  {}\n", printable(failure.message));
  if (failure.site) text += fmt::format("  at {}\n", printable(frame_text(*failure.site)));
  if (!failure.source_line.empty())
    text += fmt::format("    {}\n", printable(failure.source_line.substr(0, 200)));
  if (failure.other_site)
    text += fmt::format("  and at {}\n", printable(frame_text(*failure.other_site)));
  if (failure.kind == FailureKind::race && failure.other_site)
    text += "  if the race is meant, mark either line with // shapefuzz: allow-race\n";
  return text;
}

std::string inputs_text(const Finding& finding) {
  const Case& c = finding.smallest;
  std::string text =
      "  " + finding.call +
      (c.earlier.empty()
           ? ""
           : ", after " + counted(static_cast<int64_t>(c.earlier.size()), "earlier call")) +
      "\n";
  for (std::size_t position = 0; position < c.inputs.size(); ++position) {
    const bool is_in_call =
        !finding.names.parameters[position].empty() &&
        finding.call.find(finding.names.parameters[position] + "=") != std::string::npos;
    if (c.has_input(position) && !is_in_call) text += "  " + input_text(finding, position) + "\n";
  }
  return text;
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

std::string replays_text(const Finding& finding) {
  return fmt::format("{}replays {} of {}",
                     finding.failed_replays < finding.replays ? "flaky: " : "",
                     finding.failed_replays, finding.replays);
}

std::string replay_command(const Finding& finding, const Path& case_file) {
  Command replay = {"shapefuzz", "replay", case_file, "--on"};
  replay.insert(replay.end(), finding.replay_arguments.begin(), finding.replay_arguments.end());
  return shell_text(replay);
}

std::string finding_text(const Finding& finding, const Path& out) {
  std::string text =
      fmt::format("{} {}  {}  ({})\n{}{}", finding.is_known ? "KNOWN" : "FAIL", finding.target,
                  name_of(finding.failure.kind), replays_text(finding), inputs_text(finding),
                  failure_text(finding.failure));
  for (const Failure& failure : finding.also)
    text +=
        fmt::format("  also shows as {}: {}\n", name_of(failure.kind), printable(failure.message));
  return text + rule_text(finding) + "  " + replay_command(finding, out / finding.case_path()) +
         "\n";
}

std::string summary_text(const RunResults& results) {
  std::string text = table_text(results.targets);
  Tally total;
  for (const TargetSummary& target : results.targets) {
    total += target.tally;
    if (!target.unreached.empty() && target.error.empty())
      text += fmt::format("{} never had: {}\n", target.name, join(target.unreached));
  }
  for (const Finding& finding : results.fixed)
    text += fmt::format("FIXED {}: its case now passes, and the search did not meet it\n",
                        printable(finding.id));
  const int64_t known = std::ranges::count_if(results.findings, &Finding::is_known);
  const int64_t fresh = static_cast<int64_t>(results.findings.size()) - known;
  return text + fmt::format("{}{}; {} of {} checked\n",
                            fresh == 0 ? "no new findings" : counted(fresh, "new finding"),
                            known == 0 ? "" : fmt::format(", {} known", known),
                            counted(total.cases, "case"),
                            counted(static_cast<int64_t>(results.targets.size()), "target"));
}

}  // namespace shapefuzz
