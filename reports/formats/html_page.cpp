// Assembles report.html from its sections. The page is one file that loads nothing, and it needs
// JavaScript only to filter the findings.

#include <set>

#include <fmt/format.h>

#include "reports/formats/html_sections.hpp"
#include "reports/formats/markup.hpp"
#include "reports/terminal/run_summary.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {

using namespace fmt::literals;

std::string html::anchor_of(const std::string& target) { return "t-" + percent_encoded(target); }

std::string html::list_of(const std::vector<std::string>& items) {
  return items.empty() ? "" : "<ul><li>" + join(items, "</li>\n<li>") + "</li></ul>\n";
}

namespace {

// Says when and on what the runs were made. Of many shards, only the first few values are given.
std::string origin_of(const std::vector<RunRecord>& runs) {
  constexpr std::size_t max_values = 3;
  std::vector<std::string> parts;
  for (const auto& [label, field] :
       {std::pair{"Started", &RunRecord::started}, std::pair{"Commit", &RunRecord::commit},
        std::pair{"Seed", &RunRecord::seed}}) {
    std::set<std::string> distinct;
    for (const RunRecord& run : runs) distinct.insert(escaped(run.*field));
    distinct.erase("");
    std::vector<std::string> values(distinct.begin(), distinct.end());
    if (values.size() > max_values) {
      values.resize(max_values);
      values.emplace_back("and more");
    }
    if (!values.empty()) parts.push_back(fmt::format("{}: {}.", label, join(values)));
  }
  return parts.empty() ? ""
                       : fmt::format("<p id=\"origin\" class=\"faint\">{}</p>\n", join(parts, " "));
}

}  // namespace

std::string html_page(const RunResults& results, const Path& out) {
  std::vector<std::string> problems = results.losses();
  for (const TargetSummary& target : results.targets) {
    if (!target.error.empty())
      problems.push_back(
          fmt::format("<code>{}</code>: {}", escaped(target.name), escaped(target.error)));
  }
  struct Section {
    const char* id;
    const char* title;
    std::string content;
  };
  std::string links;
  std::string sections = origin_of(results.runs);
  for (const auto& [id, title, content] : std::initializer_list<Section>{
           {"not-done", "Not done", html::list_of(problems)},
           {"findings", "Findings", html::findings_section(results, out)},
           {"grid", "Backends and operators", html::grid_section(results)},
           {"targets", "Coverage over time", html::targets_section(results)},
           {"lines", "Line coverage", html::lines_section(results)},
           {"gaps", "Never exercised", html::gaps_section(results)}}) {
    if (content.empty()) continue;
    links += fmt::format("<a href=\"#{}\">{}</a>\n", id, title);
    sections += fmt::format("<section id=\"{}\">\n<h2>{}</h2>\n{}</section>\n", id, title, content);
  }
  const char* colour = results.has_something_new() ? "red" : problems.empty() ? "green" : "amber";
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>shapefuzz: {headline}</title>
<style>{style}</style>
</head>
<body>
<header class="{colour}"><h1>shapefuzz</h1><p>{headline}</p></header>
<nav aria-label="Sections">
{links}</nav>
<main>
{sections}</main>
<script>{script}</script>
</body>
</html>
)",
                     "headline"_a = headline(results), "style"_a = html::style, "colour"_a = colour,
                     "links"_a = links, "sections"_a = sections, "script"_a = html::script);
}

}  // namespace shapefuzz
