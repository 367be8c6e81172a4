// Writes the list of findings in report.html.

#include <set>

#include <fmt/format.h>

#include "reports/formats/html_sections.hpp"
#include "reports/formats/markup.hpp"
#include "reports/terminal/finding_text.hpp"
#include "support/text/words.hpp"

namespace shapefuzz::html {
namespace {

using namespace fmt::literals;

// These limits keep a page of ten thousand findings quick to open. The first `max_in_full` findings
// have their details, and up to `max_opened` of those start expanded. The rest get one line each,
// in collapsed batches.
constexpr std::size_t max_in_full = 300;
constexpr std::size_t max_opened = 3;
constexpr std::size_t batch_size = 500;
constexpr std::uintmax_t max_picture_bytes = 200'000;
constexpr std::size_t max_listing_bytes = 12'000;

// Embeds an SVG file, or returns "" if it is missing or too large. It goes in an <img>, where it
// cannot run scripts, whoever wrote it.
std::string picture(const Path& file, const std::string& description) {
  if (!is_regular_file(file) || file_size(file) > max_picture_bytes) return "";
  std::string data;
  for (const char letter : read_file(file)) {
    const bool is_plain = letter >= ' ' && letter < 0x7f &&
                          std::string_view("%#\"&<>").find(letter) == std::string_view::npos;
    data += is_plain ? std::string(1, letter) : percent_encoded({&letter, 1});
  }
  return fmt::format("<img src=\"data:image/svg+xml,{}\" alt=\"{}\">\n", data,
                     escaped(description));
}

std::string listing(const Path& file) {
  if (!is_regular_file(file)) return "";
  const std::string text = read_file(file);
  return fmt::format("<details><summary><code>{}</code></summary><pre>{}{}</pre></details>\n",
                     file.filename().string(), escaped(text.substr(0, max_listing_bytes)),
                     text.size() > max_listing_bytes ? "\n(the rest is in the file)" : "");
}

std::string heading(const Finding& finding) {
  const std::optional<std::string> condition = condition_of(finding);
  return fmt::format(
      R"(<span class="status {status}">{status}</span> <code>{id}</code> {symptom}{when} <span class="faint">{kind}</span>)",
      "status"_a = finding.status(), "id"_a = escaped(finding.id),
      "symptom"_a = symptom_of(finding.failure.kind),
      "when"_a = condition ? " when <code>" + escaped(*condition) + "</code>" : "",
      "kind"_a = name_of(finding.failure.kind));
}

std::string body(const Finding& finding, const Path& out) {
  const Path folder = out / finding.folder();
  const std::string pictures =
      picture(folder / "shapes.svg", "The shapes that pass and fail. " + rule_text(finding)) +
      picture(folder / "output.svg", "Where the output is wrong. " + finding.failure.message);
  const std::string location =
      finding.location ? fmt::format("It is at <code>{}:{}</code>. ",
                                     escaped(finding.location->file), finding.location->line)
                       : "";
  std::string listings;
  for (const char* name : {"repro.py", "repro.cpp", "repro.cu", "repro.sh", "case.json"})
    listings += listing(folder / name);
  if (finding.failure.site) listings += listing(folder / "log.txt");
  return fmt::format(R"(<pre>{evidence}</pre>
<div class="pictures">{pictures}</div>
<p>{location}To reproduce it, run <code>{command}</code> in <code>{folder}</code>.</p>
{listings})",
                     "evidence"_a = escaped(evidence_text(finding)), "pictures"_a = pictures,
                     "location"_a = location, "command"_a = escaped(finding.reproduce),
                     "folder"_a = escaped(finding.folder()), "listings"_a = listings);
}

}  // namespace

std::string findings_section(const RunResults& results, const Path& out) {
  std::vector<const Finding*> findings = new_findings_first(results);
  for (const Finding& finding : results.fixed) findings.push_back(&finding);
  if (findings.empty()) return "<p>None.</p>\n";

  std::string text =
      R"(<div hidden><label for="filter">Filter</label><input id="filter" type="search"><span id="shown" class="faint" aria-live="polite"></span></div>)"
      "\n";
  std::set<std::string> targets;
  for (std::size_t rank = 0; rank < findings.size(); ++rank) {
    const Finding& finding = *findings[rank];
    const std::string id =
        targets.insert(finding.target).second ? " id=\"" + anchor_of(finding.target) + "\"" : "";
    if (rank < max_in_full) {
      const bool is_open = rank < max_opened && !finding.is_known && !finding.is_fixed;
      text += fmt::format("<details class=\"finding\"{}{}><summary>{}</summary>\n{}</details>\n",
                          id, is_open ? " open" : "", heading(finding), body(finding, out));
      continue;
    }
    const std::size_t place = (rank - max_in_full) % batch_size;
    if (place == 0) {
      text += fmt::format(
          "<details class=\"batch\"><summary>{} to {}, whose details are in their folders</summary>\n",
          with_commas(static_cast<int64_t>(rank) + 1),
          with_commas(static_cast<int64_t>(std::min(rank + batch_size, findings.size()))));
    }
    text += fmt::format("<div class=\"finding\"{}>{}</div>\n", id, heading(finding));
    if (place + 1 == batch_size || rank + 1 == findings.size()) text += "</details>\n";
  }
  return text;
}

}  // namespace shapefuzz::html
