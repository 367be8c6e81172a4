// Writes the sections of report.html that say what was checked and what was not.

#include <map>
#include <set>

#include <fmt/format.h>

#include "reports/formats/html_sections.hpp"
#include "reports/formats/markup.hpp"
#include "reports/formats/pictures.hpp"
#include "reports/terminal/run_summary.hpp"
#include "support/text/words.hpp"

namespace shapefuzz::html {
namespace {

using namespace fmt::literals;

// Returns a table, or "" if there are no rows. The table can take focus, so that the arrow keys can
// scroll it. `headings` and `rows` must already be escaped.
std::string table(const char* label, const std::vector<std::string>& headings,
                  const std::string& rows) {
  if (rows.empty()) return "";
  return fmt::format(
      R"(<div class="wide" tabindex="0" role="region" aria-label="{label}"><table>
<tr><th scope="col">{headings}</th></tr>
{rows}</table></div>
)",
      "label"_a = label, "headings"_a = join(headings, R"(</th><th scope="col">)"),
      "rows"_a = rows);
}

std::string row(const std::string& heading, const std::vector<std::string>& cells) {
  return fmt::format("<tr><th scope=\"row\">{}</th><td>{}</td></tr>\n", escaped(heading),
                     join(cells, "</td><td>"));
}

// Sums up the targets of one backend and operator, for one cell of the grid.
struct Cell {
  int64_t cases = 0;
  int new_findings = 0;
  int known = 0;
  bool has_error = false;
  std::string target_with_findings;

  std::string text() const {
    std::vector<std::string> parts;
    if (new_findings > 0) parts.push_back(fmt::format("{} new", new_findings));
    if (known > 0) parts.push_back(fmt::format("{} known", known));
    if (has_error || cases == 0) parts.emplace_back("not done");
    if (parts.empty()) return "<span class=\"green\">passed</span>";
    if (new_findings + known == 0) return R"(<a class="amber" href="#not-done">not done</a>)";
    return fmt::format(R"(<a class="{}" href="#{}">{}</a>)", new_findings > 0 ? "new" : "known",
                       anchor_of(target_with_findings), join(parts));
  }
};

}  // namespace

std::string grid_section(const RunResults& results) {
  std::set<std::string> backends;
  std::map<std::string, std::map<std::string, Cell>> by_operator;
  std::map<std::string, Cell*> by_target;
  for (const TargetSummary& target : results.targets) {
    const std::size_t dot = target.name.find('.');
    const std::string backend =
        *backends.insert(dot == std::string::npos ? "your kernels" : target.name.substr(0, dot))
             .first;
    Cell& cell = by_operator[target.op.empty() ? target.name.substr(dot + 1) : target.op][backend];
    cell.cases += target.tally.cases;
    cell.has_error |= !target.error.empty();
    by_target[target.name] = &cell;
  }
  for (const Finding* finding : new_findings_first(results)) {
    if (!by_target.contains(finding->target)) continue;
    Cell& cell = *by_target[finding->target];
    ++(finding->is_known ? cell.known : cell.new_findings);
    if (cell.target_with_findings.empty()) cell.target_with_findings = finding->target;
  }

  std::vector<std::string> headings = {"Operator"};
  for (const std::string& backend : backends) headings.push_back(escaped(backend));
  std::string rows;
  for (const auto& [op, cells] : by_operator) {
    std::vector<std::string> texts;
    texts.reserve(backends.size());
    for (const std::string& backend : backends)
      texts.push_back(cells.contains(backend) ? cells.at(backend).text() : "");
    rows += row(op, texts);
  }
  return table("Backends and operators", headings, rows);
}

std::string targets_section(const RunResults& results) {
  std::string rows;
  for (const TargetSummary& target : results.targets) {
    const Tally& tally = target.tally;
    const bool has_curve = !target.coverage.empty();
    rows +=
        row(target.name, {coverage_picture(target.coverage),
                          has_curve ? with_commas(target.coverage.back().edges) : "",
                          has_curve ? fmt::format("{:.1f}", target.coverage.back().seconds) : "",
                          with_commas(tally.cases), with_commas(tally.elements),
                          escaped(share_of(tally.unsupported, tally)),
                          escaped(share_of(tally.undecided, tally))});
  }
  if (rows.empty()) return "";
  return "<p class=\"faint\">A prebuilt library shows no edges of its code, so kinds of case are counted in their place.</p>\n" +
         table("Coverage over time",
               {"Target", "Edges, by time searched", "Edges", "Seconds", "Cases", "Elements",
                "Unsupported", "Undecided"},
               rows);
}

std::string lines_section(const RunResults& results) {
  std::string text;
  for (const FileCoverage& file : results.line_coverage) {
    const int64_t run = file.lines - std::ssize(file.missed);
    const std::string heading = fmt::format(
        R"(<span class="status">{percent}%</span> <code>{file}</code> <span class="faint">{run} of {lines} lines were run</span>)",
        "percent"_a = 100 * run / std::max(file.lines, 1), "file"_a = escaped(file.file),
        "run"_a = run, "lines"_a = file.lines);
    std::string missed = file.missed.empty() ? "Every line was run." : "Never run:";
    for (const FileCoverage::Line& line : file.missed)
      missed += fmt::format("\n{:>5}  {}", line.number, line.text);
    text += fmt::format("<details><summary>{}</summary><pre>{}</pre></details>\n", heading,
                        escaped(missed));
  }
  return text;
}

std::string gaps_section(const RunResults& results) {
  std::vector<std::string> gaps;
  for (const TargetSummary& target : results.targets) {
    if (const std::string reach = reach_text(target); !reach.empty())
      gaps.push_back(fmt::format("<code>{}</code> {}", escaped(target.name), escaped(reach)));
  }
  for (const FileCoverage& file : results.line_coverage) {
    if (!file.missed.empty())
      gaps.push_back(fmt::format("<a href=\"#lines\">{}</a> of <code>{}</code>",
                                 counted(std::ssize(file.missed), "line"), escaped(file.file)));
  }
  if (!results.not_checked.empty())
    gaps.push_back(counted(std::ssize(results.not_checked), "earlier finding") +
                   " that this run could not check");
  if (results.targets.empty()) gaps.emplace_back("No target was searched.");
  return gaps.empty() ? "<p>Every edge that the signatures allow was reached.</p>\n"
                      : list_of(gaps);
}

}  // namespace shapefuzz::html
