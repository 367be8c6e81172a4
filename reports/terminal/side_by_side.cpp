#include "reports/terminal/side_by_side.hpp"

#include <fmt/core.h>

#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

// This many elements of each output are shown, so that a row fits in a terminal.
constexpr int64_t max_columns = 6;

const Tensor* output_of(const ComparisonRow& row, std::size_t index) {
  return index < row.outputs.size() ? &row.outputs[index] : nullptr;
}

// Returns the largest relative difference between any row and the oracle, at one element. It is
// infinite if only one side is NaN.
double disagreement(const std::vector<ComparisonRow>& rows, std::size_t index, int64_t position) {
  const Tensor& right = rows.front().outputs[index];
  double furthest = 0;
  for (const ComparisonRow& row : rows) {
    const Tensor* output = output_of(row, index);
    if (output == nullptr ||
        std::memcmp(output->element(position), right.element(position), size_of(right.dtype)) == 0)
      continue;
    const double a = output->real(position);
    const double b = right.real(position);
    const double distance = std::fabs(a - b) / std::fmax(std::fabs(b), 1);
    // Two large integers can differ and still convert to the same double, so any difference counts
    // as at least 1e-300.
    if (!std::isnan(a) || !std::isnan(b))
      furthest = std::isnan(distance) ? INFINITY : std::max({furthest, distance, 1e-300});
  }
  return furthest;
}

std::vector<int64_t> positions_to_show(const std::vector<ComparisonRow>& rows, std::size_t index) {
  std::vector<std::pair<double, int64_t>> ranked;
  const int64_t size = rows.front().outputs[index].size();
  ranked.reserve(size);
  for (int64_t position = 0; position < size; ++position)
    ranked.emplace_back(-disagreement(rows, index, position), position);
  std::vector<int64_t> positions(std::min(std::ssize(ranked), max_columns));
  std::ranges::partial_sort(ranked, ranked.begin() + std::ssize(positions));
  for (std::size_t column = 0; column < positions.size(); ++column)
    positions[column] = ranked[column].second;
  std::ranges::sort(positions);
  return positions;
}

std::string aligned(const std::vector<std::vector<std::string>>& columns) {
  std::vector<std::string> lines(columns.front().size());
  for (const std::vector<std::string>& column : columns) {
    const std::size_t width = std::ranges::max(column, {}, &std::string::size).size();
    for (std::size_t row = 0; row < lines.size(); ++row)
      lines[row] += fmt::format("  {:<{}}", column[row], width);
  }
  for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
  return join(lines, "\n") + "\n";
}

}  // namespace

std::string side_by_side(const std::vector<ComparisonRow>& rows,
                         const std::vector<std::string>& output_names) {
  std::vector<std::vector<std::string>> columns;
  const auto add_column = [&](std::string heading, const auto& cell_of) {
    columns.push_back({std::move(heading)});
    for (const ComparisonRow& row : rows) columns.back().push_back(cell_of(row));
  };
  add_column("", [](const ComparisonRow& row) { return printable(row.name); });
  add_column("", [](const ComparisonRow& row) { return printable(row.verdict); });
  for (std::size_t index = 0; index < rows.front().outputs.size(); ++index) {
    const Tensor& right = rows.front().outputs[index];
    add_column(output_names[index], [&](const ComparisonRow& row) {
      return output_of(row, index) != nullptr ? to_text(right) : "-";
    });
    for (const int64_t position : positions_to_show(rows, index)) {
      add_column(to_text(index_at(position, right.shape)), [&](const ComparisonRow& row) {
        const Tensor* output = output_of(row, index);
        return output != nullptr ? output->element_text(position) : "-";
      });
    }
  }
  return aligned(columns);
}

}  // namespace shapefuzz
