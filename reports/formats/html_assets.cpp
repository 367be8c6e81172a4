// Holds the style sheet and the script that report.html embeds. The script filters the findings.

#include "reports/formats/html_sections.hpp"

namespace shapefuzz::html {

const char* const style = R"(
:root { color-scheme: light dark; --text: #1c2128; --faint: #57606a; --line: #d0d7de; --panel: #f6f8fa;
        --page: #fff; --red: #b3261e; --amber: #8a5a00; --green: #1a7f37; --link: #0b5cad; }
@media (prefers-color-scheme: dark) {
  :root { --text: #e6edf3; --faint: #9da7b3; --line: #3d444d; --panel: #161b22; --page: #0d1117;
          --red: #ff8a80; --amber: #e3b341; --green: #56d364; --link: #79b8ff; }
}
body { font: 15px/1.45 system-ui, sans-serif; color: var(--text); background: var(--page);
       max-width: 72rem; margin: 0 auto; padding: 1rem; }
header { border-left: 6px solid; padding-left: .8rem; }
h1, header p { margin: 0; }
h1 { color: var(--text); font-size: 1.5rem; }
header p { font-size: 1.1rem; font-weight: 600; }
h2 { font-size: 1.15rem; margin: 1.6rem 0 .5rem; }
nav { display: flex; flex-wrap: wrap; gap: .2rem 1.2rem; margin-top: .8rem; }
a { color: var(--link); }
:focus-visible { outline: 2px solid var(--link); outline-offset: 2px; }
code, pre { font: 13px/1.4 ui-monospace, monospace; overflow-wrap: anywhere; }
pre { background: var(--panel); padding: .6rem; margin: .5rem 0; white-space: pre-wrap; }
input { font: inherit; padding: .2rem .4rem; margin: 0 .5rem .5rem; width: min(20rem, 60%); }
summary { cursor: pointer; padding: .35rem 0; }
.finding { border-top: 1px solid var(--line); }
.finding > :not(summary) { margin-left: 1.1rem; }
.status { display: inline-block; min-width: 5.2em; font-weight: 600; }
.new, .regressed, .red { color: var(--red); }
.known, .amber { color: var(--amber); }
.fixed, .green { color: var(--green); }
.faint, th { color: var(--faint); }
.pictures { display: flex; flex-wrap: wrap; gap: .8rem; align-items: flex-start; margin-bottom: .4rem; }
img { border: 1px solid var(--line); max-width: 100%; }
td svg { fill: var(--link); opacity: .6; vertical-align: middle; }
.wide { overflow-x: auto; }
table { border-collapse: collapse; }
th, td { border-bottom: 1px solid var(--line); padding: .2rem .7rem; text-align: right; white-space: nowrap; }
th:first-child { text-align: left; }
)";

const char* const script = R"script(
const filter = document.getElementById("filter");
if (filter) {
  const rows = [...document.querySelectorAll(".finding")].map(
      row => [row, (row.querySelector("summary") ?? row).textContent.toLowerCase()]);
  filter.parentElement.hidden = false;
  filter.addEventListener("input", () => {
    const words = filter.value.toLowerCase().split(/\s+/);
    let shown = 0;
    for (const [row, text] of rows) {
      row.hidden = !words.every(word => text.includes(word));
      shown += !row.hidden;
    }
    for (const batch of document.querySelectorAll(".batch")) {
      batch.hidden = !batch.querySelector(".finding:not([hidden])");
      batch.open = shown <= 500;
    }
    document.getElementById("shown").textContent = `${shown} of ${rows.length}`;
  });
}
)script";

}  // namespace shapefuzz::html
