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
  std::string text =
      fmt::format("{}: {}{}", finding.input_names[position], to_text(tensor), values_text(tensor));
  if (!tensor.is_dense()) text += ", strides " + to_text(tensor.layout.strides);
  if (tensor.layout.offset != 0) text += fmt::format(", offset {}", tensor.layout.offset);
  const std::string& before = finding.shrunk_from[position];
  return before.empty() || before == to_text(tensor)
             ? text
             : fmt::format("{:<35}   shrunk from {}", text, before);
}

std::string call_text(const Case& c) {
  std::vector<std::string> attributes;
  for (const auto& [name, value] : c.attrs)
    attributes.push_back(fmt::format("{}={}", name.view(), to_text(value)));
  std::vector<std::string> symbols;
  for (const auto& [name, value] : c.symbols)
    symbols.push_back(fmt::format("{} = {}", name.view(), value));
  std::string text = c.op.str() + (attributes.empty() ? "" : "(" + join(attributes) + ")");
  if (!symbols.empty()) text += " with " + join(symbols);
  if (c.variant(in_place_variant) != 0) text += ", in place";
  if (!c.earlier.empty())
    text += ", after " + counted(static_cast<int64_t>(c.earlier.size()), "earlier call");
  return text;
}

std::string frame_text(const Frame& frame) {
  if (frame.line == 0)
    return fmt::format("{} ({})", frame.function, Path(frame.file).filename().string());
  return fmt::format("{}:{} in {}", short_path(frame.file), frame.line, frame.function);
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
  return text;
}

std::string finding_text(const Finding& finding, const Path& out) {
  std::string text =
      fmt::format("{} {}  {}  ({}replays {} of {})\n  {}\n", finding.is_known ? "KNOWN" : "FAIL",
                  finding.target, name_of(finding.failure.kind),
                  finding.failed_replays < finding.replays ? "flaky: " : "", finding.failed_replays,
                  finding.replays, call_text(finding.smallest));
  for (std::size_t position = 0; position < finding.smallest.inputs.size(); ++position) {
    if (finding.smallest.has_input(position)) text += "  " + input_text(finding, position) + "\n";
  }
  text += failure_text(finding.failure);
  if (finding.rule) {
    const std::string rule = finding.rule->text();
    text += rule == "always" ? "  fails on every case tried\n" : "  fails when  " + rule + "\n";
  } else {
    text += "  no simple rule says when it fails\n";
  }
  Command replay = {"shapefuzz", "replay", out / finding.case_path(), "--on"};
  replay.insert(replay.end(), finding.replay_arguments.begin(), finding.replay_arguments.end());
  return text + "  " + shell_text(replay) + "\n";
}

std::string summary_text(const RunResults& results) {
  std::string text = table_text(results.targets);
  Tally total;
  for (const TargetSummary& target : results.targets) {
    total += target.tally;
    if (!target.unreached.empty() && target.error.empty())
      text += fmt::format("{} never had: {}\n", target.name, join(target.unreached));
  }
  const int64_t known = std::ranges::count_if(results.findings, &Finding::is_known);
  const int64_t fresh = static_cast<int64_t>(results.findings.size()) - known;
  return text + fmt::format("{}{}; {} of {} checked\n",
                            fresh == 0 ? "no new findings" : counted(fresh, "new finding"),
                            known == 0 ? "" : fmt::format(", {} known", known),
                            counted(total.cases, "case"),
                            counted(static_cast<int64_t>(results.targets.size()), "target"));
}

}  // namespace shapefuzz
