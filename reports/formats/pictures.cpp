#include "reports/formats/pictures.hpp"

#include <map>
#include <set>

#include "reports/formats/markup.hpp"
#include "support/base/error.hpp"

namespace shapefuzz {
namespace {

// A cell's size, and the margins for the title and labels, are in pixels.
constexpr int cell = 13;
constexpr int left = 64;
constexpr int top = 44;
// A grid is kept small enough to sit beside another in report.html.
constexpr int64_t max_columns = 44;
constexpr int64_t max_rows = 18;

// Says what a cell holds. The values are bits, so `good | bad` is `both`.
enum Mark : std::uint8_t { nothing = 0, good = 1, bad = 2, both = 3 };

struct Grid {
  std::string title;
  std::string across;
  std::string down;
  std::vector<int64_t> columns;
  std::vector<int64_t> rows;
  // These are the labels of a good, a bad and a mixed cell.
  std::array<const char*, 3> legend;
  // Maps a column and a row to a Mark.
  std::map<std::pair<int, int>, int> marks;
};

std::string mark_at(int x, int y, int mark) {
  if (mark == good)
    return fmt::format(R"(<circle cx="{}" cy="{}" r="3" fill="#2b7bba"/>)", x + 6, y + 6);
  if (mark == bad) return fmt::format(R"(<path d="M{} {}h12v12h-12z" fill="#c62828"/>)", x, y);
  return fmt::format(R"(<path d="M{} {}h12l-12 12z" fill="#c62828"/>)", x, y);
}

std::string label(int x, int y, const std::string& text, const std::string& more = "") {
  return fmt::format(R"(<text x="{}" y="{}"{}>{}</text>)", x, y, more, escaped(text));
}

std::string grid_svg(const Grid& grid) {
  // A grid in which every cell is bad says no more than the text does.
  if (std::ranges::all_of(grid.marks, [](const auto& entry) { return entry.second == bad; }))
    return "";
  const int right = left + cell * static_cast<int>(grid.columns.size());
  const int bottom = top + cell * static_cast<int>(grid.rows.size());
  std::string body = label(6, 16, grid.title, R"( font-size="13" font-weight="bold")");
  body += fmt::format(R"(<path d="M{} {}H{}V{}H{}z" fill="#f1f3f5"/>)", left - 1, top - 1, right,
                      bottom, left - 1);
  int legend_x = left;
  for (const int mark : {good, bad, both}) {
    if (std::ranges::none_of(grid.marks, [&](const auto& entry) { return entry.second == mark; }))
      continue;
    body += mark_at(legend_x, 24, mark) + label(legend_x + 16, 34, grid.legend[mark - 1]);
    legend_x += 80;
  }
  for (const auto& [place, mark] : grid.marks)
    body += mark_at(left + cell * place.first, top + cell * place.second, mark);
  for (int row = 0; row < grid.rows.size() && !grid.down.empty(); ++row)
    body += label(left - 5, top + cell * row + 10, std::to_string(grid.rows[row]),
                  R"( text-anchor="end")");
  for (int column = 0; column < grid.columns.size(); ++column) {
    body +=
        label(0, 0, std::to_string(grid.columns[column]),
              fmt::format(R"svg( text-anchor="end" transform="translate({} {}) rotate(-90)")svg",
                          left + cell * column + 10, bottom + 4));
  }
  const int label_y =
      bottom + 22 + 6 * static_cast<int>(std::to_string(grid.columns.back()).size());
  body += label(left, label_y,
                grid.down.empty() ? "across: " + grid.across
                                  : fmt::format("across: {}; down: {}", grid.across, grid.down));
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" font-family="sans-serif" font-size="10" style="background:#fff"><title>{}</title>{}</svg>)"
      "\n",
      std::max(right + 8, 320), label_y + 8, escaped(grid.title), body);
}

// Returns up to `max_count` consecutive values, about a third of them below `centre`.
std::vector<int64_t> around(const std::set<int64_t>& values, int64_t centre, int64_t max_count) {
  const std::vector<int64_t> all(values.begin(), values.end());
  const int64_t count = std::min(max_count, std::ssize(all));
  const int64_t first =
      std::clamp<int64_t>(std::ranges::lower_bound(all, centre) - all.begin() - max_count / 3, 0,
                          std::ssize(all) - count);
  return {all.begin() + first, all.begin() + first + count};
}

std::optional<int> place_of(const std::vector<int64_t>& values, int64_t value) {
  const auto found = std::ranges::find(values, value);
  return found == values.end() ? std::nullopt : std::optional<int>(found - values.begin());
}

// Returns the first index of each cell, when a cell stands for `step` indices.
std::vector<int64_t> starts_of(int64_t count, int64_t step) {
  std::vector<int64_t> starts;
  for (int64_t start = 0; start < count; start += step) starts.push_back(start);
  return starts;
}

bool is_wrong(const Tensor& actual, const Tensor& right, const Tensor& tolerances,
              int64_t position) {
  if (!is_float(right.dtype) && tolerances.real(position) == 0)
    return actual.integer(position) != right.integer(position);
  const double a = actual.real(position);
  const double b = right.real(position);
  return a != b && !(std::isnan(a) && std::isnan(b)) &&
         !(std::fabs(a - b) <= tolerances.real(position));
}

}  // namespace

std::string shapes_picture(const ShapeMap& map) {
  if (map.points.empty()) return "";
  std::set<int64_t> across;
  std::set<int64_t> down;
  for (const ShapeMap::Point& point : map.points) {
    across.insert(point.across);
    down.insert(point.down);
  }
  // The first point is the smallest case.
  Grid grid{"The shapes that were tried",
            map.across,
            map.down,
            around(across, map.points[0].across, max_columns),
            around(down, map.points[0].down, max_rows),
            {"passes", "fails", "some fail"}};
  for (const ShapeMap::Point& point : map.points) {
    const std::optional<int> column = place_of(grid.columns, point.across);
    const std::optional<int> row = place_of(grid.rows, point.down);
    if (column && row) grid.marks[{*column, *row}] |= point.fails ? bad : good;
  }
  return grid_svg(grid);
}

std::string output_picture(const Finding& finding) {
  if (finding.expected.empty() || finding.expected.back().has_other_answers) return "";
  const ExpectedBehavior& expected = finding.expected.back();
  for (std::size_t index = 0; index < std::min(finding.actual.size(), expected.values.size());
       ++index) {
    const Tensor& right = expected.values[index];
    if (right.size() == 0) continue;
    const int64_t columns = right.rank() == 0 ? 1 : right.shape.back();
    const int64_t rows = right.size() / columns;
    const int64_t column_step = (columns + max_columns - 1) / max_columns;
    const int64_t row_step = (rows + max_rows - 1) / max_rows;
    Grid grid{fmt::format("Where {}: {} is wrong", finding.names.outputs[index], to_text(right)),
              "the last axis",
              rows == 1 ? "" : "the others",
              starts_of(columns, column_step),
              starts_of(rows, row_step),
              {"right", "wrong", "some wrong"}};
    bool has_wrong = false;
    for (int64_t position = 0; position < right.size(); ++position) {
      if (std::isinf(expected.tolerances[index].real(position))) continue;
      const bool is_bad =
          is_wrong(finding.actual[index], right, expected.tolerances[index], position);
      has_wrong |= is_bad;
      grid.marks[{position % columns / column_step, position / columns / row_step}] |=
          is_bad ? bad : good;
    }
    if (has_wrong) return grid_svg(grid);
  }
  return "";
}

std::string coverage_picture(const std::vector<CoveragePoint>& points) {
  if (points.empty()) return "";
  constexpr double width = 220;
  constexpr double height = 22;
  const double seconds = std::max(points.back().seconds, 1e-3);
  const auto max_edges = static_cast<double>(
      std::max<int64_t>(std::ranges::max(points, {}, &CoveragePoint::edges).edges, 1));
  std::string path = fmt::format("M0 {}", height);
  for (const CoveragePoint& point : points)
    path += fmt::format("H{:.1f}V{:.1f}", width * point.seconds / seconds,
                        height - (height - 1) * static_cast<double>(point.edges) / max_edges);
  return fmt::format(
      R"(<svg width="{}" height="{}" role="img" aria-label="{} edges after {:.3g} seconds"><path d="{}V{}z"/></svg>)",
      width, height, points.back().edges, points.back().seconds, path, height);
}

}  // namespace shapefuzz
