#include "reports/terminal/run_summary.hpp"

#include <fmt/core.h>

#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

std::string table_text(const std::vector<TargetSummary>& targets) {
  std::size_t width = 6;
  for (const TargetSummary& target : targets) width = std::max(width, target.name.size());
  constexpr const char* row =
      "{:<{}} {:>11} {:>14} {:>14} {:>6} {:>6} {:>8} {:>12} {:>12} {:>10}\n";
  std::string text = fmt::format(row, "target", width, "cases", "elements", "evidence", "valid",
                                 "empty", "invalid", "unspecified", "unsupported", "undecided");
  for (const TargetSummary& target : targets) {
    const Tally& tally = target.tally;
    text += fmt::format(row, target.name, width, with_commas(tally.cases),
                        with_commas(tally.elements), with_commas(tally.evidence),
                        share_of(tally.cases - tally.invalid - tally.unspecified, tally),
                        share_of(tally.empty, tally), share_of(tally.invalid, tally),
                        share_of(tally.unspecified, tally), share_of(tally.unsupported, tally),
                        share_of(tally.undecided, tally));
  }
  return text;
}

}  // namespace

std::string share_of(int64_t part, const Tally& tally) {
  const int64_t run = std::max<int64_t>(tally.cases + tally.unsupported + tally.undecided, 1);
  const double share = 100 * static_cast<double>(part) / static_cast<double>(run);
  return part == 0 ? "-" : share < 1 ? "<1%" : fmt::format("{:.0f}%", share);
}

std::string reach_text(const TargetSummary& target) {
  std::vector<std::string> sizes;
  sizes.reserve(target.largest.size());
  for (const auto& [name, size] : target.largest)
    sizes.push_back(fmt::format("{} = {}", name, size));
  std::vector<std::string> parts;
  if (!sizes.empty()) parts.push_back("checked up to " + join(sizes));
  for (const bool is_checked : {true, false}) {
    std::vector<std::string> typical;
    for (const auto& [size, has_been] : target.typical) {
      if (has_been == is_checked) typical.push_back("(" + size + ")");
    }
    if (!typical.empty())
      parts.push_back((is_checked ? "typical sizes checked: " : "typical sizes not checked: ") +
                      join(typical, " "));
  }
  if (!target.unreached.empty()) parts.push_back("not checked where " + join(target.unreached));
  return join(parts, "; ");
}

std::string headline(const RunResults& results) {
  std::vector<std::string> parts;
  const auto count_of = [&](std::string_view status) {
    return std::ranges::count_if(
        results.findings, [&](const Finding& finding) { return finding.status() == status; });
  };
  parts.push_back(count_of("new") == 0 ? "no new findings"
                                       : counted(count_of("new"), "new finding"));
  for (const char* status : {"regressed", "known"}) {
    if (count_of(status) > 0)
      parts.push_back(fmt::format("{} {}", with_commas(count_of(status)), status));
  }
  if (!results.fixed.empty()) parts.push_back(fmt::format("{} fixed", results.fixed.size()));
  int64_t cases = 0;
  for (const TargetSummary& target : results.targets) cases += target.tally.cases;
  return fmt::format("{}; {} of {} checked", join(parts), counted(cases, "case"),
                     counted(std::ssize(results.targets), "target"));
}

std::string summary_text(const RunResults& results) {
  std::string text = table_text(results.targets);
  for (const TargetSummary& target : results.targets) {
    if (const std::string reach = reach_text(target); !reach.empty() && target.error.empty())
      text += fmt::format("{} {}\n", target.name, reach);
  }
  for (const Finding& finding : results.fixed)
    text += fmt::format("FIXED {}: its case now passes, and the search did not meet it\n",
                        printable(finding.id));
  for (const std::string& loss : results.losses()) text += loss + "\n";
  return text + headline(results) + "\n";
}

}  // namespace shapefuzz
